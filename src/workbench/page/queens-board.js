// A chessboard with a row for each queen's variable.

/** @import { Network, Value } from "./types.js" */
/** @import { App } from "./main.js" */
/** @import { Picture } from "./picture.js" */

import { hint, svg, update } from "./dom.js";
import { has, isSingle } from "./domain.js";

const CROWN =
  "M2.500 8.300h5v-1.100h-5zM2.700 6.700h4.600l1.200-3.700l-2.200 1.700l-1.300-3l-1.300 3l-2.200-1.700z";

export class QueensBoard {
  /**
   * @param {App} app
   * @param {Value[]} columns
   */
  constructor(app, columns) {
    const size = columns.length;
    this.squares = columns.flatMap((_, row) =>
      columns.map((value, column) => {
        const attributes = {
          transform: `translate(${10 * column} ${10 * row})`,
          onclick: () => this.#click(row, String(value)),
        };
        const field = svg("rect", {
          width: 10,
          height: 10,
          class: (row + column) % 2 ? "dark" : "light",
        });
        const marks = [
          svg("path", { class: "cross", d: "M3.500 3.500l3 3m0-3l-3 3" }),
          svg("path", { class: "crown", d: CROWN }),
        ];
        return {
          row,
          column,
          value: String(value),
          element: svg("g", attributes, field, ...marks),
        };
      }),
    );
    this.app = app;
    this.board = svg(
      "svg",
      { class: "queens", viewBox: `0 0 ${10 * size} ${10 * size}`, role: "img" },
      ...this.squares.map(({ element }) => element),
    );
    this.elements = [
      this.board,
      hint("Click a square to try a queen there, or a cross to see why not."),
    ];
  }

  /**
   * @param {number} row
   * @param {string} value
   */
  #click(row, value) {
    const { search, tabs } = this.app;
    const domain = search.run?.replay.state.domains[row] ?? [];
    tabs.watch("search");
    if (has(domain, value) && !isSingle(domain))
      search.choose({ kind: "split", variable: row, values: [value] });
    else this.app.openVariable(row, value);
  }

  /**
   * @param {Network} network
   * @param {Picture} picture
   */
  show({ variables }, { domains, values, variable: current, lost }) {
    const left = variables.map(
      ({ domain }, row) => new Set((domains?.[row] ?? domain).map(String)),
    );
    const queens = this.squares.filter(({ row, value }) =>
      values ? String(values[row]) === value : left[row].size === 1 && left[row].has(value),
    );
    for (const square of this.squares) {
      const { row, column, value, element } = square;
      const attacks = (/** @type {typeof square} */ other) =>
        other !== square &&
        [0, Math.abs(other.row - row)].includes(Math.abs(other.column - column));
      const isQueen = queens.includes(square);
      const states = [
        isQueen && "queen",
        isQueen && queens.some(attacks) && "attacked",
        !left[row].has(value) && "removed",
        row === current && lost?.has(value) && "lost",
      ];
      update(element, "class", states.filter(Boolean).join(" "));
    }
    const placed = queens
      .map(({ row, column }) => `row ${row + 1} column ${column + 1}`)
      .join(", ");
    update(
      this.board,
      "aria-label",
      `Chessboard with ${placed ? `queens on ${placed}` : "no queen yet"}`,
    );
  }
}
