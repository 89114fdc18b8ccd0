// The size of each node, and what goes inside it.

/** @import { Network, Variable } from "./types.js" */

import { listed } from "./domain.js";
import { shortened } from "./words.js";

/**
 * @typedef {object} Shape
 * @property {number} width
 * @property {number} height
 * @property {string} label Empty for a constraint that is drawn as a dot.
 * @property {{ value: string, label: string, x: number, y: number, width: number }[] | null} chips
 *   A variable's values around its centre, or `null` if a summary stands for them.
 */

export const CHIP_HEIGHT = 20;
export const NAME_HEIGHT = 25;
export const SUMMARY_LENGTH = 16;
/** With more constraints than this, their labels would bury the network. */
const MOST_LABELLED = 45;
const FAMILY = "system-ui, sans-serif";

const pen = new OffscreenCanvas(1, 1).getContext("2d");

/**
 * @param {string} text
 * @param {string} font
 */
export function textWidth(text, font = "14px") {
  if (!pen) return 8 * text.length;
  pen.font = `${font} ${FAMILY}`;
  return Math.ceil(pen.measureText(text).width);
}

/**
 * @param {Variable} variable
 * @param {number} most The values that may be drawn one by one.
 * @returns {Shape}
 */
function variableShape(variable, most) {
  const label = shortened(variable.name, 32);
  const nameWidth = textWidth(label, "bold 15px") + 24;
  const values = listed(variable.domain, most);
  if (!values) {
    const width = textWidth("0".repeat(variable.kind === "integer" ? 11 : SUMMARY_LENGTH));
    return {
      label,
      chips: null,
      width: Math.max(nameWidth, width + 16),
      height: NAME_HEIGHT + CHIP_HEIGHT + 8,
    };
  }
  const labels = values.map((value) => shortened(value, 14));
  const width = Math.max(20, ...labels.map((text) => textWidth(text) + 9));
  const widest = Math.max(
    2,
    Math.floor((values.length > 30 ? 260 : values.length > 16 ? 190 : 150) / width),
  );
  const rows = Math.max(1, Math.ceil(values.length / widest));
  const columns = values.length === 9 && widest > 2 ? 3 : Math.ceil(values.length / rows);
  const height = NAME_HEIGHT + Math.ceil(values.length / columns || 1) * CHIP_HEIGHT + 8;
  const chips = values.map((value, place) => ({
    value,
    label: labels[place],
    width,
    x: ((place % columns) - (columns - 1) / 2) * width,
    y: NAME_HEIGHT - height / 2 + (Math.floor(place / columns) + 0.5) * CHIP_HEIGHT,
  }));
  return { label, chips, width: Math.max(nameWidth, columns * width + 20), height };
}

/**
 * Variables first, then constraints. That is the order of nodes everywhere.
 * @param {Network} network
 * @returns {Shape[]}
 */
export function shapesOf({ variables, rules }) {
  const most = variables.length <= 16 ? 30 : variables.length <= 100 ? 12 : 6;
  const isLabelled =
    rules.length <= MOST_LABELLED && (variables.length <= 30 || rules.length <= 12);
  const ruleShapes = rules.map(({ name }) => {
    const label = isLabelled
      ? shortened(name, rules.length <= 12 ? 34 : rules.length <= 24 ? 26 : 16)
      : "";
    return {
      label,
      chips: null,
      width: isLabelled ? textWidth(label, "13px") + 16 : 13,
      height: isLabelled ? 25 : 13,
    };
  });
  return [
    ...variables.map((variable) =>
      variableShape(variable, variables.length <= 8 && variable.kind === "symbol" ? 48 : most),
    ),
    ...ruleShapes,
  ];
}
