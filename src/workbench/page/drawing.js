// The constraint network as SVG. It is built once for a problem, and a step touches only what changed.

/** @import { Domain, Network } from "./types.js" */
/** @import { Picture } from "./picture.js" */
/** @import { Shape } from "./shapes.js" */
/** @import { Box } from "./occupancy.js" */

import { svg, update, write } from "./dom.js";
import { isSingle, itemText, summary } from "./domain.js";
import { Occupancy } from "./occupancy.js";
import { arcText } from "./picture.js";
import { arcNumber } from "./replay.js";
import { route } from "./routes.js";
import { CHIP_HEIGHT, NAME_HEIGHT, SUMMARY_LENGTH, textWidth } from "./shapes.js";
import { LEAST_LEGIBLE, bounds } from "./viewport.js";
import { shortened } from "./words.js";

/** With more arcs, they are drawn faintly, and straight. */
const MOST_BOLD_ARCS = 150;

/** @param {Record<string, unknown>} flags */
const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

/**
 * @param {Shape} shape
 * @param {number} node
 * @param {string} title
 * @param {number} radius
 */
function frame({ width, height }, node, title, radius) {
  const outline = svg("rect", {
    class: "outline",
    x: -width / 2,
    y: -height / 2,
    width,
    height,
    rx: radius,
  });
  return svg(
    "g",
    { "data-node": node, role: "button", tabindex: node === 0 ? 0 : -1 },
    svg("title", {}, title),
    outline,
  );
}

export class Drawing {
  /** What each variable last showed. @type {{ domain?: Domain, marks?: string }[]} */
  #shown;
  /** @type {number[]} */
  #ruleMarks = [];

  /**
   * @param {Network} network
   * @param {Shape[]} shapes
   * @param {Box[]} boxes
   */
  constructor(network, shapes, boxes) {
    this.network = network;
    this.shapes = shapes;
    this.boxes = boxes;
    this.#shown = network.variables.map(() => ({}));
    this.variables = network.variables.map((variable, node) => this.#variable(variable.name, node));
    this.rules = network.rules.map(({ name, text }, rule) => {
      const node = network.variables.length + rule;
      const group = frame(shapes[node], node, name === text ? name : `${name}: ${text}`, 3);
      if (shapes[node].label) group.append(svg("text", {}, shapes[node].label));
      return group;
    });
    this.nodes = [...this.variables.map(({ group }) => group), ...this.rules];
    this.arcs = network.rules.flatMap(({ scope, isWish }, rule) =>
      scope.map((variable) => {
        const number = arcNumber(network, { rule, variable });
        const target = svg(
          "path",
          { class: "target", "data-arc": number },
          svg("title", {}, arcText(network, { rule, variable })),
        );
        return {
          rule,
          variable,
          number,
          isWish,
          target,
          line: svg("path"),
          middle: [0, 0],
          state: "",
        };
      }),
    );
    this.extent = bounds(boxes, 28);
    this.isDense = this.arcs.length > MOST_BOLD_ARCS;
    this.underlight = svg("path", { "aria-hidden": true });
    this.spotlight = svg("g", { class: "spotlight", "aria-hidden": true });
    const lines = svg(
      "g",
      { "aria-hidden": true },
      ...this.arcs.map(({ line }) => line),
      ...this.arcs.map(({ target }) => target),
    );
    this.element = svg(
      "g",
      { class: classes({ dense: this.isDense, packed: this.arcs.length > 4 * MOST_BOLD_ARCS }) },
      lines,
      this.underlight,
      ...this.nodes,
      this.spotlight,
    );
    const occupancy = new Occupancy();
    boxes.forEach((box) => occupancy.add(box));
    this.nodes.forEach((_, node) => this.#position(node));
    this.arcs.forEach((arc) => this.#route(arc, this.isDense ? null : occupancy));
  }

  /**
   * @param {string} name
   * @param {number} node
   */
  #variable(name, node) {
    const shape = this.shapes[node];
    const group = frame(shape, node, name, 16);
    const chips = shape.chips?.map(({ value, label, x, y, width }) => {
      const box = svg("rect", {
        x: x - width / 2 + 1,
        y: y - CHIP_HEIGHT / 2 + 1,
        width: width - 2,
        height: CHIP_HEIGHT - 2,
        rx: 4,
      });
      return {
        value,
        element: svg("g", { "data-value": value }, box, svg("text", { x, y }, label)),
      };
    });
    const text = chips
      ? null
      : svg("text", {
          class: "summary",
          y: (NAME_HEIGHT + CHIP_HEIGHT - shape.height) / 2 + NAME_HEIGHT / 2,
        });
    group.append(
      svg("text", { class: "name", y: (NAME_HEIGHT - shape.height) / 2 + 2 }, shape.label),
    );
    group.append(...(chips?.map(({ element }) => element) ?? []), ...(text ? [text] : []));
    const gist = chips && svg("text", { class: "gist", y: NAME_HEIGHT / 2 - 2 });
    if (gist) group.append(gist);
    return { group, chips, text, gist };
  }

  /** @param {number} node */
  #position(node) {
    const { x, y, width, height } = this.boxes[node];
    // A transform for each of a thousand dots would slow every frame.
    if (this.shapes[node].label)
      return update(this.nodes[node], "transform", `translate(${x.toFixed(1)} ${y.toFixed(1)})`);
    const dot = this.nodes[node].lastElementChild;
    dot?.setAttribute("x", (x - width / 2).toFixed(1));
    dot?.setAttribute("y", (y - height / 2).toFixed(1));
  }

  /**
   * @param {Drawing["arcs"][number]} arc
   * @param {Occupancy | null} occupancy
   */
  #route(arc, occupancy) {
    const { path, middle } = route(
      this.boxes[this.variables.length + arc.rule],
      this.boxes[arc.variable],
      occupancy,
    );
    [arc.line, arc.target].forEach((element) => element.setAttribute("d", path));
    arc.middle = middle;
  }

