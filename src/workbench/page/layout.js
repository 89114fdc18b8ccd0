// Where each node goes. The variables are placed first, and each constraint then goes near its variables.
// No two nodes overlap, whatever positions were stored.

/** @import { Network, Point } from "./types.js" */
/** @import { Shape } from "./shapes.js" */
/** @import { Box } from "./occupancy.js" */

import { arranged } from "./arrangement.js";
import { Occupancy } from "./occupancy.js";

/** Stored positions beyond this are taken for mistakes. */
const FARTHEST = 1e7;

/** @param {number[]} numbers */
const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / (numbers.length || 1);

/**
 * @param {Point[]} points
 * @returns {Point}
 */
const centre = (points) => [mean(points.map(([x]) => x)), mean(points.map(([, y]) => y))];

/**
 * @param {Point | null | undefined} point
 * @returns {point is Point}
 */
const isUsable = (point) =>
  point != null && point.every((coordinate) => Math.abs(coordinate) < FARTHEST);

/**
 * What to multiply stored positions by, since other programs draw nodes at other sizes.
 * @param {Network} network
 * @param {Shape[]} shapes
 */
export function spreadOf({ variables, rules }, shapes) {
  // Constraints that are drawn as dots fit anywhere, so they do not count.
  const hasDots = shapes.some(({ label }) => !label);
  const stored = [...variables, ...(hasDots ? [] : rules)].flatMap(({ position }, node) =>
    isUsable(position) ? [{ position, node }] : [],
  );
  // For each node, the factor at which it just clears its closest neighbour.
  const needs = stored.slice(0, 200).map(({ position: [x, y], node }) => {
    const clearing = (/** @type {typeof stored[0]} */ other) =>
      Math.min(
        ((shapes[node].width + shapes[other.node].width) / 2 + 30) /
          Math.abs(x - other.position[0]),
        ((shapes[node].height + shapes[other.node].height) / 2 + 30) /
          Math.abs(y - other.position[1]),
      );
    return Math.max(0, ...stored.map(clearing).filter(Number.isFinite));
  });
  const need = needs.toSorted((a, b) => a - b)[Math.floor(needs.length * 0.8)] || 1;
  return need > 1 ? Math.min(need, 2.5) : need < (hasDots ? 0.4 : 0.15) ? 1.7 * need : 1;
}

/**
 * @param {Network} network
 * @param {Shape[]} shapes
 * @param {(Point | null)[]} stored For each node.
 * @returns {Box[]}
 */
export function layOut(network, shapes, stored) {
  const count = network.variables.length;
  const wanted = stored.map((point) => (isUsable(point) ? point : null));
  const known = wanted.slice(0, count).filter(isUsable);
  if (known.length === 0) wanted.splice(0, count, ...arranged(network, shapes));
  const [occupancy, middle] = [new Occupancy(), centre(wanted.slice(0, count).filter(isUsable))];
  /** @type {Box[]} */
  const boxes = [];
  /**
   * @param {number} node
   * @param {Point} point
   * @param {number} gap
   * @param {Box[]} linked Its neighbours, kept far enough away that the arcs can be clicked.
   */
  const put = (node, point, gap, linked = []) => {
    const { width, height, label } = shapes[node];
    const room = label ? 30 : 14;
    const suits = (/** @type {Point} */ [x, y]) =>
      occupancy.isFree({ x, y, width, height }, gap) &&
      linked.every(
        (it) =>
          Math.abs(x - it.x) >= (width + it.width) / 2 + room ||
          Math.abs(y - it.y) >= (height + it.height) / 2 + room,
      );
    const [x, y] = Occupancy.nearest(
      point,
      suits,
      Math.atan2(point[1] - middle[1] - 1, point[0] - middle[0]),
    );
    occupancy.add((boxes[node] = { x, y, width, height }));
  };
  const around = (/** @type {number[]} */ nodes) => {
    const points = nodes.flatMap((node) =>
      boxes[node] ? [/** @type {Point} */ ([boxes[node].x, boxes[node].y])] : [],
    );
    return points.length > 0 ? centre(points) : middle;
  };
  const isDense = network.rules.length > 3 * count;
  wanted
    .slice(0, count)
    .forEach((point, node) => point && put(node, point, known.length > 0 ? 2 : isDense ? 36 : 28));
  network.variables.forEach((_, node) => {
    if (!boxes[node])
      put(
        node,
        around(network.rules.flatMap(({ scope }) => (scope.includes(node) ? scope : []))),
        90,
      );
  });
  // Some files put many constraints on one spot, which says nothing about any of them.
  const tenants = Map.groupBy(wanted, String);
  const rules = network.rules.map(({ scope }, rule) => {
    const point = wanted[count + rule];
    return {
      scope,
      node: count + rule,
      point: tenants.get(String(point))?.length === 1 ? point : null,
    };
  });
  rules.forEach(({ node, point }) => point && put(node, point, 2));
  // A rule on one variable can go on any side of it, so it chooses last.
  const free = rules
    .filter(({ point }) => !point)
    .sort(
      (a, b) =>
        (a.scope.length < 2 ? 1e9 : a.scope.length) - (b.scope.length < 2 ? 1e9 : b.scope.length),
    );
  for (const { node, scope } of free)
    put(
      node,
      around(scope),
      !shapes[node].label ? 6 : scope.length > 2 ? 26 : 12,
      scope.map((variable) => boxes[variable]),
    );
  return boxes;
}
