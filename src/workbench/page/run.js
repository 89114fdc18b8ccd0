// One search of one problem by one method. The server's steps follow from the method and the user's
// actions alone, so they can be fetched ahead, and fetched again after a restart.

/** @import { Action, Choice, Method, Network } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

import { Replay, arcOf } from "./replay.js";

/** Steps that are fetched before they are wanted. */
const AHEAD = 40;

export class Run {
  /** @type {Action[]} */
  actions = [];
  /** How far the user has been, which is the length of the timeline. */
  furthest = 0;
  /** Counts the times that the steps were cut back, for whatever is derived from them. */
  edition = 0;
  isLast = false;
  /** Whether the server has sent the initial queue. */
  isReady = false;
  /** @type {Promise<void> | null} */
  #fetching = null;

  /**
   * @param {Workspace} workspace
   * @param {Network} network
   * @param {Method} method
   */
  constructor(workspace, network, method) {
    this.workspace = workspace;
    this.network = network;
    this.method = method;
    this.replay = new Replay(network, []);
  }

  get cursor() {
    return this.replay.cursor;
  }

  /** @returns {import("./types.js").Step | undefined} */
  get last() {
    return this.replay.steps[this.cursor - 1];
  }

  /** @returns {import("./types.js").Step | undefined} */
  get next() {
    return this.replay.steps[this.cursor];
  }

  get isOver() {
    return this.isLast && this.cursor === this.replay.steps.length;
  }

  #fetch() {
    const { method, actions, edition } = this;
    const from = this.replay.steps.length;
    const count = Math.min(Math.max(2 * AHEAD, from), 2000);
    this.#fetching ??= this.workspace
      .ask("steps", { method, actions, from, count })
      .then(({ steps, isLast, queue }) => {
        if (edition !== this.edition) return;
        if (!this.isReady) this.replay = new Replay(this.network, queue ?? []);
        this.isReady = true;
        this.replay.steps.push(...steps);
        this.isLast = isLast;
      })
      .finally(() => (this.#fetching = null));
    return this.#fetching;
  }

  /**
   * Waits until this many steps are known, or all that there are.
   * @param {number} count
   */
  async load(count) {
    while (!this.isLast && this.replay.steps.length < count) await this.#fetch();
    // An error in fetching ahead is reported later, if those steps are needed.
    if (!this.isLast && this.replay.steps.length < count + AHEAD) this.#fetch().catch(() => {});
  }

  /** @param {number} cursor */
  seek(cursor) {
    this.replay.seek(Math.max(0, Math.min(cursor, this.replay.steps.length)));
    this.furthest = Math.max(this.furthest, this.cursor);
  }

  /**
   * Where a choice leads if the search takes it anyway, so that the later steps can stay. Backtracking
   * from a solution first announces it.
   * @param {Choice} choice
   */
  whereTo(choice) {
    const { next, last, cursor, replay } = this;
    if (choice.kind === "select") {
      const arc = arcOf(next);
      return arc?.rule === choice.rule && arc.variable === choice.variable ? cursor + 1 : null;
    }
    if (choice.kind !== "abandon") return null;
    if (next?.kind === "solution" || next?.kind === "backtrack") return cursor + 1;
    const seen = replay.steps.slice(cursor, this.furthest);
    const place = seen.findIndex(
      ({ kind, depth }) => kind === "backtrack" && depth <= (last?.depth ?? 0),
    );
    return place < 0 ? null : cursor + place + 1;
  }

  /**
   * Makes the user's choice the next step, in place of all that had followed.
   * @param {Choice} choice
   */
  async choose(choice) {
    const at = this.cursor;
    const actions = [...this.actions.filter((action) => action.at < at), { ...choice, at }];
    const { steps, isLast } = await this.workspace.ask("steps", {
      method: this.method,
      actions,
      from: at,
      count: AHEAD,
    });
    this.replay.truncate(at);
    this.replay.steps.push(...steps);
    Object.assign(this, { actions, isLast, furthest: at, edition: this.edition + 1 });
  }
}
