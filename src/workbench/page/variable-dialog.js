// The dialogs of a variable: adding one, and splitting, questioning or editing one that exists.

/** @import { Point, Variable } from "./types.js" */
/** @import { App } from "./main.js" */
/** @import { Run } from "./run.js" */

import { Refused } from "./api.js";
import { valueChips } from "./chips.js";
import { Dialog } from "./dialog.js";
import { button, buttonRow, field, hint, html, submit } from "./dom.js";
import { first, has, listed, randomPart, size, summary } from "./domain.js";
import { isSteered } from "./picture.js";
import { shortened } from "./words.js";

const MOST_CHIPS = 120;
const HINT = "Such as 1..4, or red, green, blue, or true, false";

/**
 * @param {string} name
 * @param {string} domain
 */
function inputs(name, domain) {
  const typed = { required: true, autocomplete: "off", spellcheck: "false" };
  const [nameInput, domainInput] = [
    html("input", { ...typed, value: name }),
    html("input", { ...typed, value: domain }),
  ];
  return {
    nameInput,
    fields: [field("Name", nameInput), field("Domain", domainInput), hint(HINT)],
    read: () => ({ name: nameInput.value.trim(), domain: domainInput.value }),
  };
}

/**
 * @param {App} app
 * @param {Point} [point] In the drawing.
 */
export function addVariable({ workspace, canvas }, [x, y] = canvas.freePoint()) {
  const variables = workspace.network?.variables;
  if (!variables) return;
  const letter = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find(
    (it) => !variables.some(({ name }) => name === it),
  );
  const { nameInput, fields, read } = inputs(
    letter ?? `X${variables.length + 1}`,
    variables.at(-1)?.written ?? "1..4",
  );
  const dialog = new Dialog("Add a variable");
  const add = () =>
    workspace.edit(
      { kind: "add-variable", ...read(), position: canvas.stored({ x, y }) },
      canvas.places(),
    );
  dialog.show(dialog.form(add, ...fields, submit("Add")));
  nameInput.select();
  nameInput.focus();
}

/**
 * @param {App} app
 * @param {Dialog} dialog
 * @param {Run} run
 * @param {number} index
 * @param {string} [value] Chosen to begin with.
 */
function splitting(app, dialog, run, index, value) {
  const [variable, domain] = [run.network.variables[index], run.replay.state.domains[index]];
  const left = `Left: {${shortened(summary(variable, domain), 300)}}`;
  if (size(domain) < 2n) return [html("p", {}, `${left}, so there is nothing to split.`)];
  const split = (/** @type {string[]} */ values) => {
    if (values.length === 0) throw new Refused("choose the values to try first");
    if (values.length === Number(size(domain)) && !values.join().includes("..")) {
      throw new Refused("leave at least one value for the other part");
    }
    app.tabs.watch("search");
    app.search.choose({ kind: "split", variable: index, values });
  };
  const [values, chosen] = [
    listed(domain, MOST_CHIPS),
    new Set(value === undefined ? [] : [value]),
  ];
  const typed = html("input", { placeholder: shortened(first(domain, 3n).join(", "), 30) });
  const read = () =>
    values
      ? [...chosen]
      : typed.value
          .split(",")
          .map((it) => it.trim())
          .filter(Boolean);
  const form = dialog.form(
    () => split(read()),
    html("h3", {}, "Split the domain"),
    hint(values ? "Choose the values to try first. The rest wait for a backtrack." : left),
    values
      ? valueChips("Values to try first", values, chosen)
      : field("Values to try first", typed),
    buttonRow(
      submit("Split"),
      button("Split in half", () => dialog.attempt(() => split(first(domain, size(domain) / 2n)))),
      button("Split at random", () => dialog.attempt(() => split(randomPart(domain)))),
    ),
  );
  return [form];
}

/**
 * @param {App} app
 * @param {Dialog} dialog
 * @param {Run} run
 * @param {Variable} variable
 * @param {number[]} losses
 */
function reasons(app, dialog, run, variable, losses) {
  const item = (/** @type {number} */ index) => {
    const { removed = [], sentence } = run.replay.steps[index];
    const visit = () => {
      dialog.close();
      app.tabs.watch("search");
      app.search.seek(index + 1);
    };
    const values = html("s", {}, shortened(summary(variable, removed), 40));
    return html(
      "li",
      {},
      values,
      html("span", {}, sentence.split("; back on the queue")[0]),
      button(`Go to step ${index + 1}`, visit),
    );
  };
  return html("ul", { class: "reasons" }, ...losses.slice(-50).map(item));
}

/**
 * @param {App} app
 * @param {number} index
 * @param {string} [value] The one that was clicked.
 */
export function openVariable(app, index, value) {
  const {
    workspace,
    canvas,
    search: { run },
  } = app;
  const variable = workspace.network?.variables[index];
  if (!run || !variable) return;
  const losses = run.replay.losses(index);
  const cause =
    value === undefined
      ? undefined
      : losses.find((step) => has(run.replay.steps[step].removed ?? [], value));
  if (cause !== undefined && app.tabs.mode === "search") {
    const dialog = new Dialog(`Why ${variable.name} is not ${value}`);
    return void dialog.show(reasons(app, dialog, run, variable, [cause]));
  }
  const dialog = new Dialog(`Variable ${variable.name}`);
  const { fields, read } = inputs(variable.name, variable.written ?? "");
  const remove = () =>
    workspace.edit({ kind: "remove-variable", variable: index }, canvas.places());
  const editing = dialog.form(
    () => workspace.edit({ kind: "change-variable", variable: index, ...read() }, canvas.places()),
    html("h3", {}, "Edit"),
    ...fields,
    buttonRow(
      html("button", {}, "Apply"),
      button("Delete", () => dialog.attempt(remove), { class: "danger" }),
    ),
  );
  dialog.show(
    ...(isSteered(run.method)
      ? splitting(app, dialog, run, index, cause === undefined ? value : undefined)
      : []),
    losses.length > 0 &&
      html(
        "section",
        {},
        html("h3", {}, "Removed values"),
        reasons(app, dialog, run, variable, losses),
      ),
    variable.written === null ? hint("It belongs to an array, which is edited as text.") : editing,
  );
}