  /**
   * @param {number} node
   * @param {number} x
   * @param {number} y
   */
  move(node, x, y) {
    Object.assign(this.boxes[node], { x, y });
    this.#position(node);
    this.spotlight.replaceChildren();
    this.underlight.removeAttribute("d");
    for (const arc of this.arcs) {
      if (arc.variable === node || this.variables.length + arc.rule === node)
        this.#route(arc, null);
    }
  }

  /**
   * @param {Picture} picture
   * @param {number} scale The view's zoom. The marks on the current arc are sized to stay readable.
   */
  show(picture, scale) {
    const { queue, lit, arc: current } = picture;
    this.element.classList.toggle("far", scale < LEAST_LEGIBLE);
    const blamed = new Set([...(lit ?? [])].flatMap((rule) => this.network.rules[rule].scope));
    this.variables.forEach((_, variable) =>
      this.#showVariable(variable, picture, blamed.has(variable)),
    );
    const chosen = this.arcs.find(({ number }) => number === current?.number);
    this.network.rules.forEach(({ name, isWish }, rule) => {
      const isLit = lit?.has(rule);
      const marks = Number(Boolean(isLit)) + 2 * Number(rule === chosen?.rule);
      if (this.#ruleMarks[rule] === marks) return;
      this.#ruleMarks[rule] = marks;
      update(
        this.rules[rule],
        "class",
        classes({ rule: true, wish: isWish, lit: isLit, current: rule === chosen?.rule }),
      );
      update(
        this.rules[rule],
        "aria-label",
        `${isWish ? "Wish" : "Constraint"} ${name}${isLit ? ", in conflict" : ""}`,
      );
    });
    for (const arc of this.arcs) {
      const { rule, number, isWish } = arc;
      let state = lit?.has(rule) ? "lit" : isWish ? "wish" : "idle";
      if (number === current?.number) state = `${current.state} current`;
      else if (queue?.has(number)) state = "waiting";
      else if (state === "idle" && picture.isSettled) state = "consistent";
      if (arc.state !== state) arc.line.setAttribute("class", `arc ${(arc.state = state)}`);
    }

    // In a crowded network, the current arc is drawn again above the others.
    update(this.underlight, "d", (this.isDense && chosen?.line.getAttribute("d")) || "");
    update(this.underlight, "class", `echo ${current?.state}`);
    const size = Math.max(1, 0.85 / scale);
    this.spotlight.replaceChildren(
      ...(chosen && current ? this.#spotlight(chosen, current.state, size) : []),
    );
  }

  /**
   * Marks the current arc, and names its constraint if that is drawn as a dot.
   * @param {Drawing["arcs"][number]} arc
   * @param {string} state
   * @param {number} size
   */
  #spotlight({ rule, variable, middle: [x, y] }, state, size) {
    const node = this.variables.length + rule;
    const sign =
      { inconsistent: "M-4-4l8 8M4-4l-8 8", consistent: "M-5 0l4 4l6-8" }[state] ??
      "M-3-3a3 3 0 1 1 3 3v2M0 5v.5";
    const place = `translate(${x} ${y}) scale(${Math.sqrt(size)})`;
    const badge = svg(
      "g",
      { class: `badge ${state}`, transform: place },
      svg("circle", { r: 10 }),
      svg("path", { d: sign }),
    );
    if (this.shapes[node].label) return [badge];
    const label = shortened(this.network.rules[rule].name, 40);
    const width = textWidth(label, "13px") + 16;
    const side = this.boxes[variable].y < this.boxes[node].y - 10 ? 1 : -1;
    const lift =
      this.shapes[variable].height / 2 > Math.abs(this.boxes[variable].y - this.boxes[node].y)
        ? this.shapes[variable].height / 2
        : 8;
    const { x: left, y: top, width: across, height: down } = this.extent;
    const within = (
      /** @type {number} */ at,
      /** @type {number} */ middle,
      /** @type {number} */ room,
    ) => Math.min(Math.max(at, middle - room / 2), middle + room / 2);
    const labelX = within(this.boxes[node].x, left, across - width * size);
    const labelY = within(this.boxes[node].y + side * (lift + 15 * size), top, down - 26 * size);
    const transform = `translate(${labelX} ${labelY}) scale(${size})`;
    const outline = svg("rect", {
      class: "outline",
      x: -width / 2,
      y: -12,
      width,
      height: 24,
      rx: 3,
    });
    return [badge, svg("g", { class: "rule current", transform }, outline, svg("text", {}, label))];
  }

  /**
   * @param {number} index
   * @param {Picture} picture
   * @param {boolean} isBlamed
   */
  #showVariable(index, picture, isBlamed) {
    const [variable, { group, chips, text, gist }, shown] = [
      this.network.variables[index],
      this.variables[index],
      this.#shown[index],
    ];
    const domain = picture.domains?.[index] ?? variable.domain;
    const given = picture.values?.[index] ?? null;
    const isCurrent = index === picture.variable;
    const lost = isCurrent ? picture.lost : undefined;
    const flags = {
      variable: true,
      current: isCurrent,
      empty: domain.length === 0,
      blamed: isBlamed,
      solved: picture.isSolved,
    };
    const marks = `${classes(flags)} ${given} ${lost && [...lost]}`;
    if (shown.domain === domain && shown.marks === marks) return;
    Object.assign(shown, { domain, marks });
    const said = given === null ? summary(variable, domain) || "no value" : String(given);
    update(group, "class", classes(flags));
    update(group, "aria-label", `Variable ${variable.name}: ${shortened(said, 200)}`);
    if (text) write(text, shortened(said, variable.kind === "integer" ? 13 : SUMMARY_LENGTH));
    if (gist) {
      const isOne = given !== null || isSingle(domain);
      write(
        gist,
        isOne
          ? shortened(said, Math.floor(this.shapes[index].width / 17))
          : `${domain.length} left`,
      );
      update(gist, "class", classes({ gist: true, single: isOne }));
    }
    const left = new Set(chips && domain.map(itemText));
    for (const { value, element } of chips ?? []) {
      const isChosen =
        given === null ? isSingle(domain) && left.has(value) : value === String(given);
      const states = {
        removed: !left.has(value),
        lost: lost?.has(value),
        chosen: isChosen,
        other: given !== null && !isChosen,
      };
      update(element, "class", classes({ value: true, ...states }));
    }
  }
}
