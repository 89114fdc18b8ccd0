// The buttons, the timeline and the speed, which drive whichever search is being watched.

/** @import { App } from "./main.js" */

import { byId, update, write } from "./dom.js";
import { isSteered } from "./picture.js";

export class Transport {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const actions = {
      reset: () => this.player.reset(),
      back: () => this.player.back(),
      fine: () => app.practice.takesStep() || this.player.fineStep(),
      step: () => app.practice.takesStep() || this.player.step(),
      settle: () => this.player.play(["consistent", "dead-end"]),
      play: () => this.player.play(["solution"]),
      abandon: () => this.player.choose({ kind: "abandon" }),
      stop: () => this.player.stop(),
    };
    for (const [id, action] of Object.entries(actions)) {
      byId(id).addEventListener("click", () => byId(id).ariaDisabled !== "true" && action());
    }
    this.timeline = byId("timeline", HTMLInputElement);
    this.timeline.addEventListener("input", () => this.player.seek(this.timeline.valueAsNumber));
    this.speed = byId("speed", HTMLInputElement);
    this.speed.addEventListener("input", () => this.#setSpeed());
    this.#setSpeed();
  }

  get player() {
    return this.app.tabs.mode === "local" ? this.app.local : this.app.search;
  }

  #setSpeed() {
    [this.app.search, this.app.local].forEach((player) =>
      player.setSpeed(this.speed.valueAsNumber),
    );
    this.speed.ariaValueText = this.speed.title = this.player.speed.name;
  }

  show() {
    const { run, phase, isPlaying } = this.player;
    const [cursor, furthest] = [run?.cursor ?? 0, run?.furthest ?? 0];
    const canGoOn = run !== null && !run.isOver && run.network.variables.length > 0;
    const isSettled = ["consistent", "dead-end", "solution"].includes(run?.last?.kind ?? "");
    const enabled = {
      reset: furthest > 0 || phase !== "whole",
      back: cursor > 0 || phase !== "whole",
      fine: canGoOn,
      step: canGoOn,
      settle: canGoOn && !isSettled,
      play: canGoOn,
      // A dead end that is still to be announced must be stepped through first.
      abandon:
        canGoOn &&
        (run.replay.state.splits !== null || run.next?.kind === "solution") &&
        run.last?.domain?.length !== 0,
      stop: isPlaying,
    };
    // A button that is truly disabled would drop the keyboard's focus.
    for (const [id, isEnabled] of Object.entries(enabled))
      update(byId(id), "aria-disabled", String(!isEnabled));
    const isLocal = this.player === this.app.local;
    update(
      document.body,
      "data-steered",
      String(!isLocal && isSteered(this.app.searchPanel.method)),
    );
    write(
      byId("play"),
      isLocal ? "Run" : run?.replay.state.solutions ? "Next solution" : "Auto solve",
    );
    const position = `Step ${cursor.toLocaleString("en")} of ${furthest.toLocaleString("en")}`;
    Object.assign(this.timeline, {
      max: furthest,
      value: cursor,
      ariaValueText: position,
      disabled: furthest === 0,
    });
    write(byId("position"), position);
    // A screen reader could not keep up with every step of a run.
    update(byId("sentence"), "aria-busy", String(isPlaying));
  }
}
