// The panel of local search: the algorithm with its parameters, and the conflicts step by step.

/** @import { LocalMethod, Method, Point } from "./types.js" */
/** @import { App } from "./main.js" */

import { Batch } from "./batch.js";
import { tableOf } from "./details.js";
import { button, byId, field, fieldGrid, fill, html, select } from "./dom.js";
import { plot } from "./plot.js";
import { titled } from "./words.js";

/** @type {{ key: Exclude<keyof LocalMethod, "algorithm">, label: string, min: number, max: number, step?: string }[]} */
const PARAMETERS = [
  { key: "walkProbability", label: "Walk probability", min: 0, max: 1, step: "any" },
  { key: "tabuTenure", label: "Tabu tenure", min: 0, max: 1e6 },
  { key: "temperature", label: "Temperature", min: 0.001, max: 1e6, step: "any" },
  { key: "cooling", label: "Cooling", min: 0, max: 1, step: "any" },
  { key: "population", label: "Population", min: 1, max: 100 },
  { key: "mutation", label: "Mutation probability", min: 0, max: 1, step: "any" },
  { key: "restartInterval", label: "Restart after", min: 0, max: 1e9 },
  { key: "moves", label: "Give up after", min: 1, max: 100_000 },
];
/** A longer run is thinned to about this many points, keeping each stretch's extremes. */
const MOST_POINTS = 600;

export class LocalPanel {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.usual = new Map(app.workspace.server.local.map((method) => [method.algorithm, method]));
    /** What the user has changed, for each algorithm. @type {Map<string, Partial<LocalMethod>>} */
    this.changed = new Map();
    const restart = () => this.seed.reportValidity() && app.local.reset();
    this.algorithm = select(
      [...this.usual.keys()].map((name) => [name, titled(name)]),
      () => (this.#arrange(), restart()),
    );
    this.algorithm.value = "min-conflicts";
    this.seed = html("input", {
      type: "number",
      min: 0,
      max: 1e9,
      value: 0,
      required: true,
      onchange: restart,
    });
    const reseed = button(
      "Another seed",
      () => ((this.seed.valueAsNumber = Math.floor(Math.random() * 10_000)), restart()),
    );
    this.parameters = fieldGrid();
    this.conflicts = html("div", { id: "conflicts" });
    this.population = html("div", { id: "population", class: "stack" });
    const batch = new Batch(
      app.workspace,
      (algorithm) => {
        const changes = PARAMETERS.flatMap(({ key, label }) => {
          const value = this.changed.get(algorithm)?.[key];
          return value === undefined ? [] : [`${label.toLowerCase()} ${value}`];
        });
        return {
          method: this.#methodOf(algorithm),
          name: [titled(algorithm), ...changes].join(", "),
          seed: this.method.seed ?? 0,
        };
      },
      () => [...byId("local").querySelectorAll("input")].every((input) => input.reportValidity()),
    );
    fill(
      byId("local"),
      fieldGrid(
        field("Local algorithm", this.algorithm),
        html("div", { class: "seed" }, field("Seed", this.seed), reseed),
      ),
      this.parameters,
      this.population,
      html("h2", {}, "Conflicts by step"),
      this.conflicts,
      html("h2", {}, "Run-time distributions"),
      ...batch.elements,
    );
    this.#arrange();
  }

  /**
   * @param {string} algorithm
   * @returns {LocalMethod}
   */
  #methodOf(algorithm) {
    return { ...this.changed.get(algorithm), algorithm };
  }

  /** @returns {Method} */
  get method() {
    return {
      ...this.#methodOf(this.algorithm.value),
      seed: this.seed.validity.valid ? this.seed.valueAsNumber : 0,
    };
  }

  set method({ algorithm, seed = 0, ...changed }) {
    if (!this.usual.has(algorithm)) return;
    [this.algorithm.value, this.seed.valueAsNumber] = [algorithm, seed];
    this.changed.set(algorithm, changed);
    this.#arrange();
  }

  #arrange() {
    const algorithm = this.algorithm.value;
    const [usual, changed] = [this.usual.get(algorithm), this.changed.get(algorithm) ?? {}];
    this.changed.set(algorithm, changed);
    const applies = (/** @type {(typeof PARAMETERS)[number]} */ { key }) =>
      usual?.[key] !== undefined ||
      key === "moves" ||
      (key === "restartInterval" && algorithm !== "random-sampling");
    const fields = PARAMETERS.filter(applies).map(({ key, label, ...range }) => {
      const onchange = () => {
        if (!input.reportValidity()) return;
        changed[key] =
          input.value === "" || input.valueAsNumber === usual?.[key]
            ? undefined
            : input.valueAsNumber;
        this.app.local.reset();
      };
      const input = html("input", {
        type: "number",
        ...range,
        value: changed[key] ?? usual?.[key],
        placeholder: "automatic",
        onchange,
      });
      return field(label, input);
    });
    fill(this.parameters, ...fields);
  }

  show() {
    const { run } = this.app.local;
    const steps = run?.replay.steps ?? [];
    const table =
      run?.last?.table ??
      (run?.last?.kind === "solution" ? steps[run.cursor - 2]?.table : undefined);
    fill(this.population, table && tableOf(table));
    const [count, stride] = [
      run?.furthest ?? 0,
      Math.ceil((2 * (run?.furthest || 1)) / MOST_POINTS),
    ];
    /** @type {Point[]} */
    const points = [];
    for (let start = 0; start < count; start += stride) {
      const stretch = steps
        .slice(start, Math.min(start + stride, count))
        .flatMap(({ conflicts }) => conflicts ?? []);
      if (stretch.length > 0)
        points.push([start + 1, Math.max(...stretch)], [start + 1, Math.min(...stretch)]);
    }
    const most = Math.max(2, ...points.map(([, conflicts]) => conflicts));
    const label = `Conflicts by step: ${run?.last?.conflicts ?? "none"} at step ${run?.cursor ?? 0}`;
    const across = { title: "step", least: 0, most: Math.max(10, count) };
    fill(
      this.conflicts,
      plot(
        label,
        across,
        { title: "conflicts", least: 0, most },
        [{ points, style: 0 }],
        run?.cursor || undefined,
      ),
    );
  }
}
