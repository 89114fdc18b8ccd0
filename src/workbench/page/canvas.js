// The canvas: lays the network out, and turns the pointer and the keyboard into moves and choices.

/** @import { ArcName, Draft, Point } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */
/** @import { Picture } from "./picture.js" */

import { byId, fill } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Occupancy } from "./occupancy.js";
import { layOut, spreadOf } from "./layout.js";
import { report } from "./notice.js";
import { arcName } from "./replay.js";
import { shapesOf } from "./shapes.js";
import { Viewport, bounds } from "./viewport.js";
import { counted } from "./words.js";

/**
 * @typedef {object} Handlers
 * @property {(arc: ArcName) => unknown} arc
 * @property {(variable: number, value?: string) => unknown} variable
 * @property {(rule: number) => unknown} rule
 * @property {(point: Point) => unknown} blank
 */

/** A press that moves less than this is a click. */
const DRAG_PIXELS = 4;
/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {EventTarget | null} target
 * @param {string} name
 */
function dataOf(target, name) {
  return target instanceof Element
    ? (target.closest(`[data-${name}]`)?.getAttribute(`data-${name}`) ?? undefined)
    : undefined;
}

export class Canvas {
  /** @type {Drawing | null} */
  drawing = null;
  /** What stored positions are multiplied by in the drawing. It is set once for each piece of work. */
  #spread = 0;
  /** @type {Picture | null} */
  #picture = null;
  #wasDragged = false;

