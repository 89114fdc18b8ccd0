// What the network and the boards show at one moment, and the sentence that goes with it.

/** @import { Domain, Network, Value } from "./types.js" */
/** @import { Player } from "./player.js" */

import { itemText, summary } from "./domain.js";
import { arcNumber, arcOf } from "./replay.js";
import { counted } from "./words.js";

/**
 * @typedef {object} Picture
 * @property {string} sentence
 * @property {Domain[]} [domains] What is left of each; all of it by default.
 * @property {(Value | null)[] | null} [values] The value that each variable has been given.
 * @property {Set<number>} [queue]
 * @property {boolean} [isSettled] Whether an arc that is not waiting is known to be consistent.
 * @property {{ number: number, state: "waiting" | "inconsistent" | "consistent" }} [arc] The current arc.
 * @property {number} [variable] The current variable.
 * @property {Set<string>} [lost] The values that it is losing.
 * @property {Set<number>} [lit] Rules that are broken, or that collide.
 * @property {boolean} [isSolved]
 */

/**
 * `⟨A, A < B⟩`
 * @param {Network} network
 * @param {import("./types.js").ArcName} arc
 */
export function arcText(network, { rule, variable }) {
  return `⟨${network.variables[variable].name}, ${network.rules[rule].name}⟩`;
}

/**
 * Whether it has a queue of arcs and a tree of splits, which the user can choose from.
 * @param {import("./types.js").Method} method
 */
export function isSteered({ algorithm }) {
  return !["variable-elimination", "clause-learning"].includes(algorithm);
}

/**
 * @param {Player} player Of a tree search.
 * @returns {Picture}
 */
export function searchPicture({ run, phase }) {
  if (!run?.isReady) return { sentence: "" };
  const { network, replay, last, next } = run;
  const { domains, queue } = replay.state;
  const base = { domains, queue, isSettled: run.method.algorithm === "arc-consistency" };
  const coming = phase === "whole" ? null : arcOf(next);
  if (coming && next) {
    const [number, name, variable] = [
      arcNumber(network, coming),
      arcText(network, coming),
      coming.variable,
    ];
    if (phase === "picked") {
      return {
        ...base,
        variable,
        arc: { number, state: "waiting" },
        sentence: `Take the arc ${name} from the queue`,
      };
    }
    const removed = next.removed ?? [];
    const sentence = `${name} is inconsistent: nothing supports ${summary(network.variables[variable], removed)}`;
    return {
      ...base,
      variable,
      arc: { number, state: "inconsistent" },
      lost: new Set(removed.map(itemText)),
      sentence,
    };
  }
  if (!last) {
    if (!isSteered(run.method)) return { ...base, sentence: "Press Step to follow the algorithm." };
    const hint = "Press Step, click an arc to revise it, or click a variable to split its domain.";
    return {
      ...base,
      sentence:
        network.variables.length > 0 ? `${counted(queue.size, "arc")} waiting. ${hint}` : "",
    };
  }
  const isDead = last.kind === "dead-end";
  const arc = arcOf(isDead ? replay.steps[run.cursor - 2] : last);
  const hasFailed = isDead || last.domain?.length === 0;
  return {
    ...base,
    sentence: last.sentence,
    variable: last.variable?.index,
    lost: new Set(last.removed?.map(itemText)),
    arc: arc
      ? { number: arcNumber(network, arc), state: hasFailed ? "inconsistent" : "consistent" }
      : undefined,
    lit: new Set((isDead || last.kind === "conflict") && last.rule ? [last.rule.index] : []),
    isSolved: last.kind === "solution",
  };
}

/**
 * @param {Player} player Of a local search.
 * @returns {Picture}
 */
export function localPicture({ run }) {
  if (!run?.last)
    return { sentence: run ? "Press Step to give every variable a value, or Run." : "" };
  const { values, violated } = run.replay.state;
  const { sentence, variable, kind } = run.last;
  return {
    sentence,
    values,
    lit: violated,
    variable: variable?.index,
    isSolved: kind === "solution",
  };
}
