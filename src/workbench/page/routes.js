// The curve of an arc, from its constraint's edge to its variable's.

/** @import { Point } from "./types.js" */
/** @import { Box, Occupancy } from "./occupancy.js" */

/** How far the curve's control point may stand to one side, as a part of its length. */
const BENDS = [0, 0.14, -0.14, 0.28, -0.28, 0.45, -0.45];

/**
 * Where the way from a box's centre to a point leaves the box.
 * @param {Box} box
 * @param {Point} point
 * @returns {Point}
 */
function edge({ x, y, width, height }, [towardX, towardY]) {
  const [dx, dy] = [towardX - x, towardY - y];
  // A little inside, to meet a rounded corner.
  const part = Math.min(1, (width / 2 - 5) / Math.abs(dx), (height / 2 - 5) / Math.abs(dy));
  return [x + part * dx, y + part * dy];
}

/**
 * @param {Box} from
 * @param {Box} to
 * @param {number} bend
 */
function curve(from, to, bend) {
  /** @type {Point} */
  const control = [
    (from.x + to.x) / 2 - bend * (to.y - from.y),
    (from.y + to.y) / 2 + bend * (to.x - from.x),
  ];
  const [start, end] = [
    edge(from, bend ? control : [to.x, to.y]),
    edge(to, bend ? control : [from.x, from.y]),
  ];
  const points = [start, bend ? control : [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2], end];
  const at = (/** @type {number} */ t) =>
    /** @type {Point} */ (
      [0, 1].map(
        (axis) =>
          (1 - t) ** 2 * points[0][axis] +
          2 * t * (1 - t) * points[1][axis] +
          t * t * points[2][axis],
      )
    );
  const [a, b, c] = points.map((point) =>
    point.map((coordinate) => coordinate.toFixed(1)).join(" "),
  );
  return { at, path: bend ? `M${a}Q${b} ${c}` : `M${a}L${c}` };
}

/**
 * An arc that ran under another node would seem to join it, so it bends around the placed nodes.
 * @param {Box} from
 * @param {Box} to
 * @param {Occupancy | null} occupancy
 */
export function route(from, to, occupancy) {
  const samples = Math.min(80, Math.ceil(Math.hypot(from.x - to.x, from.y - to.y) / 9));
  let best = { ...curve(from, to, 0), cost: Infinity };
  for (const bend of occupancy ? BENDS : []) {
    const { at, path } = curve(from, to, bend);
    let cost = 4 * Math.abs(bend);
    if (cost >= best.cost) break;
    for (let sample = 1; sample < samples; sample++) {
      const [x, y] = at(sample / samples);
      if (!occupancy?.isFree({ x, y, width: 0, height: 0 }, 5, [from, to])) cost += 1;
    }
    if (cost < best.cost) best = { at, path, cost };
  }
  return { path: best.path, middle: best.at(0.5) };
}
