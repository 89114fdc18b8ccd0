// A plot of step functions.

/** @import { Point } from "./types.js" */

import { svg } from "./dom.js";

/** @typedef {{ title: string, least: number, most: number, isLogarithmic?: boolean }} Axis */

const [WIDTH, HEIGHT] = [340, 180];
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 18, 10, 34];
/** The style sheet has this many pairs of a colour and a dash. */
const STYLES = 9;

/** @param {Axis} axis */
function ticks({ least, most, isLogarithmic }) {
  if (isLogarithmic) {
    const [low, high] = [Math.ceil(Math.log10(least)), Math.floor(Math.log10(most))];
    return Array.from({ length: high - low + 1 }, (_, place) => 10 ** (low + place));
  }
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / 5)));
  const gap = power * ([1, 2, 5].find((factor) => most / (power * factor) <= 5) ?? 10);
  return Array.from({ length: Math.floor(most / gap) + 1 }, (_, place) => place * gap);
}

/**
 * @param {Axis} axis
 * @param {number} value
 */
function part({ least, most, isLogarithmic }, value) {
  const scale = isLogarithmic ? Math.log : Number;
  return (scale(Math.max(value, least)) - scale(least)) / (scale(most) - scale(least));
}

/** @param {number} series */
export function swatch(series) {
  return svg(
    "svg",
    { class: "swatch", viewBox: "0 0 26 8" },
    svg("path", { class: `series s${series % STYLES}`, d: "M0 4H26" }),
  );
}

/**
 * @param {string} label For a screen reader.
 * @param {Axis} across
 * @param {Axis} up
 * @param {{ points: Point[], style: number }[]} series
 * @param {number} [marked] The x value to mark.
 */
export function plot(label, across, up, series, marked) {
  const x = (/** @type {number} */ value) =>
    (LEFT + part(across, value) * (WIDTH - LEFT - RIGHT)).toFixed(1);
  const y = (/** @type {number} */ value) =>
    (HEIGHT - BOTTOM - part(up, value) * (HEIGHT - TOP - BOTTOM)).toFixed(1);
  const number = (/** @type {number} */ value) =>
    value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
  const grid = [
    ...ticks(across).map((at) => `M${x(at)} ${TOP}V${HEIGHT - BOTTOM}`),
    ...ticks(up).map((at) => `M${LEFT} ${y(at)}H${WIDTH - RIGHT}`),
  ];
  const stairs = (/** @type {Point[]} */ points) =>
    points.map(([a, b], place) => (place === 0 ? `M${x(a)} ${y(b)}` : `H${x(a)}V${y(b)}`)).join("");
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    svg("path", { class: "grid", d: grid.join("") }),
    ...ticks(across).map((at) => svg("text", { x: x(at), y: HEIGHT - BOTTOM + 10 }, number(at))),
    ...ticks(up).map((at) => svg("text", { class: "end", x: LEFT - 5, y: y(at) }, number(at))),
    svg("text", { x: (LEFT + WIDTH - RIGHT) / 2, y: HEIGHT - 8 }, across.title),
    svg("text", { transform: `translate(8 ${(TOP + HEIGHT - BOTTOM) / 2}) rotate(-90)` }, up.title),
    ...series.map(({ points, style }) =>
      svg("path", { class: `series s${style % STYLES}`, d: stairs(points) }),
    ),
    marked !== undefined &&
      svg("path", { class: "mark", d: `M${x(marked)} ${TOP}V${HEIGHT - BOTTOM}` }),
  );
}
