// Run-time distributions: many runs of each algorithm of local search, and how soon they succeed.

/** @import { LocalMethod, Point, Routes } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

import { button, buttonRow, field, fieldGrid, fill, group, html, select, tick } from "./dom.js";
import { notify, report } from "./notice.js";
import { plot, swatch } from "./plot.js";
import { titled } from "./words.js";

/** @typedef {{ name: string, style: number, runs: Routes["batch"][1]["runs"] }} Series */

const USUAL = ["random-walk", "greedy-descent", "min-conflicts"];

export class Batch {
  /** They add up until they are cleared, so that two settings of one algorithm can be compared. @type {Series[]} */
  #series = [];
  /** A curve keeps its look from run to run. @type {Map<string, number>} */
  #styles = new Map();
  /** @type {object | null} */
  #running = null;

  /**
   * @param {Workspace} workspace
   * @param {(algorithm: string) => { method: LocalMethod, name: string, seed: number }} settingsOf
   * @param {() => boolean} isValid Points out any field of the panel that is not.
   */
  constructor(workspace, settingsOf, isValid) {
    this.isValid = isValid;
    this.workspace = workspace;
    this.settingsOf = settingsOf;
    this.boxes = workspace.server.local.map(({ algorithm }) =>
      html("input", { value: algorithm, checked: USUAL.includes(algorithm) }),
    );
    this.runs = html("input", { type: "number", min: 1, max: 10_000, value: 100, required: true });
    this.measure = select(
      [
        ["moves", "Moves"],
        ["seconds", "Milliseconds"],
      ],
      () => this.#show(),
    );
    this.start = button("Run batch", () => (this.#running ? this.#stop() : this.#run()), {
      class: "primary",
    });
    this.results = html("div", { id: "distribution" });
    this.elements = [
      group(
        "Algorithms to compare",
        "fields algorithms",
        ...this.boxes.map((box) => tick(titled(box.value), box)),
      ),
      fieldGrid(field("Runs of each", this.runs), field("Measure", this.measure)),
      buttonRow(
        this.start,
        button("Clear", () => this.#clear()),
      ),
      this.results,
    ];
    workspace.on("problem", () => this.#clear());
  }

  #stop() {
    this.#running = null;
    this.#show();
  }

  #clear() {
    this.#series = [];
    this.#stop();
  }

  async #run() {
    if (!this.isValid()) return;
    if (!this.boxes.some((box) => box.checked)) return notify("Tick the algorithms to compare.");
    const [running, wanted] = [(this.#running = {}), this.runs.valueAsNumber];
    const jobs = this.boxes
      .filter((box) => box.checked)
      .map((box) => {
        const { method, name, seed } = this.settingsOf(box.value);
        /** @type {Series} */
        const series = { name, style: this.#styles.get(name) ?? this.#styles.size, runs: [] };
        this.#styles.set(name, series.style);
        this.#series = [...this.#series.filter((other) => other.name !== name), series].sort(
          (a, b) => a.style - b.style,
        );
        return { method, seed, runs: series.runs };
      });
    this.#show();
    this.results.scrollIntoView({ block: "nearest" });
    // The algorithms take turns, so that a batch that is stopped still compares them.
    for (let job; this.#running === running && (job = jobs.shift());) {
      const { method, seed, runs } = job;
      const reply = await this.workspace
        .ask("batch", { method, seed: seed + runs.length, runs: wanted - runs.length })
        .catch(report);
      if (!reply) break;
      if (runs.push(...reply.runs) < wanted) jobs.push(job);
      this.#show();
    }
    if (this.#running === running) this.#stop();
  }

  #show() {
    this.start.textContent = this.#running ? "Stop batch" : "Run batch";
    if (this.#series.length === 0) return fill(this.results);
    const isTimed = this.measure.value === "seconds";
    const cost = (/** @type {Series["runs"][number]} */ run) =>
      isTimed ? 1000 * run.seconds : run.moves;
    const least = isTimed ? 0.001 : 1;
    const most = this.#series.reduce(
      (all, { runs }) => runs.reduce((one, run) => Math.max(one, cost(run)), all),
      10 * least,
    );
    const solved = this.#series.map(({ runs }) =>
      runs
        .filter(({ isSolved }) => isSolved)
        .map(cost)
        .sort((a, b) => a - b),
    );
    const curves = solved.map((costs, place) => {
      const share = (/** @type {number} */ count) =>
        (100 * count) / (this.#series[place].runs.length || 1);
      return /** @type {Point[]} */ ([
        [least, 0],
        ...costs.map((at, before) => [at, share(before + 1)]),
        [most, share(costs.length)],
      ]);
    });
    const rows = this.#series.map(({ name, style, runs }, place) => {
      // Runs that failed count as the longest.
      const median = solved[place][(runs.length - 1) >> 1]?.toLocaleString("en", {
        maximumSignificantDigits: isTimed ? 2 : 6,
      });
      const cells = [`${solved[place].length} of ${runs.length}`, median ?? "–"].map((text) =>
        html("td", {}, text),
      );
      return html("tr", {}, html("th", { scope: "row" }, swatch(style), name), ...cells);
    });
    const head = html(
      "tr",
      {},
      ...["Algorithm", "Solved", "Median"].map((text) => html("th", { scope: "col" }, text)),
    );
    const across = { title: isTimed ? "milliseconds" : "moves", least, most, isLogarithmic: true };
    fill(
      this.results,
      plot(
        "Run-time distributions",
        across,
        { title: "% of runs solved", least: 0, most: 100 },
        curves.map((points, place) => ({ points, style: this.#series[place].style })),
      ),
      html("table", { class: "results" }, html("thead", {}, head), html("tbody", {}, ...rows)),
    );
  }
}
