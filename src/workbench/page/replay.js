// The state of a search after any number of its steps, worked out from the steps alone.

/** @import { ArcName, Domain, Network, Step, Value } from "./types.js" */

/**
 * @template T
 * @typedef {{ head: T, rest: List<T> } | null} List
 */

/**
 * @typedef {object} State
 * @property {Domain[]} domains
 * @property {Set<number>} queue Arcs, the next one first.
 * @property {List<number>} losses The steps on the way here that took values away, the latest first.
 * @property {List<{ domains: Domain[], losses: List<number> }>} splits The splits that have a part left to try.
 * @property {Value[] | null} values The assignment of local search.
 * @property {Set<number>} violated
 * @property {number} solutions
 */

/** Going back replays from the last copy, so this trades memory against the time of one step back. */
const STEPS_PER_COPY = 256;

/**
 * @param {Network} network
 * @param {ArcName} arc
 */
export function arcNumber(network, { rule, variable }) {
  return rule * network.variables.length + variable;
}

/**
 * @param {Network} network
 * @param {number} number
 * @returns {ArcName}
 */
export function arcName(network, number) {
  return {
    rule: Math.floor(number / network.variables.length),
    variable: number % network.variables.length,
  };
}

/**
 * The arc that a step revises.
 * @param {Step | undefined} step
 * @returns {ArcName | null}
 */
export function arcOf(step) {
  if (step?.kind !== "revise" || !step.rule || !step.variable) return null;
  return { rule: step.rule.index, variable: step.variable.index };
}

/**
 * @param {State} state
 * @returns {State}
 */
function copy(state) {
  const { domains, queue, values, violated } = state;
  return {
    ...state,
    domains: [...domains],
    queue: new Set(queue),
    values: values && [...values],
    violated: new Set(violated),
  };
}

export class Replay {
  /** @type {Step[]} */
  steps = [];
  /** How many steps the state has taken. */
  cursor = 0;

  /**
   * @param {Network} network
   * @param {ArcName[]} queue
   */
  constructor(network, queue) {
    this.network = network;
    /** @type {State} */
    this.state = {
      domains: network.variables.map(({ domain }) => domain),
      queue: new Set(queue.map((arc) => arcNumber(network, arc))),
      losses: null,
      splits: null,
      values: null,
      violated: new Set(),
      solutions: 0,
    };
    this.copies = [copy(this.state)];
  }

  /** @param {number} cursor At most the number of steps. */
  seek(cursor) {
    const nearest = Math.min(Math.floor(cursor / STEPS_PER_COPY), this.copies.length - 1);
    if (cursor < this.cursor || nearest * STEPS_PER_COPY > this.cursor) {
      [this.state, this.cursor] = [copy(this.copies[nearest]), nearest * STEPS_PER_COPY];
    }
    while (this.cursor < cursor) {
      this.#take(this.cursor++);
      if (this.cursor === this.copies.length * STEPS_PER_COPY) this.copies.push(copy(this.state));
    }
  }

  /**
   * Forgets the steps after the first `count`, and goes there.
   * @param {number} count
   */
  truncate(count) {
    this.seek(count);
    this.steps.length = count;
    this.copies.length = Math.floor(count / STEPS_PER_COPY) + 1;
  }

  /** @param {number} index */
  #take(index) {
    const [step, state, network] = [this.steps[index], this.state, this.network];
    const arc = arcOf(step);
    if (arc) state.queue.delete(arcNumber(network, arc));
    if (step.kind === "split") {
      state.splits = {
        head: { domains: [...state.domains], losses: state.losses },
        rest: state.splits,
      };
    } else if (step.kind === "backtrack" && state.splits) {
      const { head, rest } = state.splits;
      Object.assign(state, {
        domains: [...head.domains],
        losses: head.losses,
        splits: rest,
        queue: new Set(),
      });
    }
    if (step.variable && step.domain && step.removed?.length) {
      state.domains[step.variable.index] = step.domain;
      state.losses = { head: index, rest: state.losses };
    }
    step.domains?.forEach(({ variable, domain }) => (state.domains[variable] = domain));
    step.requeued?.forEach((other) => state.queue.add(arcNumber(network, other)));
    const { values, to } = step;
    if (values && step.conflicts !== undefined)
      state.values = network.variables.map(({ reference }) => values[reference]);
    if (step.kind === "move" && state.values && step.variable && to !== undefined)
      state.values[step.variable.index] = to;
    step.flipped?.forEach((rule) => state.violated.delete(rule) || state.violated.add(rule));
    if (step.kind === "solution") state.solutions += 1;
  }

  /**
   * The steps on the way here that took values from a variable, in order.
   * @param {number} variable
   */
  losses(variable) {
    const found = [];
    for (let list = this.state.losses; list; list = list.rest) {
      if (this.steps[list.head].variable?.index === variable) found.push(list.head);
    }
    return found.reverse();
  }
}
