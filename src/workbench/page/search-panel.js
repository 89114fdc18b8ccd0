// The panel of tree search: the method, the queue, the tree, and the steps so far.

/** @import { Method } from "./types.js" */
/** @import { App } from "./main.js" */
/** @import { Run } from "./run.js" */

import { button, byId, field, fill, html, refill, select, tick, write } from "./dom.js";
import { arcText } from "./picture.js";
import { arcName } from "./replay.js";
import { Tree } from "./tree.js";
import { counted, titled } from "./words.js";

const [MOST_QUEUED, MOST_LOGGED] = [30, 30];
const ALGORITHMS = ["arc-consistency", "forward-checking", "backtracking", "generate-and-test"];
const VAR_ORDERS = ["input", "smallest-domain", "degree", "failure-weighted", "random"];
const VALUE_ORDERS = ["ascending", "descending", "halves", "least-constraining", "random"];

export class SearchPanel {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const menu = (/** @type {string[]} */ names) =>
      select(
        names.map((name) => [name, name === "input" ? "As declared" : titled(name)]),
        () => app.search.reset(),
      );
    this.menus = {
      algorithm: menu(ALGORITHMS),
      varOrder: menu(VAR_ORDERS),
      valueOrder: menu(VALUE_ORDERS),
    };
    /** @type {HTMLInputElement} */
    const practice = html("input", { onchange: () => app.practice.setActive(practice.checked) });
    this.waiting = html("span", { class: "hint" });
    this.queue = html("ol", { id: "queue", "aria-label": "Arc queue" });
    this.log = html("ol", { id: "log", "aria-label": "Steps so far" });
    this.tree = new Tree((cursor) => app.search.seek(cursor));
    const widen = () => {
      wide.ariaPressed = String(document.body.classList.toggle("wide"));
      app.render();
    };
    const wide = button("Widen", widen, { class: "slight", "aria-pressed": false });
    fill(
      byId("search"),
      html(
        "div",
        { class: "fields" },
        field("Algorithm", this.menus.algorithm),
        tick("Practice", practice),
        field("Variable order", this.menus.varOrder),
        field("Value order", this.menus.valueOrder),
      ),
      html("h2", {}, "Arc queue ", this.waiting),
      this.queue,
      html("h2", {}, "Search tree ", this.tree.caption, wide),
      this.tree.element,
      html("h2", {}, "Steps"),
      this.log,
    );
  }

  /** @returns {Method} */
  get method() {
    const { algorithm, varOrder, valueOrder } = this.menus;
    return { algorithm: algorithm.value, varOrder: varOrder.value, valueOrder: valueOrder.value };
  }

  set method(method) {
    this.menus.algorithm.value = method.algorithm;
    this.menus.varOrder.value = method.varOrder ?? VAR_ORDERS[0];
    this.menus.valueOrder.value = method.valueOrder ?? VALUE_ORDERS[0];
  }

  show() {
    const { run } = this.app.search;
    write(this.waiting, run ? counted(run.replay.state.queue.size, "arc") : "");
    refill(this.queue, ...(run ? this.#queued(run) : []));
    refill(this.log, ...(run ? this.#logged(run) : []));
    this.tree.show(run);
    this.log.scrollTop = this.log.scrollHeight;
  }

  /** @param {Run} run */
  #queued({ network, replay }) {
    const items = [];
    for (const number of replay.state.queue) {
      if (items.length === MOST_QUEUED) return [...items, html("li", { class: "hint" }, "…")];
      const arc = arcName(network, number);
      items.push(
        html(
          "li",
          {},
          button(arcText(network, arc), () => this.app.revise(arc), { "data-key": number }),
        ),
      );
    }
    return items;
  }

  /** @param {Run} run */
  #logged({ replay, cursor }) {
    const from = Math.max(0, cursor - MOST_LOGGED);
    return replay.steps.slice(from, cursor).map(({ sentence, kind, removed }, offset) => {
      const [number, isIdle] = [from + offset + 1, kind === "revise" && !removed?.length];
      const visit = button(sentence, () => this.app.search.seek(number), {
        "data-key": number,
        tabindex: number === cursor ? 0 : -1,
      });
      return html("li", { value: number, class: isIdle ? "idle" : kind }, visit);
    });
  }
}
