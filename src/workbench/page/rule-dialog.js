// The dialogs of a constraint: adding one, and reading or editing one that exists.

/** @import { App } from "./main.js" */

import { rowsOf } from "./builtins.js";
import { Dialog } from "./dialog.js";
import { button, buttonRow, group, hint, html, submit } from "./dom.js";
import { notify } from "./notice.js";
import { RuleForm } from "./rule-form.js";
import { truthTable } from "./truth-table.js";
import { shortened } from "./words.js";

/** @param {App} app */
export function addRule({ workspace, canvas }) {
  const variables = workspace.network?.variables;
  if (!variables?.length) return notify("A constraint needs a variable: add one first.");
  const [dialog, form] = [
    new Dialog("Add a constraint"),
    new RuleForm(variables, workspace.server.limits.tableRows, null),
  ];
  const add = () => workspace.edit({ kind: "add-rule", ...form.read() }, canvas.places());
  dialog.show(dialog.form(add, ...form.elements, submit("Add")));
  form.kind.focus();
}

/**
 * @param {App} app
 * @param {number} index
 */
export async function openRule(app, index) {
  const { workspace, canvas } = app;
  const {
    network,
    server: { limits },
  } = workspace;
  if (!network) return;
  const rule = network.rules[index];
  const scope = rule.scope.map((variable) => network.variables[variable]);
  const rows = scope.length > 0 ? rowsOf(scope, limits.tableRows) : null;
  const cells = rows?.length ? (await workspace.ask("table", { rule: index })).cells : null;
  const dialog = new Dialog(`${rule.isWish ? "Wish" : "Constraint"} ${rule.name}`);
  const arc = (/** @type {number} */ variable) =>
    button(network.variables[variable].name, () =>
      dialog.attempt(() => void app.revise({ rule: index, variable })),
    );
  const arcs = group(
    "Revise an arc",
    "chips",
    html("span", {}, "Revise its arc to"),
    ...rule.scope.map(arc),
  );
  const asText = button(`Show line ${rule.line}`, () => (dialog.close(), app.showLine(rule.line)));
  if (rule.written === null) {
    return void dialog.show(
      html("output", {}, shortened(rule.text, 600)),
      !rule.isWish && arcs,
      rows && cells && truthTable(scope, rows, cells, null),
      buttonRow(hint("It is one of a repeated rule, which is edited as text."), asText),
    );
  }
  const old = {
    scope: rule.scope,
    text: rule.written,
    label: rule.label ?? "",
    weight: rule.weight,
    cells,
  };
  const form = new RuleForm(network.variables, limits.tableRows, old);
  const remove = () => workspace.edit({ kind: "remove-rule", rule: index }, canvas.places());
  dialog.show(
    !rule.isWish && scope.length > 0 && arcs,
    dialog.form(
      () => workspace.edit({ kind: "change-rule", rule: index, ...form.read() }, canvas.places()),
      html("h3", {}, "Edit"),
      ...form.elements,
      buttonRow(
        submit("Apply"),
        asText,
        button("Delete", () => dialog.attempt(remove), { class: "danger" }),
      ),
    ),
  );
}