  /**
   * @param {Workspace} workspace
   * @param {Handlers} handlers
   */
  constructor(workspace, handlers) {
    this.workspace = workspace;
    this.handlers = handlers;
    this.element = byId("network", SVGSVGElement);
    /** @type {Viewport} */
    this.viewport = new Viewport(
      this.element,
      () => this.#picture && this.drawing?.show(this.#picture, this.viewport.scale),
    );
    workspace.on("work", () => (this.#spread = 0));
    workspace.on("view", () => this.#draw());
    this.element.addEventListener(
      "pointerdown",
      (event) => event.button === 0 && this.#press(event),
    );
    this.element.addEventListener(
      "click",
      (event) => this.#wasDragged || this.#activate(event.target),
    );
    this.element.addEventListener(
      "dblclick",
      (event) => event.target === this.element && handlers.blank(this.viewport.point(event)),
    );
    this.element.addEventListener("keydown", (event) => this.#key(event));
  }

  #draw() {
    const { view, errors, draft } = this.workspace;
    const network = view?.network;
    this.element.classList.toggle("stale", errors.length > 0);
    this.#explain();
    if (errors.length > 0 && network) return;
    const focused = dataOf(document.activeElement, "node");
    const [isNew, hadNodes] = [this.#spread === 0, Boolean(this.drawing?.nodes.length)];
    [this.drawing, this.#picture] = [null, null];
    if (network) {
      const shapes = shapesOf(network);
      this.#spread ||= spreadOf(network, shapes);
      const stored = [...network.variables, ...network.rules].map(({ key, position }) => {
        const point = Object.hasOwn(draft.places, key) ? draft.places[key] : position;
        return point && /** @type {Point} */ (point.map((coordinate) => coordinate * this.#spread));
      });
      this.drawing = new Drawing(network, shapes, layOut(network, shapes, stored));
      const isAutomatic = stored.slice(0, network.variables.length).every((point) => !point);
      const isHidden = !this.drawing.boxes.every((box) => this.viewport.shows(box));
      if (isNew || ((isAutomatic || isHidden) && (this.viewport.isFitted || !hadNodes)))
        this.fit(false);
    }
    fill(this.element, this.drawing?.element);
    if (focused !== undefined) this.#focus(Number(focused));
  }

  #explain() {
    const { view, errors } = this.workspace;
    let text = "";
    if (errors.length > 0) text = "The text has errors. The Text panel shows where.";
    else if (view && !view.network) {
      const size = `${counted(view.variables, "variable")} and ${counted(view.rules, "constraint")}`;
      text = `With ${size}, this problem is too large to draw. The Solve panel still solves it.`;
    } else if (view?.variables === 0 && view.rules === 0)
      text = "Double-click here to add a variable, or write a model in the Text panel.";
    Object.assign(byId("placeholder"), { textContent: text, hidden: !text });
  }

  /** @param {Picture} picture */
  show(picture) {
    if (this.workspace.errors.length > 0) return;
    const isNews = picture.sentence !== this.#picture?.sentence;
    this.#picture = picture;
    this.drawing?.show(picture, this.viewport.scale);
    // A view that has been zoomed in follows the search.
    if (isNews && picture.variable !== undefined) this.#reveal(picture.variable);
  }

  fit(isWhole = true) {
    this.viewport.fit(bounds(this.drawing?.boxes ?? [], 28), isWhole);
  }

  /** For another size of text. */
  refit() {
    if (this.viewport.isFitted) this.fit(false);
  }

  /**
   * A point of the drawing as a position to store.
   * @param {{ x: number, y: number }} point
   * @returns {Point}
   */
  stored({ x, y }) {
    return [Math.round(x / (this.#spread || 1)), Math.round(y / (this.#spread || 1))];
  }

  /**
   * The draft's positions, with each variable pinned where it is, so that an edit moves nothing else.
   * @param {import("./occupancy.js").Box[]} [boxes] A new layout, which replaces every position.
   * @returns {Draft["places"]}
   */
  places(boxes) {
    const { network, draft } = this.workspace;
    const places = boxes ? {} : { ...draft.places };
    if (!network || !this.drawing) return places;
    const { drawing } = this;
    [...network.variables, ...network.rules].forEach(({ key, position }, node) => {
      const isVariable = node < network.variables.length;
      if (boxes ? isVariable || position : isVariable && !position)
        places[key] ??= this.stored((boxes ?? drawing.boxes)[node]);
    });
    return places;
  }

  /** Where every node is now, for a file that has no layout of its own to fall back on. */
  allPlaces() {
    const nodes = [
      ...(this.workspace.network?.variables ?? []),
      ...(this.workspace.network?.rules ?? []),
    ];
    return Object.fromEntries(
      this.drawing?.boxes
        .slice(0, nodes.length)
        .map((box, node) => [nodes[node].key, this.stored(box)]) ?? [],
    );
  }

  async tidy() {
    const { network } = this.workspace;
    if (!network || !this.drawing) return;
    if (
      this.workspace.view?.format === "model" &&
      network.variables.some(({ position }) => position)
    ) {
      await this.workspace.edit({ kind: "forget-places" }).catch(report);
      return this.fit(false);
    }
    const nodes = [...network.variables, ...network.rules];
    const boxes = layOut(
      network,
      this.drawing.shapes,
      nodes.map(() => null),
    );
    await this.workspace.change({
      places: nodes.some(({ position }) => position) ? this.places(boxes) : {},
    });
    this.fit(false);
  }

  /** Room for a new variable, near the middle of the view. */
  freePoint() {
    const occupancy = new Occupancy();
    this.drawing?.boxes.forEach((box) => occupancy.add(box));
    const isRoomy = (/** @type {Point} */ [x, y]) =>
      occupancy.isFree({ x, y, width: 320, height: 260 }, 20);
    return Occupancy.nearest([this.viewport.x - 130, this.viewport.y - 70], isRoomy, 0);
  }

  /** @param {number} node The node that was moved, whose position goes into the draft. */
  async #store(node) {
    const { network } = this.workspace;
    if (!network || !this.drawing) return;
    const [position, places] = [this.stored(this.drawing.boxes[node]), this.places()];
    const { key } = [...network.variables, ...network.rules][node];
    if (!network.variables[node]?.isPlaceable)
      return this.workspace.change({ places: { ...places, [key]: position } });
    delete places[key];
    await this.workspace
      .edit({ kind: "place-variable", variable: node, position }, places)
      .catch(report);
  }

  /** @param {PointerEvent} start */
  #press(start) {
    const found = this.workspace.network ? dataOf(start.target, "node") : undefined;
    const [node, grip] = [Number(found), this.viewport.point(start)];
    const box = found === undefined ? null : { ...this.drawing?.boxes[node] };
    const gesture = new AbortController();
    this.#wasDragged = false;
    const move = (/** @type {PointerEvent} */ event) => {
      if (event.pointerId !== start.pointerId) return;
      this.#wasDragged ||=
        Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > DRAG_PIXELS;
      if (!this.#wasDragged) return;
      const [x, y] = this.viewport.point(event);
      if (box) this.drawing?.move(node, (box.x ?? 0) + x - grip[0], (box.y ?? 0) + y - grip[1]);
      else this.viewport.pan(grip[0] - x, grip[1] - y);
    };
    const release = () => {
      gesture.abort();
      if (box && this.#wasDragged) this.#store(node);
      // Ignore only the click that ends this drag: a screen reader clicks without a pointer.
      setTimeout(() => (this.#wasDragged = false));
    };
    addEventListener("pointermove", move, gesture);
    addEventListener("pointerup", release, gesture);
    addEventListener("pointercancel", release, gesture);
  }

  /** @param {EventTarget | null} target */
  #activate(target) {
    const [{ network }, arc, node] = [
      this.workspace,
      dataOf(target, "arc"),
      dataOf(target, "node"),
    ];
    if (!network) return;
    if (arc !== undefined) this.handlers.arc(arcName(network, Number(arc)));
    else if (Number(node) < network.variables.length)
      this.handlers.variable(Number(node), dataOf(target, "value"));
    else if (node !== undefined) this.handlers.rule(Number(node) - network.variables.length);
  }

  /** @param {number} node */
  #focus(node) {
    const { drawing } = this;
    const chosen = Math.min(node, (drawing?.nodes.length ?? 0) - 1);
    if (!drawing || chosen < 0) return;
    drawing.nodes.forEach((element, other) =>
      element.setAttribute("tabindex", other === chosen ? "0" : "-1"),
    );
    drawing.nodes[chosen].focus({ preventScroll: true });
    this.#reveal(chosen);
  }

  /** @param {number} node */
  #reveal(node) {
    const [box, { viewport }] = [this.drawing?.boxes[node], this];
    if (box && !viewport.shows(box)) viewport.reveal(box);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [{ drawing }, { network }, node, arrow] = [
      this,
      this.workspace,
      Number(dataOf(event.target, "node")),
      ARROWS[event.key],
    ];
    if (!drawing || !network || Number.isNaN(node)) return;
    const rule = node - network.variables.length;
    if (event.key === "Enter" || event.key === " ") this.#activate(event.target);
    else if (event.key === "Delete" || event.key === "Backspace") {
      this.workspace
        .edit(
          rule < 0 ? { kind: "remove-variable", variable: node } : { kind: "remove-rule", rule },
          this.places(),
        )
        .catch(report);
    } else if (arrow && event.shiftKey) {
      drawing.move(
        node,
        drawing.boxes[node].x + 20 * arrow[0],
        drawing.boxes[node].y + 20 * arrow[1],
      );
      this.#store(node);
    } else if (arrow) {
      // Left and right go through every node in order; up and down go by the picture.
      const { x, y } = drawing.boxes[node];
      const costs = drawing.boxes.map((box) =>
        (box.y - y) * arrow[1] > 5 ? Math.abs(box.y - y) + 2 * Math.abs(box.x - x) : Infinity,
      );
      const least = Math.min(...costs);
      this.#focus(
        least < Infinity ? costs.indexOf(least) : (node + arrow[0] + costs.length) % costs.length,
      );
    } else return;
    event.preventDefault();
  }
}
