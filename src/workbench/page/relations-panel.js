// The panel of a rank-3 instance: set variables, and watch each relation's truth table reduce.

/** @import { Reduction } from "./types.js" */
/** @import { App } from "./main.js" */
/** @import { Picture } from "./picture.js" */

import { button, buttonRow, byId, fill, group, hint, html, refill } from "./dom.js";
import { report } from "./notice.js";
import { counted } from "./words.js";

/** So many more are drawn at each click. */
const [MORE_CARDS, MORE_SWITCHES] = [200, 1000];
const ALWAYS = 255;

/** @param {Reduction} reduction */
const outcome = ({ relation, steps }) => steps.at(-1)?.relation ?? relation;

export class RelationsPanel {
  /** @type {Picture} */
  picture = { sentence: "" };
  /** @type {(boolean | null)[]} */
  #values = [];
  /** The variable that was set last. @type {number | undefined} */
  #latest;
  #most = { cards: MORE_CARDS, switches: MORE_SWITCHES };

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.switches = group("Variables to set", "chips");
    this.cards = html("div", { id: "cards", class: "stack" });
    const advice = hint("A click sets a variable to 1, then to 0, then frees it.");
    fill(
      byId("relations"),
      buttonRow(
        advice,
        button("Free all", () => this.#reset()),
      ),
      this.switches,
      this.cards,
    );
    app.workspace.on("problem", () => this.#reset());
  }

  get applies() {
    const { view, errors, server } = this.app.workspace;
    return (
      view?.format === "csp" &&
      errors.length === 0 &&
      Math.max(view.rules, view.variables) <= server.limits.reducedRules
    );
  }

  #reset() {
    [this.picture, this.#latest] = [{ sentence: "" }, undefined];
    this.#most = { cards: MORE_CARDS, switches: MORE_SWITCHES };
    if (this.applies) this.#reduce(Array(this.app.workspace.view?.variables).fill(null));
  }

  /**
   * @param {number} variable
   * @param {string} [value] One that was clicked. Without it, the variable goes on to its next state.
   */
  set(variable, value) {
    const old = this.#values[variable];
    const next =
      value === undefined
        ? old === null
          ? true
          : old
            ? false
            : null
        : String(old) === value
          ? null
          : value === "true";
    this.#latest = variable;
    this.#reduce(this.#values.with(variable, next));
  }

  /** @param {(boolean | null)[]} values */
  async #reduce(values) {
    this.#values = values;
    const constraints = (await this.app.workspace.ask("reduce", { values }).catch(report))
      ?.constraints;
    if (!constraints || values !== this.#values || !this.applies) return;
    const lit = new Set(constraints.flatMap((it, rule) => (outcome(it) === 0 ? [rule] : [])));
    const held = constraints.filter((it) => outcome(it) === ALWAYS).length;
    const verdict = lit.size > 0 ? "False" : held === constraints.length ? "True" : "Not yet known";
    const sentence = `${verdict}: of ${counted(constraints.length, "constraint")}, ${held} reduced to R255 (always) and ${lit.size} to R0 (never).`;
    this.picture = { sentence, values, lit, variable: this.#latest, isSolved: verdict === "True" };
    const toggle = (/** @type {boolean | null} */ value, /** @type {number} */ variable) =>
      button(
        `x${variable + 1}${value === null ? "" : ` = ${Number(value)}`}`,
        () => this.set(variable),
        { "aria-pressed": value !== null, "data-key": variable },
      );
    const more = (
      /** @type {"cards" | "switches"} */ what,
      /** @type {number} */ total,
      /** @type {number} */ step,
    ) =>
      total > this.#most[what] &&
      button(
        `Show more (${this.#most[what]} of ${total} shown)`,
        () => ((this.#most[what] += step), this.#reduce(values)),
      );
    refill(
      this.switches,
      ...values.slice(0, this.#most.switches).map(toggle),
      more("switches", values.length, MORE_SWITCHES),
    );
    // In a long file, the constraints that have just changed would be out of sight.
    const rank = (/** @type {number} */ rule) =>
      constraints.length <= 8
        ? 0
        : lit.has(rule)
          ? 0
          : constraints[rule].variables.includes(this.#latest ?? -1)
            ? 1
            : 2;
    const shown = [...constraints.keys()]
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, this.#most.cards);
    fill(
      this.cards,
      ...shown.map((rule) => this.#card(constraints[rule])),
      more("cards", constraints.length, MORE_CARDS),
    );
    this.app.render();
  }

  /** @param {Reduction} reduction */
  #card(reduction) {
    const { relation, variables, steps, formula } = reduction;
    const rows = Array.from({ length: 1 << variables.length }, (_, row) => row);
    const bit = (/** @type {number} */ row, /** @type {number} */ place) =>
      (row >> (variables.length - 1 - place)) & 1;
    const isRuledOut = (/** @type {number} */ row) =>
      variables.some((variable, place) => this.#values[variable] === !bit(row, place));
    const line = (
      /** @type {string} */ title,
      /** @type {(row: number) => number} */ cell,
      /** @type {boolean} */ isStruck,
    ) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, title),
        ...rows.map((row) =>
          html("td", { class: isStruck && isRuledOut(row) ? "out" : null }, String(cell(row))),
        ),
      );
    const results = [
      line(`R${relation}`, (row) => (relation >> row) & 1, true),
      ...steps.map((step) =>
        line(
          `x${step.variable + 1} = ${Number(step.value)} → R${step.relation}`,
          (row) => (step.relation >> row) & 1,
          false,
        ),
      ),
    ];
    const places = variables.map((variable, place) =>
      line(`x${variable + 1}`, (row) => bit(row, place), true),
    );
    const [state, said] =
      outcome(reduction) === 0
        ? ["wrong", "✗ false"]
        : outcome(reduction) === ALWAYS
          ? ["right", "✓ true"]
          : ["", formula];
    const caption = html(
      "caption",
      {},
      `Line ${reduction.line}: `,
      html("strong", { class: state }, said),
    );
    return html(
      "table",
      { class: "relation" },
      caption,
      html("thead", {}, ...places),
      html("tbody", {}, ...results),
    );
  }
}
