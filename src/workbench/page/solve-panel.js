// The panel that solves or counts at full speed.

/** @import { Answer, Culprit } from "./types.js" */
/** @import { Child } from "./dom.js" */
/** @import { App } from "./main.js" */
/** @import { Picture } from "./picture.js" */

import { Refused, call } from "./api.js";
import { button, buttonRow, byId, field, fieldGrid, fill, hint, html, tick } from "./dom.js";
import { capitalised, counted, duration } from "./words.js";

const WAITING = "Solve at full speed to see a solution, or the constraints that collide.";

/** @param {Answer} answer */
function verdict({ status, goals, conflict, reason, shortfall, complete, totals }) {
  const values = goals.map(({ value }) => value).join(", then ");
  const value = values && `, of value ${values}`;
  if (status === "OPTIMUM FOUND") return `Found a best solution${value}, and verified it.`;
  if (status === "UNKNOWN")
    return "Stopped without an answer, which does not show that there is no solution.";
  if (status === "SATISFIABLE") {
    const place = goals.findIndex(({ isProved }) => !isProved);
    const [bound, which] = [goals[place]?.bound, goals.length > 1 ? ` in goal ${place + 1}` : ""];
    const open =
      values &&
      ` Stopped before proving it the best${bound ? `; none beats ${bound}${which}` : ""}.`;
    return `Found a solution${value}, and verified it.${open}`;
  }
  if (!conflict?.length) return `There is no solution${reason ? `: ${reason}` : ""}.`;
  const blame =
    totals.conflict === 1
      ? "1 constraint can never hold"
      : `${counted(totals.conflict, "constraint")} cannot hold together`;
  const numbers = shortfall ? ` In all, ${shortfall.sentence}.` : "";
  return `There is no solution: ${blame}.${numbers}${complete ? "" : " Stopped before each was shown to be needed."}`;
}

export class SolvePanel {
  /** @type {Picture} */
  picture = { sentence: WAITING };
  /** @type {string | null} */
  #job = null;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const { workspace } = app;
    this.seconds = html("input", {
      type: "number",
      min: 1,
      max: workspace.server.limits.seconds,
      value: 60,
      required: true,
    });
    this.max = html("input");
    this.maxField = tick("Satisfy the greatest weight", this.max);
    this.solve = button("Solve at full speed", () => this.#start("solve"), { class: "primary" });
    this.count = button("Count solutions", () => this.#start("count"));
    this.halt = button("Stop", () => this.stop(), { hidden: true });
    this.result = html("div", { id: "answer", class: "stack" });
    const settings = fieldGrid(field("Time limit in seconds", this.seconds), this.maxField);
    fill(byId("solve"), buttonRow(this.solve, this.count, this.halt), settings, this.result);
    workspace.on("problem", () => {
      this.stop();
      this.maxField.hidden = !["csp", "cnf"].includes(workspace.view?.format ?? "");
      this.#finish({ sentence: WAITING });
    });
  }

  stop() {
    if (this.#job) call("stop", { job: this.#job });
  }

  /**
   * @param {string | null} job
   * @param {Picture} picture
   * @param {Child[]} children
   */
  #show(job, picture, children) {
    [this.#job, this.picture] = [job, picture];
    const hadFocus = [this.solve, this.count, this.halt].some(
      (it) => it === document.activeElement,
    );
    this.solve.disabled = this.count.disabled = this.app.workspace.errors.length > 0;
    this.solve.hidden = this.count.hidden = job !== null;
    this.halt.hidden = job === null;
    if (hadFocus) (job ? this.halt : this.solve).focus();
    fill(this.result, ...children);
    this.app.render();
  }

  /**
   * @param {Picture} picture
   * @param {Child[]} children
   */
  #finish(picture, ...children) {
    this.#show(null, picture, children);
  }

  /** @param {"solve" | "count"} goal */
  async #start(goal) {
    if (!this.seconds.reportValidity()) return;
    const { workspace } = this.app;
    const [job, seconds] = [crypto.randomUUID(), this.seconds.valueAsNumber];
    this.#show(job, { sentence: goal === "solve" ? "Solving…" : "Counting…" }, [
      html("progress", { "aria-label": "Searching" }),
    ]);
    try {
      if (goal === "solve") {
        const answer = await workspace.ask("solve", {
          job,
          seconds,
          max: this.max.checked && !this.maxField.hidden,
        });
        if (job === this.#job) this.#answer(answer);
        return;
      }
      const { count, complete, seconds: spent } = await workspace.ask("count", { job, seconds });
      const total = counted(BigInt(count), "solution");
      const sentence = complete
        ? `The problem has ${total}.`
        : `Stopped after counting at least ${total}.`;
      if (job === this.#job)
        this.#finish({ sentence }, html("p", {}, `${sentence} That took ${duration(spent)}.`));
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (job === this.#job) this.#finish({ sentence: error.message });
    }
  }

  /** @param {Answer} answer */
  #answer(answer) {
    const { status, values, conflict, broken, totals, text, isWhole, seconds } = answer;
    const item = (/** @type {Culprit} */ { name, line }) =>
      html(
        "li",
        {},
        button(`line ${line}`, () => this.app.showLine(line), { class: "slight" }),
        name,
      );
    const list = (/** @type {string} */ title, /** @type {keyof Answer["totals"]} */ name) => {
      const culprits = answer[name] ?? [];
      const rest = totals[name] - culprits.length;
      return (
        culprits.length > 0 &&
        html(
          "section",
          {},
          html("h2", {}, title),
          html("ul", { class: "culprits", "aria-label": title }, ...culprits.map(item)),
          rest > 0 && html("p", {}, `… and ${counted(rest, "other")}.`),
        )
      );
    };
    const lit = new Set(
      this.app.workspace.network ? (conflict ?? broken).map(({ rule }) => rule) : [],
    );
    this.#finish(
      { sentence: verdict(answer), values, lit, isSolved: values !== null },
      html(
        "p",
        {},
        html("strong", {}, capitalised(status.toLowerCase())),
        ` after ${duration(seconds)}`,
      ),
      text !== null && html("pre", { tabindex: 0, "aria-label": "Solution" }, text),
      !isWhole &&
        text !== null &&
        hint("The solution is cut short here. `arcwise solve` prints all of it."),
      list("These cannot hold together", "conflict"),
      list("Without these there is a solution", "repair"),
      list("Broken in this solution", "broken"),
    );
  }
}
