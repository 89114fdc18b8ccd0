// The panel of tree search: the method, the queue, the tree, and the steps so far.

/** @import { Method } from "./types.js" */
/** @import { App } from "./main.js" */
/** @import { Run } from "./run.js" */

import {
  button,
  byId,
  field,
  fieldGrid,
  fill,
  html,
  reconcile,
  select,
  tick,
  write,
} from "./dom.js";
import { arcText } from "./picture.js";
import { arcName } from "./replay.js";
import { Tree } from "./tree.js";
import { counted, titled } from "./words.js";

const [MOST_QUEUED, MOST_LOGGED] = [20, 20];
const ALGORITHMS = ["arc-consistency", "forward-checking", "backtracking", "generate-and-test"];
const VAR_ORDERS = ["input", "smallest-domain", "degree", "failure-weighted", "random"];
const VALUE_ORDERS = ["ascending", "descending", "halves", "least-constraining", "random"];

export class SearchPanel {
  /** @type {{ run?: Run | null, edition?: number }} */
  #shown = {};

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
    this.log = html("ol", { id: "log", "aria-label": "Steps so far, the latest first" });
    this.tree = new Tree((cursor) => app.search.seek(cursor));
    const widen = () => (wide.ariaPressed = String(document.body.classList.toggle("wide")));
    /** @type {HTMLButtonElement} */
    const wide = button("Widen", widen, { class: "slight", "aria-pressed": false });
    fill(
      byId("search"),
      fieldGrid(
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
    if (run !== this.#shown.run || run?.edition !== this.#shown.edition)
      [this.queue, this.log].forEach((list) => fill(list));
    this.#shown = { run, edition: run?.edition };
    write(this.waiting, run ? counted(run.replay.state.queue.size, "arc") : "");
    this.tree.show(run);
    if (!run) return;
    this.#showQueue(run);
    this.#showLog(run);
  }

  /** @param {Run} run */
  #showQueue({ network, replay }) {
    const numbers = [];
    for (const number of replay.state.queue) if (numbers.push(number) === MOST_QUEUED) break;
    this.queue.classList.toggle("cut", numbers.length < replay.state.queue.size);
    reconcile(this.queue, numbers, (number) => {
      const arc = arcName(network, number);
      return html(
        "li",
        {},
        button(arcText(network, arc), () => this.app.revise(arc)),
      );
    });
  }

  /** @param {Run} run */
  #showLog({ replay, cursor }) {
    const numbers = Array.from(
      { length: Math.min(cursor, MOST_LOGGED) },
      (_, back) => cursor - back,
    );
    reconcile(this.log, numbers, (number) => {
      const { sentence, kind, removed } = replay.steps[number - 1];
      const visit = button(sentence, () => this.app.search.seek(number));
      return html(
        "li",
        { value: number, class: kind === "revise" && !removed?.length ? "idle" : kind },
        visit,
      );
    });
  }
}
