// Which parts of the canvas the nodes take up, and the nearest free place for another.

/** @import { Point } from "./types.js" */

/** @typedef {{ x: number, y: number, width: number, height: number }} Box `x` and `y` are its centre. */

const TILE = 120;

export class Occupancy {
  /** @type {Map<number, Box[]>} */
  #tiles = new Map();

  /**
   * @param {Box} box
   * @param {number} gap
   */
  *#under({ x, y, width, height }, gap) {
    const tile = (/** @type {number} */ coordinate) => Math.floor(coordinate / TILE);
    for (let column = tile(x - width / 2 - gap); column <= tile(x + width / 2 + gap); column++) {
      for (let row = tile(y - height / 2 - gap); row <= tile(y + height / 2 + gap); row++)
        yield column * 100_003 + row;
    }
  }

  /** @param {Box} box */
  add(box) {
    for (const key of this.#under(box, 0))
      this.#tiles.set(key, [...(this.#tiles.get(key) ?? []), box]);
  }

  /**
   * @param {Box} box
   * @param {number} gap
   * @param {Box[]} ignored
   */
  isFree(box, gap, ignored = []) {
    const touches = (/** @type {Box} */ other) =>
      Math.abs(box.x - other.x) < (box.width + other.width) / 2 + gap &&
      Math.abs(box.y - other.y) < (box.height + other.height) / 2 + gap &&
      !ignored.includes(other);
    for (const key of this.#under(box, gap)) if (this.#tiles.get(key)?.some(touches)) return false;
    return true;
  }

  /**
   * Searches outward in rings, each starting from the direction `toward`.
   * @param {Point} point
   * @param {(point: Point) => boolean} suits
   * @param {number} toward
   * @returns {Point}
   */
  static nearest([x, y], suits, toward = -Math.PI / 2) {
    for (let radius = 0; ; radius += 7 + radius / 12) {
      const count = Math.min(40, 1 + Math.ceil(radius / 2));
      for (let turn = 0; turn < count; turn++) {
        const angle = toward + ((turn % 2 ? 1 : -1) * Math.ceil(turn / 2) * 2 * Math.PI) / count;
        /** @type {Point} */
        const point = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
        if (suits(point)) return point;
      }
    }
  }
}
