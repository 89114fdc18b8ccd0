// A truth table as a grid of tick boxes: a column for each value of the last variable.

/** @import { Variable } from "./types.js" */

import { html } from "./dom.js";

/**
 * @param {Variable[]} scope
 * @param {string[][]} rows As `rowsOf` gives them.
 * @param {boolean[]} cells For each row. Ticking changes it.
 * @param {(() => void) | null} onChange `null` if it is only to be read.
 */
export function truthTable(scope, rows, cells, onChange) {
  const width = scope[scope.length - 1].domain.length;
  const cell = (/** @type {number} */ place) => {
    const label = rows[place].map((value, column) => `${scope[column].name} = ${value}`).join(", ");
    if (!onChange)
      return html("td", { "aria-label": `${label}: ${cells[place]}` }, cells[place] ? "✓" : "·");
    const onchange = () => {
      cells[place] = box.checked;
      onChange();
    };
    const box = html("input", {
      type: "checkbox",
      checked: cells[place],
      "aria-label": label,
      onchange,
    });
    return html("td", {}, box);
  };
  const lines = [];
  for (let start = 0; start < rows.length; start += width) {
    const heads = rows[start].slice(0, -1).map((value) => html("th", { scope: "row" }, value));
    lines.push(
      html(
        "tr",
        {},
        ...heads,
        ...Array.from({ length: width }, (_, column) => cell(start + column)),
      ),
    );
  }
  const names = scope.slice(0, -1).map(({ name }) => html("th", { rowspan: 2 }, name));
  const head = html(
    "thead",
    {},
    html("tr", {}, ...names, html("th", { colspan: width }, scope[scope.length - 1].name)),
    html(
      "tr",
      {},
      ...rows.slice(0, width).map((row) => html("th", { scope: "col" }, row[row.length - 1])),
    ),
  );
  return html(
    "div",
    { class: "truth" },
    html("table", { "aria-label": "Truth table" }, head, html("tbody", {}, ...lines)),
  );
}
