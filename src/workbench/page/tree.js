// The search tree, as far as the user has been.

/** @import { Run } from "./run.js" */

import { fill, html, refill, svg } from "./dom.js";
import { isSingle, summary } from "./domain.js";
import { textWidth } from "./shapes.js";
import { counted, shortened } from "./words.js";

/**
 * @typedef {object} TreeNode
 * @property {TreeNode | null} parent
 * @property {string} label
 * @property {number} depth
 * @property {number} start The first and the last place on the timeline that belong to it.
 * @property {number} end
 * @property {"open" | "dead end" | "solution"} outcome
 */

/** The nodes that are drawn around the current one. */
const WINDOW = 120;
const LEVEL_HEIGHT = 41;

export class Tree {
  /** In the order of the search. @type {TreeNode[]} */
  #nodes = [];
  /** The nodes whose second child is still to come. @type {TreeNode[]} */
  #forks = [];
  /** @type {{ run: Run | null, edition: number, steps: number, drawn: string }} */
  #seen = { run: null, edition: 0, steps: 0, drawn: "" };

  /** @param {(cursor: number) => unknown} onVisit */
  constructor(onVisit) {
    this.onVisit = onVisit;
    this.element = html("div", { id: "tree", role: "group", "aria-label": "Search tree" });
    this.caption = html("span", { class: "hint" });
  }

  /** @param {Run} run */
  #grow(run) {
    if (this.#seen.run !== run || this.#seen.edition !== run.edition) {
      this.#nodes = [{ parent: null, label: "start", depth: 0, start: 0, end: 0, outcome: "open" }];
      [this.#forks, this.#seen] = [[], { run, edition: run.edition, steps: 0, drawn: "" }];
    }
    while (this.#seen.steps < run.furthest) {
      const { kind, variable, domain = [] } = run.replay.steps[this.#seen.steps++];
      const [place, last] = [this.#seen.steps, this.#nodes[this.#nodes.length - 1]];
      if (kind === "split") this.#forks.push(last);
      const parent = kind === "split" ? last : kind === "backtrack" ? this.#forks.pop() : undefined;
      if (parent && variable) {
        const declared = run.network.variables[variable.index];
        const values = shortened(summary(declared, domain), 40);
        const label = isSingle(domain)
          ? `${declared.name} = ${values}`
          : `${declared.name} ∈ {${values}}`;
        this.#nodes.push({
          parent,
          label,
          depth: parent.depth + 1,
          start: place,
          end: place,
          outcome: "open",
        });
      } else if (kind !== "exhausted") {
        last.end = place;
        if (kind === "solution" || kind === "dead-end")
          last.outcome = kind === "solution" ? kind : "dead end";
      }
    }
  }

