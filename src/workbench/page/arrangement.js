// Places for the variables when none is stored: in rows, in a ring, or by least stress.

/** @import { Network, Point } from "./types.js" */
/** @import { Shape } from "./shapes.js" */

import { leastStress } from "./stress.js";

/** The width over the height that a canvas usually has. */
const ASPECT = 1.7;

/**
 * Rows of variables, as a board or an array has them.
 * @param {Network} network
 * @returns {Point[]}
 */
function rows({ variables, board }) {
  if (board?.kind === "sudoku") {
    const spaced = (/** @type {number} */ place) =>
      place + 0.3 * Math.floor(place / Math.ceil(Math.sqrt(board.size)));
    return variables.map((_, cell) => [
      spaced(cell % board.size),
      spaced(Math.floor(cell / board.size)),
    ]);
  }
  const row = (/** @type {string} */ name) =>
    name.match(/^.*\[.*,/)?.[0] ?? name.match(/^.*\[/)?.[0] ?? "";
  const runs = [...Map.groupBy(variables, ({ name }) => row(name)).values()];
  const usual = Math.ceil(Math.sqrt(variables.length * ASPECT * 0.8));
  const longest = Math.max(...runs.map(({ length }) => (length > 1.5 * usual ? usual : length)));
  let [x, y] = [-1, 0];
  /** @type {Point[]} */
  const points = variables.map(({ name }, place) => {
    const isNewRow =
      x + 1 === longest || (place > 0 && row(name) !== row(variables[place - 1].name));
    [x, y] = isNewRow ? [0, y + 1] : [x + 1, y];
    return [x, y];
  });
  // A tall stack of rows is folded into several side by side.
  const height = Math.ceil((y + 1) / Math.max(1, Math.round(Math.sqrt((1.4 * (y + 1)) / longest))));
  return points.map(([x, y]) => [x + (longest + 0.5) * Math.floor(y / height), y % height]);
}

/**
 * A ring, in an order that keeps the variables of each narrow rule close.
 * @param {Network} network
 * @returns {Point[]}
 */
function ring({ variables: { length: count }, rules }) {
  const places = Array.from({ length: count }, (_, place) => place);
  const apart = (/** @type {number} */ a, /** @type {number} */ b) =>
    Math.min((places[a] - places[b] + count) % count, (places[b] - places[a] + count) % count);
  const pairs = rules.flatMap(({ scope }) =>
    scope.length < count ? scope.flatMap((a) => scope.map((b) => [a, b, scope.length ** -2])) : [],
  );
  const cost = () => pairs.reduce((sum, [a, b, weight]) => sum + weight * apart(a, b), 0);
  for (let [best, before] = [cost(), Infinity]; best < before && pairs.length < 2000;) {
    before = best;
    for (let a = 1; a < count; a++) {
      for (let b = 1; b < a; b++) {
        [places[a], places[b]] = [places[b], places[a]];
        if (cost() < best - 1e-9) best = cost();
        else [places[a], places[b]] = [places[b], places[a]];
      }
    }
  }
  return places
    .map((place) => (2 * Math.PI * (place - 0.5)) / count)
    .map((angle) => [Math.sin(angle), -Math.cos(angle)]);
}

/**
 * @param {Network} network
 * @param {Shape[]} shapes
 * @returns {Point[]}
 */
export function arranged(network, shapes) {
  const { variables, rules, board } = network;
  const count = variables.length;
  const [own, others] = [shapes.slice(0, count), shapes.slice(count)];
  const [width, height] = [
    Math.max(...own.map((it) => it.width)),
    Math.max(...own.map((it) => it.height)),
  ];
  const ruleArea = others.reduce(
    (sum, it) => sum + (it.width + 24) * (it.height + (it.label ? 44 : 16)),
    0,
  );
  const isArray =
    count > 30 && variables.filter(({ written }) => written === null).length > count / 2;
  if (
    count < 2 ||
    board?.kind === "sudoku" ||
    isArray ||
    rules.every(({ scope }) => scope.length < 2)
  ) {
    const gap = Math.max(
      50,
      Math.sqrt(((width + height) / 2) ** 2 + (1.3 * ruleArea) / count) - (width + height) / 2,
    );
    return rows(network).map(([x, y]) => [x * (width + gap), y * (height + gap)]);
  }
  const meetsAll = (/** @type {number} */ variable) =>
    new Set(rules.flatMap(({ scope }) => (scope.includes(variable) ? scope : []))).size === count;
  const isClique = count > 2 && count <= 16 && variables.every((_, variable) => meetsAll(variable));
  const points = isClique ? ring(network) : leastStress(network);
  const [across, down] = [0, 1].map(
    (axis) => Math.max(...points.map((it) => it[axis])) - Math.min(...points.map((it) => it[axis])),
  );
  const stretch = Math.min(Math.max(((board ? 1.1 : ASPECT) * down) / across, 1), 1.8);
  // Large enough for the area of the nodes, and for a constraint between two neighbours.
  const area = 1.7 * (count * (width + 30) * (height + 30) + ruleArea);
  const forArea = Math.sqrt(area / (across * stretch * Math.max(down, across / 3)));
  const links = rules.flatMap(({ scope: [a, b, more] }, rule) => {
    if (b === undefined || more !== undefined) return [];
    const [dx, dy] = [
      stretch * Math.abs(points[a][0] - points[b][0]),
      Math.abs(points[a][1] - points[b][1]),
    ];
    return [
      Math.min((width + others[rule].width + 90) / dx, (height + others[rule].height + 90) / dy),
    ];
  });
  const forLinks = links.sort((a, b) => a - b)[links.length >> 1] ?? 0;
  const scale = Math.max(forArea, Math.min(forLinks, (count > 12 ? 1.15 : 2) * forArea));
  return points.map(([x, y]) => [x * scale * stretch, y * scale]);
}
