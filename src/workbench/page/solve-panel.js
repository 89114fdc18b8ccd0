// The panel that solves or counts at full speed. An answer stays until the next, and is stale after an edit.

/** @import { Answer } from "./types.js" */
/** @import { Child } from "./dom.js" */
/** @import { App } from "./main.js" */
/** @import { Picture } from "./picture.js" */
import { answerParts, verdict } from "./answer.js";
import { Refused, call } from "./api.js";
import { button, buttonRow, byId, field, fieldGrid, fill, html, tick } from "./dom.js";
import { ReportView } from "./report.js";
import { newId } from "./storage.js";
import { keptAnswer, noteAnswer } from "./tab-state.js";
import { counted, duration } from "./words.js";

const WAITING = "Solve at full speed to see a solution, or the constraints that collide.";
const STALE = "This answer is stale: the model or its data has changed since. Solve again.";
const POLL_MS = 300;
/** A network of more variables is no way to read a solution. */
const MOST_READ = 30;

export class SolvePanel {
  /** @type {Picture} */
  picture = { sentence: WAITING };
  /** Whether the report takes the network's place. */
  showsReport = false;
  isStale = false;
  /** With the digest of the draft that it answers. @type {{ answer: Answer, digest: string } | null} */
  #kept = null;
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
    this.report = new ReportView(byId("report"));
    this.course = new ReportView(html("div", { id: "course" }));
    const settings = fieldGrid(field("Time limit in seconds", this.seconds), this.maxField);
    fill(
      byId("solve"),
      buttonRow(this.solve, this.count, this.halt),
      settings,
      this.course.element,
      this.result,
    );
    byId("stage-switch").addEventListener(
      "click",
      () => ((this.showsReport = !this.showsReport), app.render()),
    );
    workspace.on(
      "work",
      () => ((this.#kept = keptAnswer(workspace.work)), (this.showsReport = false)),
    );
    workspace.on("problem", () => {
      this.stop();
      this.maxField.hidden = !["csp", "cnf"].includes(workspace.view?.format ?? "");
      this.#showKept();
    });
  }

  leave() {
    noteAnswer(this.app.workspace.work, this.#kept);
  }

  get hasReport() {
    return Boolean(this.#kept?.answer.report);
  }

  stop() {
    if (this.#job) call("stop", { job: this.#job });
  }

  /**
   * @param {string | null} job
   * @param {Picture} picture
   * @param {Child[]} children
   */
  #show(job, picture, ...children) {
    [this.#job, this.picture] = [job, picture];
    this.solve.disabled = this.count.disabled = this.app.workspace.errors.length > 0;
    this.solve.hidden = this.count.hidden = job !== null;
    this.halt.hidden = job === null;
    this.course.element.hidden = true;
    fill(this.result, ...children);
    this.app.render();
  }

  #showKept() {
    this.isStale = this.#kept !== null && this.#kept.digest !== this.app.workspace.digest;
    if (!this.#kept) return this.#show(null, { sentence: WAITING });
    const [{ answer }, { network, draft }] = [this.#kept, this.app.workspace];
    const { values, conflict, broken, report } = answer;
    const parts = answerParts(answer, draft.name.replace(/\.[^.]*$/, ""), (line) =>
      this.app.showLine(line),
    );
    this.report.show(report?.html ?? "");
    if (this.isStale)
      return this.#show(null, { sentence: STALE }, html("p", { class: "banner" }, STALE), ...parts);
    this.showsReport = Boolean(
      report &&
      (report.isShown || !network || (network.variables.length > MOST_READ && !network.board)),
    );
    const lit = new Set(network ? (conflict ?? broken).map(({ rule }) => rule) : []);
    this.#show(
      null,
      { sentence: verdict(answer), values, lit, isSolved: values !== null },
      ...parts,
    );
  }

  /** @param {string} job */
  async #follow(job) {
    for (;;) {
      await new Promise((resume) => setTimeout(resume, POLL_MS));
      const { sentence, html } = job === this.#job ? await call("progress", { job }) : {};
      if (job !== this.#job) return;
      if (sentence) this.picture = { sentence: `Solving: ${sentence}` };
      this.course.show(html ?? "");
      this.course.element.hidden = !html;
      this.app.render();
    }
  }

  /** @param {"solve" | "count"} goal */
  async #start(goal) {
    if (!this.seconds.reportValidity()) return;
    const { workspace } = this.app;
    // A new problem stops the search on the last, so one that is on its way comes first.
    await workspace.latestReading;
    const [job, seconds, { digest, draft }] = [newId(), this.seconds.valueAsNumber, workspace];
    this.#show(
      job,
      { sentence: goal === "solve" ? "Solving…" : "Counting…" },
      html("progress", { "aria-label": "Searching" }),
    );
    try {
      if (goal === "solve") {
        this.#follow(job);
        const max = this.max.checked && !this.maxField.hidden;
        const answer = await workspace.ask("solve", { job, seconds, max, report: draft.name });
        if (job !== this.#job) return;
        this.#kept = { answer, digest };
        return this.#showKept();
      }
      const { count, complete, seconds: spent } = await workspace.ask("count", { job, seconds });
      const total = counted(BigInt(count), "solution");
      const sentence = complete
        ? `The problem has ${total}.`
        : `Stopped after counting at least ${total}.`;
      if (job === this.#job)
        this.#show(null, { sentence }, html("p", {}, `${sentence} That took ${duration(spent)}.`));
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (job === this.#job) this.#show(null, { sentence: error.message });
    }
  }
}
