// The fields that make up a constraint: its variables, its kind, and whatever that kind needs.

/** @import { Variable } from "./types.js" */

import { Refused } from "./api.js";
import { BUILTINS, rowsOf, tableText } from "./builtins.js";
import { button, buttonRow, field, fieldGrid, fill, html, refill, select, tick } from "./dom.js";
import { listed, literal } from "./domain.js";
import { truthTable } from "./truth-table.js";
import { counted, shortened } from "./words.js";

const [TABLE, EXPRESSION] = ["Truth table", "Expression"];

/** The kind that suits variables of each sort, until the user picks one. */
const USUAL = { integer: "Less than", measure: "Less than", symbol: "Different", boolean: "Or" };

export class RuleForm {
  #isKindChosen;

  /**
   * @param {Variable[]} variables
   * @param {number} mostRows In a truth table.
   * @param {{ scope: number[], text: string, label: string, weight: string | null, cells: boolean[] | null } | null} old
   */
  constructor(variables, mostRows, old) {
    this.variables = variables;
    this.mostRows = mostRows;
    /** In the order in which they were chosen. */
    this.scope = [...(old?.scope ?? [])];
    /** The ticks of the table, which hold for as long as the variables stay. */
    this.cells = old?.cells ?? null;
    const oninput = () => this.#preview();
    const names = [...BUILTINS.map(({ name }) => name), TABLE, EXPRESSION];
    this.kind = select(
      names.map((name) => [name, name]),
      () => ((this.#isKindChosen = true), this.#arrange()),
    );
    this.#isKindChosen = old !== null;
    // The expression is edited without the words that make it a wish.
    const weighed = old?.weight === "1" ? /\s+weight\s+1$/ : /\s+weight\s(?!.*\sweight\s).*$/s;
    const body = old?.weight ? old.text.replace(/^prefer\s*/, "").replace(weighed, "") : old?.text;
    this.kind.value = !old
      ? names[0]
      : old.cells && /^\[.*\] in /s.test(body ?? "")
        ? TABLE
        : EXPRESSION;
    this.expression = html(
      "textarea",
      { rows: 2, spellcheck: "false", placeholder: "A + 1 < B", oninput },
      body,
    );
    this.value = html("input", { oninput, list: "rule-values", autocomplete: "off" });
    this.numbers = [0, 1].map(() =>
      html("input", { type: "number", min: 1, max: 1e6, value: 1, required: true, oninput }),
    );
    this.negated = html("input", { oninput });
    this.label = html("input", { value: old?.label, autocomplete: "off", placeholder: "optional" });
    this.weight = html("input", {
      value: old?.weight,
      autocomplete: "off",
      placeholder: "none: it must hold",
      oninput,
    });
    this.choices = html("div", {
      class: "chips",
      role: "group",
      "aria-label": "Variables, in order",
    });
    this.details = html("div", { class: "stack" });
    this.result = html("output", {});
    this.elements = [
      field("Kind", this.kind),
      this.choices,
      this.details,
      fieldGrid(field("Label", this.label), field("Weight, if it is a wish", this.weight)),
      this.result,
    ];
    this.#arrange();
  }

  get #chosen() {
    return this.scope.map((variable) => this.variables[variable]);
  }

  get #builtin() {
    return BUILTINS.find(({ name }) => name === this.kind.value);
  }

  /** @param {number} variable */
  #toggle(variable) {
    this.scope = this.scope.includes(variable)
      ? this.scope.filter((other) => other !== variable)
      : [...this.scope, variable];
    this.cells = null;
    this.#arrange();
  }

  #arrange() {
    if (!this.#isKindChosen) this.kind.value = USUAL[(this.#chosen[0] ?? this.variables[0]).kind];
    const [builtin, chosen] = [this.#builtin, this.#chosen];
    const chip = (/** @type {Variable} */ { name }, /** @type {number} */ variable) => {
      const place = this.scope.indexOf(variable) + 1;
      const attributes = {
        "aria-label": name,
        "aria-pressed": place > 0,
        "data-order": place || null,
        "data-key": variable,
      };
      return button(name, () => this.#toggle(variable), attributes);
    };
    refill(this.choices, ...this.variables.map(chip));
    this.choices.hidden = this.kind.value === EXPRESSION;
    const rows = chosen.length > 0 ? rowsOf(chosen, this.mostRows) : null;
    if (builtin) {
      const values =
        chosen.length === 1 && builtin.takesValue ? (listed(chosen[0].domain, 1000) ?? []) : null;
      fill(
        this.details,
        values && field("Or a value to compare with", this.value),
        values &&
          html(
            "datalist",
            { id: "rule-values" },
            ...values.map((value) => html("option", { value })),
          ),
        ...(builtin.numbers ?? []).map((name, place) => field(name, this.numbers[place])),
        tick("Negate it", this.negated),
      );
    } else if (this.kind.value === EXPRESSION) {
      const edited = () => ((this.kind.value = TABLE), this.#arrange());
      fill(
        this.details,
        field("Rule", this.expression),
        rows && this.cells && truthTable(chosen, rows, this.cells, edited),
      );
    } else if (rows) {
      const cells = (this.cells ??= rows.map(() => false));
      const setAll = (/** @type {(cell: boolean) => boolean} */ change) => () => (
        (this.cells = cells.map(change)),
        this.#arrange()
      );
      const all = [
        button(
          "Allow all",
          setAll(() => true),
          { "data-key": "all" },
        ),
        button(
          "Invert",
          setAll((cell) => !cell),
          { "data-key": "invert" },
        ),
      ];
      refill(
        this.details,
        truthTable(chosen, rows, cells, () => this.#preview()),
        buttonRow(...all),
      );
    } else fill(this.details);
    this.#preview();
  }

  #preview() {
    try {
      const { text } = this.read();
      this.result.value = this.kind.value === EXPRESSION ? "" : shortened(text, 160);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.result.value = error.message;
    }
  }

  /** The rule's text and label. It throws a refusal that says what is still missing. */
  read() {
    const [text, weight] = [this.#condition(), this.weight.value.trim()];
    const wish = `prefer ${text}${weight === "1" ? "" : ` weight ${weight}`}`;
    return { text: weight ? wish : text, label: this.label.value.trim() };
  }

  #condition() {
    const [builtin, chosen] = [this.#builtin, this.#chosen];
    if (this.kind.value === EXPRESSION) return this.expression.value.trim();
    const [names, value] = [chosen.map(({ reference }) => reference), this.value.value.trim()];
    if (names.length === 1 && builtin?.takesValue && value) names.push(literal(chosen[0], value));
    const { least = 1, most = Infinity } = builtin ?? {};
    if (names.length < least || names.length > most) {
      throw new Refused(`choose ${least === most ? "" : "at least "}${counted(least, "variable")}`);
    }
    if (builtin) {
      const text = builtin.text(
        names,
        this.numbers.map((input) => input.valueAsNumber),
      );
      return this.negated.checked ? `not (${text})` : text;
    }
    const rows = rowsOf(chosen, this.mostRows);
    if (!rows)
      throw new Refused(
        `these variables make a table of more than ${counted(this.mostRows, "row")}`,
      );
    return tableText(
      chosen,
      rows.filter((_, place) => this.cells?.[place]),
    );
  }
}
