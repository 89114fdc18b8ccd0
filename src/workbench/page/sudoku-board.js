// A sudoku with the candidates of each cell. Typing a digit sets a clue.

/** @import { BoardDrawing, Network } from "./types.js" */
/** @import { App } from "./main.js" */
/** @import { Picture } from "./picture.js" */

import { Dialog } from "./dialog.js";
import { button, buttonRow, field, hint, html, submit, update, write } from "./dom.js";
import { openText } from "./files.js";
import { report } from "./notice.js";

export class SudokuBoard {
  /** Counts the edits that the server has yet to answer. */
  #unanswered = 0;
  /** The cells that have just been typed in a row, for Backspace to take back. @type {number[]} */
  #typed = [];

  /**
   * @param {App} app
   * @param {number} size
   * @param {BoardDrawing} [drawing] Of a variant, which lies under the cells.
   */
  constructor(app, size, drawing) {
    this.drawing = drawing;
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
      const edges = drawing
        ? ""
        : [cell % order === 0 && "left", Math.floor(cell / size) % order === 0 && "top"]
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
    const onpaste = (/** @type {ClipboardEvent} */ event) => {
      event.stopPropagation();
      this.#load(event.clipboardData?.getData("text") ?? "").catch(report);
    };
    const grid = html(
      "div",
      { class: drawing ? "sudoku drawn" : "sudoku", role: "grid", "aria-label": "Sudoku", onpaste },
      ...rows,
    );
    const span = size + 2 * (drawing?.margin ?? 0);
    const looks = { "--order": Math.ceil(order), "--span": span, "--margin": drawing?.margin ?? 0 };
    Object.entries(looks).forEach(([name, value]) => grid.style.setProperty(name, String(value)));
    // As an image, a drawing can run no script.
    if (drawing)
      grid.style.backgroundImage = `url("data:image/svg+xml,${encodeURIComponent(drawing.svg)}")`;
    this.elements = [
      grid,
      hint(
        drawing?.rules ? `Also: ${drawing.rules}.` : "Click a cell and type a clue; 0 clears it.",
      ),
      buttonRow(
        button("Enter a puzzle…", () => this.#enter()),
        button("Clear", () => this.#set(this.clues.map(() => 0))),
      ),
    ];
  }

  /** @param {string} text A puzzle that this model cannot hold opens as a file does. */
  #load(text) {
    const open = () => openText(this.app, text);
    return this.drawing ? open() : this.app.workspace.edit({ kind: "puzzle", text }).catch(open);
  }

  #enter() {
    const [dialog, area] = [
      new Dialog("Enter a puzzle"),
      html("textarea", { rows: 9, required: true, spellcheck: "false" }),
    ];
    const advice = hint("One line or a grid, with . or 0 for a blank; or an f-puzzles link.");
    const load = () => this.#load(area.value);
    dialog.show(dialog.form(load, field("Puzzle", area), advice, submit("Load")));
    area.focus();
  }

  /** @param {number[]} clues */
  async #set(clues) {
    this.clues = clues;
    this.#unanswered += 1;
    await this.app.workspace
      .edit(
        this.drawing
          ? { kind: "givens", digits: clues }
          : { kind: "puzzle", text: clues.map((clue) => clue || ".").join("") },
      )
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
    this.#typed = [];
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
    const digit =
      key === "." || key === " " ? 0 : /^[\dA-P]$/.test(key) ? parseInt(key, 36) : Infinity;
    const offset = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.size, ArrowDown: this.size }[key];
    const put = (/** @type {number} */ at, /** @type {number} */ clue) =>
      clue !== this.clues[at] && this.#set(this.clues.with(at, clue));
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter") this.app.openVariable(cell);
    else if (key === "Backspace" || key === "Delete") {
      const target = (key === "Backspace" ? this.#typed.pop() : undefined) ?? cell;
      this.#focus(target);
      put(target, 0);
    } else if (digit <= this.size) {
      this.#typed.push(cell);
      this.#focus(Math.min(cell + 1, this.cells.length - 1));
      put(cell, digit);
    } else if (offset) {
      this.#typed = [];
      this.#focus(this.cells[cell + offset] ? cell + offset : cell);
    } else return;
    event.preventDefault();
  }

  /** @param {number} cell */
  #clashes(cell) {
    const [{ size, clues }, order] = [this, Math.sqrt(this.size)];
    const units = (/** @type {number} */ at) => {
      const [row, column] = [Math.floor(at / size), at % size];
      return [
        row,
        column,
        this.drawing
          ? (this.drawing.regions[at] ?? NaN)
          : row - (row % order) + Math.floor(column / order),
      ];
    };
    const meets = (/** @type {number} */ other) =>
      units(other).some((unit, kind) => unit === units(cell)[kind]);
    return (
      clues[cell] > 0 &&
      clues.some((clue, other) => clue === clues[cell] && other !== cell && meets(other))
    );
  }

  /**
   * @param {Network} network
   * @param {Picture} picture
   */
  show({ variables, rules, board }, { domains, values, variable: current, lost, lit }) {
    if (this.#unanswered === 0 && board?.kind === "sudoku") this.clues = board.clues;
    const blamed = new Set([...(lit ?? [])].flatMap((rule) => rules[rule].scope));
    this.cells.forEach(({ element, value, digits, shown }, cell) => {
      const clashes = this.#clashes(cell);
      const marks = [
        domains?.[cell] ?? variables[cell].domain,
        values?.[cell],
        this.clues[cell],
        cell === current && (lost ?? true),
        blamed.has(cell),
        clashes,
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
        clashes && "clash",
      ];
      update(element, "class", states.filter(Boolean).join(" "));
      const place = `Row ${Math.floor(cell / this.size) + 1}, column ${(cell % this.size) + 1}`;
      update(
        element,
        "aria-label",
        `${place}: ${left.length === 0 ? "no value" : given || left.join(" ")}${clashes ? ", which clashes" : ""}`,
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
