// Pans and zooms an SVG element.

/** @import { Point } from "./types.js" */
/** @import { Box } from "./occupancy.js" */

const [LEAST_SCALE, MOST_SCALE] = [0.02, 6];
/** A small problem is enlarged no further than this, times the size of the text. */
const MOST_FITTED = 1.6;
/** At a smaller scale, single values cannot be read or clicked, and are not drawn. */
export const LEAST_LEGIBLE = 0.36;
/** With large text, values are drawn no smaller than this, and the view follows the search instead. */
const LEAST_PROJECTED = 0.93;

/**
 * @param {Box[]} boxes
 * @param {number} margin
 * @returns {Box}
 */
export function bounds(boxes, margin) {
  if (boxes.length === 0) return { x: 300, y: 200, width: 800, height: 480 };
  const [left, right] = [
    Math.min(...boxes.map((it) => it.x - it.width / 2)),
    Math.max(...boxes.map((it) => it.x + it.width / 2)),
  ];
  const [top, bottom] = [
    Math.min(...boxes.map((it) => it.y - it.height / 2)),
    Math.max(...boxes.map((it) => it.y + it.height / 2)),
  ];
  return {
    x: (left + right) / 2,
    y: (top + bottom) / 2,
    width: right - left + 2 * margin,
    height: bottom - top + 2 * margin,
  };
}

export class Viewport {
  /** The point in the middle, and the pixels to a unit. */
  x = 0;
  y = 0;
  scale = 1;
  /** What was last fitted, until the user moves the view. @type {Box | null} */
  #fitted = null;
  #isWhole = false;

  /**
   * @param {SVGSVGElement} element
   * @param {() => unknown} onZoom
   */
  constructor(element, onZoom) {
    this.element = element;
    this.onZoom = onZoom;
    new ResizeObserver(() =>
      this.#fitted ? this.fit(this.#fitted, this.#isWhole) : this.#apply(),
    ).observe(element);
    const wheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015)), this.point(event));
    };
    element.addEventListener("wheel", wheel, { passive: false });
  }

  get isFitted() {
    return this.#fitted !== null;
  }

  #apply() {
    const { width, height } = this.element.getBoundingClientRect();
    const [across, down] = [width / this.scale, height / this.scale];
    this.element.setAttribute(
      "viewBox",
      `${this.x - across / 2} ${this.y - down / 2} ${across} ${down}`,
    );
  }

  /**
   * @param {{ clientX: number, clientY: number }} event
   * @returns {Point}
   */
  point({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [
      this.x + (clientX - left - width / 2) / this.scale,
      this.y + (clientY - top - height / 2) / this.scale,
    ];
  }

  /**
   * @param {Box} box
   * @param {boolean} isWhole Whether all of it must be in view, however small that makes it.
   */
  fit(box, isWhole) {
    const { width, height } = this.element.getBoundingClientRect();
    [this.#fitted, this.#isWhole] = [box, isWhole];
    // A report may stand in its place.
    if (width === 0) return;
    const most =
      (MOST_FITTED * parseFloat(getComputedStyle(document.documentElement).fontSize)) / 15;
    this.scale = Math.max(1e-5, Math.min(width / box.width, height / box.height, most));
    if (
      !isWhole &&
      document.documentElement.dataset.large === "true" &&
      this.scale >= LEAST_LEGIBLE
    )
      this.scale = Math.max(this.scale, LEAST_PROJECTED);
    [this.x, this.y] = [box.x, box.y];
    this.#apply();
    this.onZoom();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    [this.x, this.y, this.#fitted] = [this.x + dx, this.y + dy, null];
    this.#apply();
  }

  /** @param {Box} box The view moves as little as brings it in. */
  reveal({ x, y, width, height }) {
    const view = this.element.getBoundingClientRect();
    const nearest = (
      /** @type {number} */ from,
      /** @type {number} */ to,
      /** @type {number} */ room,
    ) => Math.min(Math.max(from, to - Math.max(room, 0)), to + Math.max(room, 0));
    this.x = nearest(this.x, x, (view.width / this.scale - width) / 2 - 20);
    this.y = nearest(this.y, y, (view.height / this.scale - height) / 2 - 20);
    this.#apply();
  }

  /**
   * @param {number} factor
   * @param {Point} point It stays where it is.
   */
  zoom(factor, [x, y] = [this.x, this.y]) {
    const scale = Math.min(
      MOST_SCALE,
      Math.max(Math.min(LEAST_SCALE, this.scale), this.scale * factor),
    );
    const part = 1 - this.scale / scale;
    this.scale = scale;
    this.pan((x - this.x) * part, (y - this.y) * part);
    this.onZoom();
  }

  /** @param {Box} box */
  shows(box) {
    const { width, height } = this.element.getBoundingClientRect();
    return (
      Math.abs(box.x - this.x) + box.width / 2 <= width / this.scale / 2 &&
      Math.abs(box.y - this.y) + box.height / 2 <= height / this.scale / 2
    );
  }
}
