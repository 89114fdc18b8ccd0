// Places the variables so that their distances on the page follow their distances in the network,
// by stochastic gradient descent on the stress (Zheng, Pawar and Goodman, 2019).

/** @import { Network, Point } from "./types.js" */

/** @typedef {{ a: number, b: number, length: number, weight: number }} Pair */

const ROUNDS = 30;

/**
 * The shortest distances between variables, in a square table. A rule on many variables is a longer edge.
 * @param {Network} network
 */
function distances({ variables: { length: count }, rules }) {
  const table = new Float32Array(count * count).fill(Infinity);
  for (const { scope } of rules) {
    const length = Math.max(1, Math.sqrt(scope.length / 2.5));
    for (const a of scope)
      for (const b of scope) table[a * count + b] = Math.min(table[a * count + b], length);
  }
  for (let via = 0; via < count; via++) {
    for (let a = 0; a < count; a++) {
      const first = table[a * count + via];
      if (first === Infinity) continue;
      for (let b = 0; b < count; b++) {
        if (first + table[via * count + b] < table[a * count + b])
          table[a * count + b] = first + table[via * count + b];
      }
    }
  }
  return table;
}

/**
 * The same network always gets the same picture.
 * @param {number} state
 */
function generator(state) {
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/**
 * @param {number} count
 * @param {Pair[]} pairs
 * @param {number} seed
 */
function descend(count, pairs, seed) {
  const random = generator(seed);
  const points = Array.from({ length: count }, () => /** @type {Point} */ ([random(), random()]));
  const boldest = pairs.reduce((most, { weight }) => Math.max(most, 1 / weight), 1);
  let stress = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const rate = boldest * (0.02 / boldest) ** (round / (ROUNDS - 1));
    stress = 0;
    for (let left = pairs.length; left > 0; left--) {
      const drawn = Math.floor(random() * left);
      const { a, b, length, weight } = ([pairs[left - 1], pairs[drawn]] = [
        pairs[drawn],
        pairs[left - 1],
      ])[0];
      const [dx, dy] = [points[a][0] - points[b][0], points[a][1] - points[b][1]];
      const actual = Math.sqrt(dx * dx + dy * dy) || 1e-6;
      const pull = (Math.min(1, weight * rate) * (actual - length)) / (2 * actual);
      points[a][0] -= pull * dx;
      points[a][1] -= pull * dy;
      points[b][0] += pull * dx;
      points[b][1] += pull * dy;
      stress += weight * (actual - length) ** 2;
    }
  }
  return { points, stress };
}

/**
 * Turns the points to lie along the x axis, with the first variable toward the top left.
 * @param {Point[]} points
 * @returns {Point[]}
 */
function levelled(points) {
  const sum = (/** @type {(point: Point) => number} */ term) =>
    points.reduce((total, point) => total + term(point), 0);
  const [cx, cy] = [sum(([x]) => x) / points.length, sum(([, y]) => y) / points.length];
  const angle =
    Math.atan2(
      2 * sum(([x, y]) => (x - cx) * (y - cy)),
      sum(([x, y]) => (x - cx) ** 2 - (y - cy) ** 2),
    ) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const turned = points.map(([x, y]) => [
    (x - cx) * cos + (y - cy) * sin,
    (y - cy) * cos - (x - cx) * sin,
  ]);
  const [flipX, flipY] = turned[0].map((coordinate) => (coordinate > 0 ? -1 : 1));
  return turned.map(([x, y]) => [x * flipX, y * flipY]);
}

/**
 * Neighbours end up about 1 apart.
 * @param {Network} network Of two variables or more.
 */
export function leastStress(network) {
  const [count, table] = [network.variables.length, distances(network)];
  const longest = table.reduce(
    (most, length) => (length < Infinity ? Math.max(most, length) : most),
    1,
  );
  /** @type {Pair[]} */
  const pairs = [];
  for (let a = 0; a < count; a++) {
    for (let b = 0; b < a; b++) {
      // Parts that are not connected go side by side.
      const length = table[a * count + b] < Infinity ? table[a * count + b] : 0.5 + 0.6 * longest;
      pairs.push({ a, b, length, weight: length ** -2 });
    }
  }
  const tries = Array.from({ length: count <= 40 ? 12 : 1 }, (_, seed) =>
    descend(count, pairs, seed + 1),
  );
  return levelled(
    tries.reduce((best, other) => (other.stress < best.stress ? other : best)).points,
  );
}
