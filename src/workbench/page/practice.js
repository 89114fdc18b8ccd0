// Practice: the student says which values an arc will remove, before the step is taken.

/** @import { Step } from "./types.js" */
/** @import { Player } from "./player.js" */

import { valueChips } from "./chips.js";
import { button, byId, fill, html } from "./dom.js";
import { listed } from "./domain.js";
import { arcText, isSteered } from "./picture.js";
import { arcOf } from "./replay.js";

const MOST_ASKED = 60;

/**
 * @param {string[]} removed
 * @param {Set<string>} guess
 */
function mistakes(removed, guess) {
  const [missed, kept] = [
    removed.filter((value) => !guess.has(value)),
    [...guess].filter((value) => !removed.includes(value)),
  ];
  return [
    missed.length > 0 &&
      `${missed.join(", ")} ${missed.length === 1 ? "has" : "have"} no support, and must go`,
    kept.length > 0 &&
      `${kept.join(", ")} ${kept.length === 1 ? "has support, and stays" : "have support, and stay"}`,
  ].filter(Boolean);
}

export class Practice {
  #score = { right: 0, asked: 0 };
  /** The step that the question or the verdict on show is about. @type {Step | undefined} */
  #subject;
  /** The values chosen for the question on show. @type {Set<string>} */
  #guess = new Set();

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.element = byId("practice");
  }

  /** @param {boolean} isActive */
  setActive(isActive) {
    this.player.isPractising = isActive;
    this.restart();
    this.player.stop();
  }

  restart() {
    [this.#score, this.#subject, this.#guess] = [{ right: 0, asked: 0 }, undefined, new Set()];
  }

  /** Once a value is chosen, Step checks the answer, and this says that it did. */
  takesStep() {
    const check = this.element.hidden ? null : this.element.querySelector("#check");
    if (!(check instanceof HTMLElement) || this.#guess.size === 0) return false;
    check.click();
    return true;
  }

  /** @param {boolean} isInView */
  show(isInView) {
    const { run, phase, isPractising } = this.player;
    this.element.hidden = !(isPractising && isInView && run && isSteered(run.method));
    if (this.element.hidden || !run) return;
    const isAsking = phase === "picked";
    const hasVerdict = this.element.querySelector(".verdict") !== null;
    if (
      this.#subject &&
      this.#subject === (isAsking ? run.next : run.last) &&
      isAsking !== hasVerdict
    )
      return;
    this.#subject = isAsking ? run.next : undefined;
    const arc = isAsking ? arcOf(run.next) : null;
    const values = arc && listed(run.replay.state.domains[arc.variable], MOST_ASKED);
    // An arc that only prunes bounds leaves values without support, which a right answer would name.
    if (!arc || !values || !run.next?.exact) {
      const hint = arc
        ? `This ${values ? "arc is revised on its bounds only, so it is not asked" : "domain is too large to ask"} about: press Step.`
        : "Press Step or click an arc, and predict what it removes.";
      return fill(this.element, html("span", { class: "hint" }, hint));
    }
    const [guess, step] = [(this.#guess = new Set()), run.next];
    const question = `Which values does ${arcText(run.network, arc)} remove? Choose them, or none.`;
    const check = html("button", { id: "check", type: "button", class: "primary" }, "Check");
    check.addEventListener("click", () => this.#judge(step, guess), { once: true });
    fill(
      this.element,
      html("span", {}, question),
      valueChips("Values that the arc removes", values, guess),
      check,
    );
  }

  /**
   * @param {Step} step
   * @param {Set<string>} guess
   */
  async #judge(step, guess) {
    const faults = mistakes((step.removed ?? []).map(String), guess);
    await this.player.step();
    this.#score.asked += 1;
    this.#score.right += Number(faults.length === 0);
    this.#subject = step;
    const verdict = html("strong", {
      class: `verdict ${faults.length > 0 ? "wrong" : "right"}`,
      role: "status",
    });
    const next = button(
      "Next",
      () => this.player.step().then(() => this.element.querySelector("button")?.focus()),
      { class: "primary" },
    );
    fill(
      this.element,
      verdict,
      html("span", { class: "hint" }, `${this.#score.right} of ${this.#score.asked} right`),
      next,
    );
    verdict.textContent = faults.length > 0 ? `✗ Not quite: ${faults.join("; ")}.` : "✓ Right.";
    next.focus();
  }
}
