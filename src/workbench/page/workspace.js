// The open problem: its draft, the history of edits, and what the server makes of it.

/** @import { Draft, Edit, Message, Routes, View } from "./types.js" */
/** @import { Work } from "./storage.js" */
/** @import { History } from "./tab-state.js" */

import { Refused, call } from "./api.js";
import { keep, newWork } from "./storage.js";
import { noteWork } from "./tab-state.js";

const TYPING_MS = 250;
/** Keystrokes this close together are undone as one. */
const BURST_MS = 1000;
const MOST_UNDONE = 200;

/**
 * `work`: another one was opened. `draft`: it changed. `view`: the server has read it, or found
 * errors. `problem`: as `view`, but only if more than positions changed.
 * @typedef {"work" | "draft" | "view" | "problem"} Change
 */

/**
 * All of a draft but its positions.
 * @param {Draft} draft
 */
function meaning({ name, text, data }) {
  return JSON.stringify([
    name,
    text?.replace(/^(\s*var .*) at \([-\d., ]+\)(?=\s*(#[^"`\n]*)?$)/gm, "$1"),
    data,
  ]);
}

export class Workspace {
  /** The last that had no error. @type {View | null} */
  view = null;
  /** @type {Message[]} */
  errors = [];
  isKept = true;
  /** @type {Draft[]} */
  past = [];
  /** @type {Draft[]} */
  future = [];
  /** The draft behind the view. @type {Draft | null} */
  #viewed = null;
  /** It ends once the server has answered for the draft that it was given last. */
  latestReading = Promise.resolve();
  #events = new EventTarget();
  #reading = new AbortController();
  #typed = { at: 0, timer: 0 };
  /** @type {Promise<unknown>} */
  #edits = Promise.resolve();

  /** @param {Routes["start"][1]} server */
  constructor(server) {
    this.server = server;
    this.work = newWork(Workspace.blank());
  }

  /** @returns {Draft} */
  static blank() {
    return { name: "untitled.model", text: "", data: {}, places: {} };
  }

  get draft() {
    return this.work.draft;
  }

  /** A short text that changes with all of the draft but its positions (two rounds of FNV-1a). */
  get digest() {
    const text = meaning(this.draft);
    let [one, other] = [0x811c9dc5, text.length];
    for (let place = 0; place < text.length; place++) {
      one = Math.imul(one ^ text.charCodeAt(place), 0x01000193);
      other = Math.imul(other ^ (one >>> 7), 0x01000193);
    }
    return `${one} ${other}`;
  }

  /** The network, unless the problem has errors or is too large to draw. */
  get network() {
    return this.errors.length > 0 ? null : (this.view?.network ?? null);
  }

  /**
   * @param {Change} change
   * @param {() => unknown} listener
   */
  on(change, listener) {
    this.#events.addEventListener(change, () => listener());
  }

  /** @param {Change} change */
  #emit(change) {
    this.#events.dispatchEvent(new Event(change));
  }

  /**
   * @param {Work} work
   * @param {History} history
   */
  async open(work, { past, future, isKept } = { past: [], future: [], isKept: true }) {
    const isAtRisk = !this.isKept && this.work.isEdited;
    if (isAtRisk && !confirm(`Your edits to ${this.draft.name} are kept nowhere. Drop them?`))
      return;
    Object.assign(this, { work, view: null, errors: [], past, future });
    this.#viewed = null;
    this.#keep(work.revision === 0 || !isKept);
    this.#emit("work");
    this.#emit("draft");
    await this.#read();
  }

  #keep(isChanged = true) {
    this.isKept = !isChanged || keep(this.work);
    noteWork(this.work, this.server.fingerprint);
  }

  /** Tries again to store work that did not fit, now that there may be room. */
  keepAgain() {
    this.#keep(!this.isKept);
    this.#emit("draft");
  }

  /** @param {Draft} draft */
  #set(draft) {
    clearTimeout(this.#typed.timer);
    Object.assign(this.work, { draft, isEdited: true });
    this.#keep();
    this.#emit("draft");
  }

  #checkpoint() {
    this.past = [...this.past.slice(1 - MOST_UNDONE), this.draft];
    this.future = [];
    this.#typed.at = 0;
  }

  #read() {
    return (this.latestReading = this.#readAfresh());
  }

  async #readAfresh() {
    // Giving up an earlier reading also stops the server's work on it.
    this.#reading.abort();
    const [draft, { signal }] = [this.draft, (this.#reading = new AbortController())];
    try {
      // Opening does not use the positions.
      const { view } = await call("open", { draft: { ...draft, places: {} } }, signal);
      if (draft === this.draft) this.#show(view);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (draft !== this.draft || signal.aborted) return;
      this.errors = error.messages;
      this.#emit("view");
      this.#emit("problem");
    }
  }

  /**
   * @param {View} view
   * @param {boolean} isMove Whether only a position is known to have changed.
   */
  #show(view, isMove = false) {
    const isSame =
      this.errors.length === 0 &&
      this.#viewed &&
      (isMove || meaning(this.#viewed) === meaning(this.draft));
    if (this.#viewed?.places === this.draft.places) this.#yieldToText(view);
    [this.view, this.errors, this.#viewed] = [view, [], this.draft];
    this.#emit("view");
    if (!isSame) this.#emit("problem");
  }

  /**
   * A position that has just been typed wins over one that was dragged.
   * @param {View} view
   */
  #yieldToText(view) {
    const before = new Map(
      this.view?.network?.variables.map(({ key, position }) => [key, String(position)]),
    );
    const isTyped = (/** @type {import("./types.js").Variable} */ { key, position }) =>
      position && key in this.draft.places && before.get(key) !== String(position);
    const typed = new Set(view.network?.variables.filter(isTyped).map(({ key }) => key));
    if (typed.size === 0) return;
    const places = Object.entries(this.draft.places).filter(([key]) => !typed.has(key));
    this.#set({ ...this.draft, places: Object.fromEntries(places) });
  }

  /** @param {Partial<Draft>} change */
  async change(change) {
    this.#checkpoint();
    this.#set({ ...this.draft, ...change });
    await this.#read();
  }

  /**
   * Takes a keystroke's change at once, and has it read when the typing pauses.
   * @param {Partial<Draft>} change
   */
  type(change) {
    if (Date.now() - this.#typed.at > BURST_MS) this.#checkpoint();
    this.#set({ ...this.draft, ...change });
    this.#typed = { at: Date.now(), timer: setTimeout(() => this.#read(), TYPING_MS) };
  }

  /**
   * Has the server rewrite the text. Edits take turns, since each starts from the last one's result.
   * @param {Edit} edit
   * @param {Draft["places"]} [places]
   */
  edit(edit, places) {
    const seen = this.draft;
    const run = async () => {
      const before = this.draft;
      // An edit names a node by its number, which an earlier edit may have given to another.
      if (("variable" in edit || "rule" in edit) && meaning(seen) !== meaning(before))
        throw new Refused("the problem changed meanwhile; try again");
      if (edit.kind !== "puzzle" && (!this.#viewed || meaning(this.#viewed) !== meaning(before))) {
        throw new Refused("the text has changed or has errors; mend it first");
      }
      const { draft, view } = await call("edit", {
        draft: { ...before, places: places ?? before.places },
        edit,
      });
      if (before !== this.draft) throw new Refused("the problem changed meanwhile; try again");
      this.#checkpoint();
      this.#set(draft);
      this.#show(view, edit.kind === "place-variable" || edit.kind === "forget-places");
    };
    const done = this.#edits.then(run);
    this.#edits = done.catch(() => {});
    return done;
  }

  undo() {
    return this.#travel(this.past, this.future);
  }

  redo() {
    return this.#travel(this.future, this.past);
  }

  /**
   * @param {Draft[]} from
   * @param {Draft[]} to
   */
  async #travel(from, to) {
    const draft = from.pop();
    if (!draft) return;
    to.push(this.draft);
    this.#typed.at = 0;
    this.#set(draft);
    await this.#read();
  }

  /**
   * Calls a route on the current problem, and opens it again if the server has lost it.
   * @template {"steps" | "table" | "batch" | "solve" | "count" | "reduce"} R
   * @param {R} route
   * @param {Omit<Routes[R][0], "problem">} request
   * @returns {Promise<Routes[R][1]>}
   */
  async ask(route, request) {
    const [view, draft] = [this.view, this.#viewed];
    if (!view || !draft || this.errors.length > 0)
      throw new Refused("mend the errors in the text first");
    const send = () =>
      call(route, /** @type {Routes[R][0]} */ ({ ...request, problem: view.problem }));
    return send().catch(async (error) => {
      if (!(error instanceof Refused && error.isGone)) throw error;
      view.problem = (await call("open", { draft })).view.problem;
      return send();
    });
  }
}
