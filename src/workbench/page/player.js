// Moves through a run: by parts of a step, by steps, or by itself at some speed.

/** @import { Position } from "./tab-state.js" */
/** @import { Choice, Method, Step } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

import { report } from "./notice.js";
import { Run } from "./run.js";

/** For each speed, the pause between two frames and the steps in one. */
const SPEEDS = [
  { name: "very slow", pause: 2000, stride: 1 },
  { name: "slow", pause: 900, stride: 1 },
  { name: "medium", pause: 350, stride: 1 },
  { name: "fast", pause: 60, stride: 1 },
  { name: "very fast", pause: 16, stride: 5 },
  { name: "fastest", pause: 0, stride: 500 },
];

/** @typedef {"whole" | "picked" | "tested"} Phase How far a fine step has gone into the next revision. */

export class Player {
  /** @type {Run | null} */
  run = null;
  /** @type {Phase} */
  phase = "whole";
  /** In Practice mode, a revision waits for a prediction once its arc is picked. */
  isPractising = false;
  speed = SPEEDS[2];
  /** Stands for the present spell of playing, which ends when it is replaced. @type {object | null} */
  #playing = null;
  /** @type {Promise<unknown>} */
  #turns = Promise.resolve();

  /**
   * @param {Workspace} workspace
   * @param {() => Method} method
   * @param {() => void} onChange
   */
  constructor(workspace, method, onChange) {
    this.workspace = workspace;
    this.method = method;
    this.onChange = onChange;
  }

  get isPlaying() {
    return this.#playing !== null;
  }

  /** @returns {Position} */
  get position() {
    const { actions = [], cursor = 0, furthest = 0 } = this.run ?? {};
    return { actions, cursor, furthest };
  }

  /** @param {number} level */
  setSpeed(level) {
    this.speed = SPEEDS[level];
  }

  /**
   * Starts afresh, or at a place that an earlier run had reached.
   * @param {Position} [place]
   */
  reset({ actions, cursor, furthest = cursor } = { actions: [], cursor: 0 }) {
    const { network } = this.workspace;
    this.run =
      network && Object.assign(new Run(this.workspace, network, this.method()), { actions });
    [this.phase, this.#playing, this.#turns] = ["whole", null, Promise.resolve()];
    this.onChange();
    // Go there even if the step after it is past the server's limit.
    return this.#turn((run) =>
      run.load(furthest + 1).finally(() => [furthest, cursor].forEach((it) => run.seek(it))),
    );
  }

  /**
   * Clicks take turns, so that none is lost while an earlier one waits for the server.
   * @param {(run: Run) => unknown} work
   * @param {object | null} playing
   */
  #turn(work, playing = null) {
    const { run } = this;
    this.#playing = playing;
    const take = async () => {
      if (!run || run !== this.run) return;
      try {
        await work(run);
      } catch (error) {
        if (run === this.run) report(error);
      }
      if (this.#playing === playing) this.#playing = null;
      this.onChange();
    };
    return (this.#turns = this.#turns.then(take, take));
  }

  stop() {
    this.#playing = null;
    this.onChange();
  }

  /** @param {Run} run */
  #advance(run) {
    run.seek(run.cursor + 1);
    this.phase = "whole";
  }

  /** @param {Run} run */
  async #step(run) {
    await run.load(run.cursor + 1);
    if (this.isPractising && this.phase === "whole" && run.next?.kind === "revise")
      this.phase = "picked";
    else this.#advance(run);
  }

  step() {
    return this.#turn((run) => this.#step(run));
  }

  fineStep() {
    return this.#turn(async (run) => {
      await run.load(run.cursor + 1);
      if (run.next?.kind === "revise" && this.phase === "whole") this.phase = "picked";
      else if (run.next?.removed?.length && this.phase === "picked") this.phase = "tested";
      else this.#advance(run);
    });
  }

  back() {
    return this.#turn((run) => {
      if (this.phase === "whole") run.seek(run.cursor - 1);
      this.phase = "whole";
    });
  }

  /** @param {number} cursor */
  seek(cursor) {
    return this.#turn((run) => {
      run.seek(cursor);
      this.phase = "whole";
    });
  }

  /** @param {Choice} choice */
  choose(choice) {
    return this.#turn(async (run) => {
      await run.load(run.cursor + 1).catch(() => {});
      const known = run.whereTo(choice);
      if (known === null) await run.choose(choice);
      else run.seek(known - 1);
      this.phase = "whole";
      await this.#step(run);
    });
  }

  /**
   * Plays until a step of one of these kinds has been taken.
   * @param {Step["kind"][]} goals
   */
  play(goals) {
    const playing = {};
    const frames = async (/** @type {Run} */ run) => {
      const hasArrived = () =>
        run.isOver || (run.last !== undefined && goals.includes(run.last.kind));
      while (this.#playing === playing) {
        const { pause, stride } = this.speed;
        await run.load(run.cursor + 1);
        if (this.#playing !== playing) return;
        // At a slow speed, show the arc as inconsistent before its values are removed.
        if (
          pause > 300 &&
          this.phase !== "tested" &&
          run.next?.kind === "revise" &&
          run.next.removed?.length
        ) {
          this.phase = "tested";
        } else {
          for (let left = stride; left > 0 && (run.next || left === stride); left--) {
            this.#advance(run);
            if (hasArrived()) return;
          }
        }
        this.onChange();
        await this.#pause(pause, playing);
      }
    };
    return this.#turn(frames, playing);
  }

  /**
   * @param {number} length
   * @param {object} playing
   */
  async #pause(length, playing) {
    const [end, speed] = [performance.now() + length, this.speed];
    do await new Promise((resume) => setTimeout(resume, Math.min(length, 20)));
    while (performance.now() < end && this.#playing === playing && this.speed === speed);
  }
}
