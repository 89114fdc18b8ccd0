// A sudoku with the candidates of each cell. Typing a digit sets a clue.

/** @import { Network } from "./types.js" */
/** @import { App } from "./main.js" */
/** @import { Picture } from "./picture.js" */

import { Dialog } from "./dialog.js";
import { button, buttonRow, field, hint, html, submit, update, write } from "./dom.js";
import { report } from "./notice.js";

export class SudokuBoard {
  /** Counts the edits that the server has yet to answer. */
  #unanswered = 0;

  /**
   * @param {App} app
   * @param {number} size
   */
  constructor(app, size) {
    this.app = app;
    this.size = size;
    /** Ahead of the problem's while the user types. @type {number[]} */
    this.clues = [];
    const order = Math.sqrt(size);
    this.cells = Array.from({ length: size * size }, (_, cell) => {
      const digits = Array.from({ length: size }, (_, place) =>
        html("span", { "data-value": place + 1 }, String(place + 1)),
      );
      const [value, notes] = [html("b"), html("div", {}, ...digits)];
      const edges = [cell % order === 0 && "left", Math.floor(cell / size) % order === 0 && "top"]
        .filter(Boolean)
        .join(" ");
      const attributes = {
        role: "gridcell",
        "data-edges": edges,
        tabindex: cell === 0 ? 0 : -1,
        onclick: (/** @type {Event} */ event) => this.#click(cell, event),
        onkeydown: (/** @type {KeyboardEvent} */ event) => this.#key(cell, event),
      };
      return {
        element: html("div", attributes, value, notes),
        value,
        digits,
        shown: /** @type {unknown[]} */ ([]),
      };
    });
    const rows = Array.from({ length: size }, (_, row) =>
      html(
        "div",
        { role: "row" },
        ...this.cells.slice(row * size, (row + 1) * size).map(({ element }) => element),
      ),
    );
    const onpaste = (/** @type {ClipboardEvent} */ event) =>
      app.workspace
        .edit({ kind: "puzzle", text: event.clipboardData?.getData("text") ?? "" })
        .catch(report);
    this.elements = [
      html(
        "div",
        { class: `sudoku order${order}`, role: "grid", "aria-label": "Sudoku", onpaste },
        ...rows,
      ),
      hint("Click a cell and type a clue; 0 clears it."),
      buttonRow(
        button("Enter a puzzle…", () => this.#enter()),
        button("Clear", () => this.#set(this.clues.map(() => 0))),
      ),
    ];
  }

  #enter() {
    const [dialog, area] = [
      new Dialog("Enter a puzzle"),
      html("textarea", { rows: 9, required: true, spellcheck: "false" }),
    ];
    const advice = hint("One line or a grid, 9x9 or 4x4, with . or 0 for a blank.");
    const load = () => this.app.workspace.edit({ kind: "puzzle", text: area.value });
    dialog.show(dialog.form(load, field("Puzzle", area), advice, submit("Load")));
    area.focus();
  }

  /** @param {number[]} clues */
  async #set(clues) {
    this.clues = clues;
    this.#unanswered += 1;
    await this.app.workspace
      .edit({ kind: "puzzle", text: clues.map((clue) => clue || ".").join("") })
      .catch(report);
    this.#unanswered -= 1;
    this.app.render();
  }

  /** @param {number} cell */
  #focus(cell) {
    this.cells.forEach(({ element }, other) => (element.tabIndex = other === cell ? 0 : -1));
    this.cells[cell].element.focus();
  }

  /**
   * @param {number} cell
   * @param {Event} event
   */
  #click(cell, { target }) {
    this.#focus(cell);
    if (target instanceof HTMLElement && target.matches(".removed"))
      this.app.openVariable(cell, target.dataset.value);
  }

  /**
   * @param {number} cell
   * @param {KeyboardEvent} event
   */
  #key(cell, event) {
    const { key } = event;
    const digit = [".", " ", "Delete", "Backspace"].includes(key)
      ? 0
      : /^\d$/.test(key)
        ? Number(key)
        : Infinity;
    const offset = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -this.size,
      ArrowDown: this.size,
      Backspace: -1,
      Delete: 0,
    }[key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter") this.app.openVariable(cell);
    else if (digit > this.size && offset === undefined) return;
    else this.#focus(this.cells[cell + (offset ?? 1)] ? cell + (offset ?? 1) : cell);
    if (digit <= this.size && digit !== this.clues[cell]) this.#set(this.clues.with(cell, digit));
    event.preventDefault();
  }

  /**
   * @param {Network} network
   * @param {Picture} picture
   */
  show({ variables, rules, board }, { domains, values, variable: current, lost, lit }) {
    if (this.#unanswered === 0 && board?.kind === "sudoku") this.clues = board.clues;
    const blamed = new Set([...(lit ?? [])].flatMap((rule) => rules[rule].scope));
    this.cells.forEach(({ element, value, digits, shown }, cell) => {
      const marks = [
        domains?.[cell] ?? variables[cell].domain,
        values?.[cell],
        this.clues[cell],
        cell === current && (lost ?? true),
        blamed.has(cell),
      ];
      if (marks.every((mark, place) => mark === shown[place])) return;
      shown.splice(0, Infinity, ...marks);
      const [left, clue] = [
        (domains?.[cell] ?? variables[cell].domain).map(Number),
        this.clues[cell],
      ];
      const given =
        values?.[cell] ?? (left.length === 0 ? "✗" : clue || (left.length === 1 ? left[0] : ""));
      const states = [
        given !== "" && "filled",
        clue > 0 && clue === given && "clue",
        left.length === 0 && "empty",
        cell === current && "current",
        blamed.has(cell) && "blamed",
      ];
      update(element, "class", states.filter(Boolean).join(" "));
      const place = `Row ${Math.floor(cell / this.size) + 1}, column ${(cell % this.size) + 1}`;
      update(
        element,
        "aria-label",
        `${place}: ${left.length === 0 ? "no value" : given || left.join(" ")}`,
      );
      write(value, String(given));
      digits.forEach((digit, place) => {
        const isLost = cell === current && lost?.has(String(place + 1));
        update(
          digit,
          "class",
          [!left.includes(place + 1) && "removed", isLost && "lost"].filter(Boolean).join(" "),
        );
      });
    });
  }
}
