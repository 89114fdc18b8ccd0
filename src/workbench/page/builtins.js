// The constraints that can be picked from a list, and how the modelling language writes each.

/** @import { Variable } from "./types.js" */

import { listed, literal } from "./domain.js";

/**
 * @typedef {object} Builtin
 * @property {string} name
 * @property {number} least The fewest variables.
 * @property {number} [most]
 * @property {string[]} [numbers] The names of its parameters.
 * @property {boolean} [takesValue] Whether a constant stands in for a second variable.
 * @property {(names: string[], numbers: number[]) => string} text
 */

/**
 * @param {string} name
 * @param {string} sign
 * @returns {Builtin}
 */
const chain = (name, sign) => ({
  name,
  least: 2,
  takesValue: true,
  text: (names) => names.join(` ${sign} `),
});

/**
 * @param {string[]} names
 * @param {number[]} numbers
 */
function queens(names, [distance]) {
  const apart = (/** @type {string} */ a, /** @type {number} */ i) =>
    names
      .slice(i + 1)
      .map((b, rows) => `${a} != ${b} and abs(${a} - ${b}) != ${distance * (rows + 1)}`);
  return names.flatMap(apart).join(" and ");
}

/** @type {Builtin[]} */
export const BUILTINS = [
  chain("Less than", "<"),
  chain("Less than or equal", "<="),
  chain("Greater than", ">"),
  chain("Greater than or equal", ">="),
  chain("Equal", "="),
  {
    name: "Different",
    least: 2,
    takesValue: true,
    text: (names) =>
      names.length === 2 ? names.join(" != ") : `all_different(${names.join(", ")})`,
  },
  { name: "And", least: 1, text: (names) => names.join(" and ") },
  { name: "Or", least: 1, text: (names) => names.join(" or ") },
  {
    name: "Exactly one",
    least: 1,
    text: (names) => (names.length === 2 ? names.join(" xor ") : `count(${names.join(", ")}) = 1`),
  },
  { name: "Implies", least: 2, text: (names) => names.join(" implies ") },
  {
    name: "Always true",
    least: 1,
    text: (names) => names.map((name) => `${name} = ${name}`).join(" and "),
  },
  { name: "Always false", least: 1, text: (names) => `[${names.join(", ")}] in []` },
  { name: "Queens", least: 2, numbers: ["Rows apart"], text: queens },
  {
    name: "Crossword",
    least: 2,
    most: 2,
    numbers: ["Letter of the first word", "Letter of the second word"],
    text: ([a, b], [i, j]) => `letter(${a}, ${i}) = letter(${b}, ${j})`,
  },
];

/**
 * Every row of the variables' values, the last running fastest, unless there are too many.
 * @param {Variable[]} scope
 * @param {number} most
 * @returns {string[][] | null}
 */
export function rowsOf(scope, most) {
  /** @type {string[][]} */
  let rows = [[]];
  for (const { domain } of scope) {
    const values = listed(domain, most / rows.length);
    if (!values) return null;
    rows = rows.flatMap((row) => values.map((value) => [...row, value]));
  }
  return rows;
}

/**
 * @param {Variable[]} scope
 * @param {string[][]} rows Those that are allowed.
 */
export function tableText(scope, rows) {
  const written = rows.map(
    (row) => `[${row.map((value, place) => literal(scope[place], value)).join(", ")}]`,
  );
  return `[${scope.map(({ reference }) => reference).join(", ")}] in [${written.join(", ")}]`;
}
