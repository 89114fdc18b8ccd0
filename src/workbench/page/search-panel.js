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
  hint,
  html,
  reconcile,
  select,
  tick,
  write,
} from "./dom.js";
import { graphOf, tableOf } from "./details.js";
import { arcText, isSteered } from "./picture.js";
import { arcName } from "./replay.js";
import { Tree } from "./tree.js";
import { counted, titled } from "./words.js";

const [MOST_QUEUED, MOST_LOGGED] = [20, 20];
const ALGORITHMS = [
  "arc-consistency",
  "forward-checking",
  "backtracking",
  "generate-and-test",
  "variable-elimination",
  "clause-learning",
];
const VAR_ORDERS = ["input", "smallest-domain", "degree", "failure-weighted", "random"];
const VALUE_ORDERS = ["ascending", "descending", "halves", "least-constraining", "random"];

export class SearchPanel {
  /** @type {{ run?: Run | null, edition?: number }} */
  #shown = {};
  /** @type {object | null} */
  #detailed = null;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const menu = (/** @type {string[]} */ names) =>
      select(
        names.map((name) => [name, name === "input" ? "As declared" : titled(name)]),
        () => (this.#arrange(), app.search.reset()),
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
    const widen = () => {
      const isWide = document.body.classList.toggle("wide");
      wideners.forEach((it) => (it.ariaPressed = String(isWide)));
    };
    /** @type {HTMLButtonElement[]} */
    const wideners = [0, 1].map(() =>
      button("Widen", widen, { class: "slight", "aria-pressed": false }),
    );
    this.details = html("div", { id: "details", class: "stack", tabindex: 0 });
    this.detailsTitle = html("span");
    const steered = [
      tick("Practice", practice),
      html("h2", {}, "Arc queue ", this.waiting),
      this.queue,
      html("h2", {}, "Search tree ", this.tree.caption, wideners[0]),
      this.tree.element,
    ];
    const others = [html("h2", {}, this.detailsTitle, wideners[1]), this.details];
    steered.forEach((it) => it.classList.add("steered"));
    others.forEach((it) => it.classList.add("unsteered"));
    this.valueField = field("Value order", this.menus.valueOrder);
    const algorithm = field("Algorithm", this.menus.algorithm);
    fill(
      byId("search"),
      fieldGrid(
        algorithm,
        steered[0],
        field("Variable order", this.menus.varOrder),
        this.valueField,
      ),
      ...steered.slice(1),
      ...others,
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
    this.#arrange();
  }

  /** Variable elimination tries no values, and meets no failures. */
  #arrange() {
    const { algorithm, varOrder } = this.menus;
    const isElimination = algorithm.value === "variable-elimination";
    this.valueField.hidden = isElimination;
    varOrder.options[VAR_ORDERS.indexOf("failure-weighted")].disabled = isElimination;
    varOrder.options[VAR_ORDERS.indexOf("smallest-domain")].text = isElimination
      ? "Smallest table"
      : "Smallest domain";
    if (varOrder.selectedOptions[0]?.disabled) varOrder.value = VAR_ORDERS[0];
    this.detailsTitle.textContent = isElimination ? "Tables" : "Implication graph";
  }

  /**
   * The tables of the variable that is being eliminated, or the latest conflict until its backjump.
   * @param {Run} run
   */
  #showDetails({ replay: { steps }, cursor, last, method }) {
    if (this.#detailed === (last ?? method)) return;
    this.#detailed = last ?? method;
    const recent = steps.slice(Math.max(0, cursor - MOST_LOGGED), cursor);
    if (method.algorithm === "variable-elimination") {
      const tables = recent.flatMap(({ table, variable }) =>
        table && variable?.index === last?.variable?.index ? [tableOf(table)] : [],
      );
      fill(this.details, html("div", { class: "tables" }, ...tables));
    } else {
      const graph =
        ["conflict", "learn", "backjump"].includes(last?.kind ?? "") &&
        recent.findLast(({ kind }) => kind === "conflict" || kind === "solution")?.graph;
      fill(
        this.details,
        graph
          ? graphOf(graph, last?.kind !== "conflict")
          : hint("At a conflict, this shows how the decisions led to it."),
      );
    }
    // The newest table is the last, and a conflict is at the foot of its graph, in the middle.
    const { scrollWidth, clientWidth, scrollHeight } = this.details;
    const isGraph = method.algorithm !== "variable-elimination";
    this.details.scrollTo(isGraph ? (scrollWidth - clientWidth) / 2 : 0, scrollHeight);
  }

  show() {
    const { run } = this.app.search;
    if (run !== this.#shown.run || run?.edition !== this.#shown.edition)
      [this.queue, this.log].forEach((list) => fill(list));
    this.#shown = { run, edition: run?.edition };
    write(this.waiting, run ? counted(run.replay.state.queue.size, "arc") : "");
    this.tree.show(run);
    if (!run) return;
    if (isSteered(run.method)) this.#showQueue(run);
    else this.#showDetails(run);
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
