// The text of the problem and of its data, with each error marked in its place.

/** @import { Message } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

import { button, buttonRow, byId, fill, hint, html, select } from "./dom.js";
import { report } from "./notice.js";
import { capitalised } from "./words.js";

/** A text area is slow to edit with more than this. */
const MOST_CHARACTERS = 600_000;

/**
 * Where a message points, in the units of a JavaScript string.
 * @param {string} text
 * @param {Partial<Message>} message
 * @returns {[number, number]}
 */
function span(text, { line = 1, column = 1, length = Infinity }) {
  const lines = text.split("\n", line);
  const start = lines.slice(0, line - 1).reduce((sum, before) => sum + before.length + 1, 0);
  const characters = [...(lines[line - 1] ?? "")];
  const offset = (/** @type {number} */ count) =>
    start + characters.slice(0, count).join("").length;
  return [offset(column - 1), offset(column - 1 + Math.max(1, length))];
}

export class TextPanel {
  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.workspace = workspace;
    this.files = select([], () => this.#show());
    this.files.ariaLabel = "File to edit";
    this.convert = button("Convert to a model", () =>
      workspace.edit({ kind: "convert" }).catch(report),
    );
    this.area = html("textarea", {
      "aria-label": "Text of the problem",
      "aria-describedby": "messages",
      spellcheck: "false",
      autocapitalize: "off",
      wrap: "off",
      oninput: () => this.#typed(),
      onscroll: () => this.#align(),
    });
    this.marks = html("pre", { class: "marks", "aria-hidden": true });
    this.numbers = html("pre", { class: "numbers", "aria-hidden": true });
    this.messages = html("ul", { id: "messages", "aria-live": "polite" });
    const editor = html(
      "div",
      { id: "editor" },
      this.numbers,
      html("div", {}, this.marks, this.area),
    );
    fill(byId("text"), buttonRow(this.files, this.convert), editor, this.messages);
    workspace.on("draft", () => this.#show());
    workspace.on("view", () => this.#mark());
  }

  /** The data file on show, or `null` for the problem's own text. */
  get #data() {
    return this.files.selectedIndex > 0 ? this.files.value : null;
  }

  #typed() {
    const [name, text] = [this.#data, this.area.value];
    this.workspace.type(
      name === null ? { text } : { data: { ...this.workspace.draft.data, [name]: text } },
    );
  }

  #align() {
    this.marks.style.translate = `${-this.area.scrollLeft}px ${-this.area.scrollTop}px`;
    this.numbers.scrollTop = this.area.scrollTop;
  }

  /** @param {string} text Only what differs is replaced, and the caret goes there. */
  #replace(text) {
    const old = this.area.value;
    if (old === text) return;
    let [start, kept] = [0, 0];
    const most = Math.min(old.length, text.length);
    while (start < most && old[start] === text[start]) start++;
    while (kept < most - start && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    this.area.setRangeText(
      text.slice(start, text.length - kept),
      start,
      old.length - kept,
      start + kept > 0 ? "end" : "start",
    );
  }

  #show() {
    const { draft } = this.workspace;
    const names = [draft.name, ...Object.keys(draft.data)];
    if (String(names) !== String([...this.files.options].map(({ value }) => value))) {
      fill(this.files, ...names.map((value) => html("option", { value }, value)));
    }
    const text = this.#data === null ? draft.text : draft.data[this.#data];
    const isShown = text !== null && (text.length <= MOST_CHARACTERS || text === this.area.value);
    this.area.readOnly = !isShown;
    this.area.placeholder = isShown
      ? "var A, B in 1..4\nA < B"
      : "This text is too long to edit here.";
    this.#replace(isShown ? text : "");
    this.numbers.textContent = `${this.area.value
      .split("\n")
      .map((_, line) => line + 1)
      .join("\n")}\n\n`;
    this.#mark();
  }

  /** @param {Message} message */
  #fileOf({ file }) {
    const base = (/** @type {string} */ name) => name.replace(/^.*[/\\]/, "");
    return (
      Object.keys(this.workspace.draft.data).find((name) => base(name) === base(file ?? "")) ?? null
    );
  }

  #mark() {
    const { errors, view } = this.workspace;
    const [messages, text] = [errors.length > 0 ? errors : (view?.warnings ?? []), this.area.value];
    const kind = errors.length > 0 ? "error" : "warning";
    const spans = messages
      .filter((it) => it.line && this.#fileOf(it) === this.#data)
      .map((it) => span(text, it));
    let done = 0;
    const pieces = spans
      .sort(([a], [b]) => a - b)
      .flatMap(([start, end]) => {
        const before = text.slice(done, Math.max(done, start));
        if (start < done) return [];
        done = end;
        return [before, html("mark", { class: kind }, text.slice(start, end) || " ")];
      });
    fill(this.marks, ...pieces);
    const item = (/** @type {Message} */ message) => {
      const file = this.#fileOf(message);
      const place =
        message.line &&
        button(`${file ? `${file}, line` : "Line"} ${message.line}`, () => this.reveal(message), {
          class: "slight",
        });
      const said = `${kind === "warning" ? "Warning: " : ""}${capitalised(message.message)}`;
      return html(
        "li",
        { class: kind },
        place || null,
        said,
        message.help && hint(capitalised(message.help)),
      );
    };
    const said = JSON.stringify(messages);
    if (this.messages.dataset.said !== said) fill(this.messages, ...messages.map(item));
    this.messages.dataset.said = said;
    this.area.ariaInvalid = String(errors.length > 0);
    this.convert.hidden = errors.length > 0 || !view?.network || view.format === "model";
    this.#align();
  }

  /** @param {Message} message Its place is selected. */
  reveal(message) {
    this.files.selectedIndex =
      1 + Object.keys(this.workspace.draft.data).indexOf(this.#fileOf(message) ?? "");
    this.#show();
    this.area.focus();
    this.area.setSelectionRange(...span(this.area.value, message));
    const lineHeight = parseFloat(getComputedStyle(this.area).lineHeight);
    this.area.scrollTop = ((message.line ?? 1) - 1) * lineHeight - this.area.clientHeight / 3;
  }
}