  /** @param {Run | null} run */
  show(run) {
    if (!run) return [this.element, this.caption].forEach((element) => fill(element));
    this.#grow(run);
    const all = this.#nodes;
    const place = all.findLastIndex(({ start }) => start <= run.cursor);
    const drawn = [all.length, place, all[all.length - 1].outcome].join();
    if (drawn === this.#seen.drawn && this.element.firstChild) return;
    this.#seen.drawn = drawn;
    const from = Math.max(0, Math.min(place - WINDOW / 2, all.length - WINDOW));
    const nodes = all.slice(from, from + WINDOW);
    // Each shown node's parent is shown too, or is an ancestor of the first one, so add those.
    const ancestors = [];
    for (let node = nodes[0].parent; node && ancestors.length < WINDOW; node = node.parent)
      ancestors.push(node);
    nodes.unshift(...ancestors.reverse());
    const total = counted(all.length, "node");
    this.caption.textContent = nodes.length < all.length ? `${nodes.length} of ${total}` : total;
    this.#draw(nodes, all[place]);
  }

  /**
   * @param {TreeNode[]} nodes Each after its parent.
   * @param {TreeNode} current
   */
  #draw(nodes, current) {
    const children = Map.groupBy(nodes, ({ parent }) => parent);
    const top = Math.min(...nodes.map(({ depth }) => depth));
    const labels = new Map(nodes.map((node) => [node, shortened(node.label, 16)]));
    const widths = new Map(
      nodes.map((node) => [node, textWidth(labels.get(node) ?? "", "12px") + 14]),
    );
    /** @type {Map<TreeNode, number>} */
    const xs = new Map();
    /** The right edge so far of each level. @type {number[]} */
    const edges = [];
    // A node goes over its children, and pushes them along if its own level is crowded.
    const arrange = (/** @type {TreeNode} */ node, /** @type {number} */ least) => {
      const [half, own] = [(widths.get(node) ?? 0) / 2, children.get(node) ?? []];
      const leftmost = Math.max(least, (edges[node.depth] ?? 0) + half + 6);
      own.forEach((child, order) =>
        arrange(
          child,
          order === 0 && own.length === 1 ? leftmost : order === 0 ? leftmost - 44 : 0,
        ),
      );
      const below = own.map((child) => xs.get(child) ?? 0);
      const x = Math.max(leftmost, below.length > 0 ? (below[0] + below[below.length - 1]) / 2 : 0);
      xs.set(node, x);
      edges[node.depth] = x + half;
    };
    nodes
      .filter(({ parent }) => !parent || !labels.has(parent))
      .forEach((node) => arrange(node, 0));
    const y = (/** @type {TreeNode} */ node) => 18 + (node.depth - top) * LEVEL_HEIGHT;
    const lines = nodes.flatMap((node) =>
      node.parent && xs.has(node.parent)
        ? [`M${xs.get(node.parent)} ${y(node.parent) + 10}L${xs.get(node)} ${y(node) - 10}`]
        : [],
    );
    const boxes = nodes.map((node, place) => {
      const width = widths.get(node) ?? 0;
      const said = node.outcome === "open" ? node.label : `${node.label}: ${node.outcome}`;
      const onkeydown = (/** @type {KeyboardEvent} */ event) => {
        const offset = {
          Enter: 0,
          " ": 0,
          ArrowLeft: -1,
          ArrowUp: -1,
          ArrowRight: 1,
          ArrowDown: 1,
        }[event.key];
        if (offset === undefined) return;
        event.preventDefault();
        if (offset === 0) this.onVisit(node.end);
        else boxes[place + offset]?.focus();
      };
      const attributes = {
        class: `fork ${node.outcome.replace(" ", "-")}${node.start > current.start ? " later" : ""}`,
        transform: `translate(${xs.get(node)} ${y(node)})`,
        role: "button",
        tabindex: node === current ? 0 : -1,
        "aria-label": said,
        "aria-current": node === current,
        "data-key": node.start,
        onclick: () => this.onVisit(node.end),
        onkeydown,
      };
      const sign =
        node.outcome !== "open" &&
        svg("text", { class: "sign", y: 20 }, node.outcome === "solution" ? "✓" : "✗");
      const outline = svg("rect", { x: -width / 2, y: -10, width, height: 20, rx: 10 });
      return svg(
        "g",
        attributes,
        svg("title", {}, said),
        outline,
        svg("text", {}, labels.get(node)),
        sign,
      );
    });
    const [width, height] = [
      Math.max(...edges.filter(Boolean)) + 8,
      Math.max(...nodes.map(y)) + 32,
    ];
    const picture = svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}` },
      svg("path", { d: lines.join("") }),
      ...boxes,
    );
    const zoom = parseFloat(getComputedStyle(this.element).fontSize) / 14;
    Object.assign(picture.style, { width: `${width * zoom}px`, height: `${height * zoom}px` });
    refill(this.element, picture);
    const { clientWidth, clientHeight } = this.element;
    this.element.scrollTo(
      (xs.get(current) ?? 0) * zoom - clientWidth / 2,
      y(current) * zoom - clientHeight / 2,
    );
  }
}
