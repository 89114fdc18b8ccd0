// Files coming in by picker or drop, and going out as downloads.

/** @import { Draft } from "./types.js" */
/** @import { App } from "./main.js" */

import { Refused, call } from "./api.js";
import { Dialog } from "./dialog.js";
import { button, field, html } from "./dom.js";
import { notify } from "./notice.js";
import { newWork } from "./storage.js";
import { svgText } from "./svg-export.js";
import { capitalised } from "./words.js";

/** @type {{ to: "model" | "xml" | "csp" | "cnf" | "svg", name: string, about: string }[]} */
const TARGETS = [
  { to: "model", name: "Save as model", about: "The modelling language. It keeps everything." },
  { to: "xml", name: "Save as CSPIF", about: "XML for the CISpace applets, with every position." },
  {
    to: "csp",
    name: "Export rank-3",
    about: "Boolean relations, with the same number of solutions.",
  },
  { to: "cnf", name: "Export CNF", about: "DIMACS clauses, with the same number of solutions." },
  { to: "svg", name: "Export SVG", about: "The network as it looks now." },
];

/** @param {string} text In base 64. */
export function bytesOf(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/**
 * @param {string} name
 * @param {BlobPart} text
 */
export function download(name, text) {
  // As plain text, some browsers would add `.txt` to the name.
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name.replace(/^.*[/\\]/, "") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Downloads the text and its data files as they stand, and gives their names.
 * @param {Pick<Draft, "name" | "text"> & { data: Record<string, BlobPart> }} draft
 */
export function downloadDraft({ name, text, data }) {
  /** @type {[string, BlobPart][]} */
  const files = [[name, text ?? ""], ...Object.entries(data)];
  files.forEach(([file, content]) => download(file, content));
  return files.map(([file]) => file);
}

/**
 * @param {File} file
 * @returns {Promise<{ name: string, bytes: string }>}
 */
function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, bytes: String(reader.result).split("base64,")[1] ?? "" });
    reader.onerror = () =>
      reject(
        new Refused([{ message: `cannot read ${file.name}`, help: "open files, not folders" }]),
      );
    reader.readAsDataURL(file);
  });
}

/**
 * Opens a problem with its data, or gives data to the one that is open.
 * @param {App} app
 * @param {File[]} files
 */
export async function openFiles({ workspace }, files) {
  if (files.length === 0) return;
  const most = workspace.server.limits.textBytes;
  if (files.reduce((sum, { size }) => sum + size, 0) > most) {
    const help = "`arcwise serve FILE` opens a file of any size";
    throw new Refused([
      { message: `the page opens at most ${Math.round(most / 2 ** 20)} MB`, help },
    ]);
  }
  const { draft, data, notes } = await call("import", {
    files: await Promise.all(files.map(encoded)),
    // Only the names of its data matter.
    draft: {
      ...workspace.draft,
      data: Object.fromEntries(Object.keys(workspace.draft.data).map((name) => [name, ""])),
    },
  });
  const told = (/** @type {string} */ name) =>
    `${name in workspace.draft.data ? "replaced" : "added"} ${name} in the data of ${workspace.draft.name}`;
  const added = draft ? [] : Object.keys(data).map(told);
  if (draft) await workspace.open(newWork(draft));
  else await workspace.change({ data: { ...workspace.draft.data, ...data } });
  notify([...notes, ...added].map((note) => `${capitalised(note)}.`).join(" "));
}

/**
 * @param {App} app
 * @param {string} text A sudoku, or a link to one.
 */
export function openText(app, text) {
  return openFiles(app, [new File([text], "puzzle.txt")]);
}

/**
 * A draft holds a workbook as text, which a spreadsheet program would not open.
 * @param {Draft["data"]} data
 */
async function asFiles(data) {
  const file = async (/** @type {[string, string]} */ [name, text]) => [
    name,
    text.startsWith('sheet="') ? bytesOf((await call("workbook", { text })).bytes) : text,
  ];
  return Object.fromEntries(await Promise.all(Object.entries(data).map(file)));
}

/** @param {App} app */
export function saveDialog({ workspace, canvas }) {
  const dialog = new Dialog("Save or export");
  const stem = html("input", {
    value: workspace.draft.name.replace(/\.[^.]*$/, ""),
    autocomplete: "off",
  });
  const named = (/** @type {string} */ extension) =>
    `${stem.value.trim().replace(/\.(model|xml|csp|cnf|fzn|svg|sudoku)$/i, "") || "untitled"}${extension}`;
  /**
   * @param {Parameters<typeof downloadDraft>[0]} saved
   * @param {string[]} notes
   */
  const finish = (saved, notes = []) => {
    const said = [`saved ${downloadDraft(saved).join(", ")}`, ...notes];
    notify(said.map((note) => `${capitalised(note)}.`).join(" "));
  };
  const save = async (/** @type {(typeof TARGETS)[number]["to"]} */ to) => {
    const [{ draft }, name] = [workspace, named(`.${to}`)];
    if (to === "svg") return canvas.drawing && download(name, svgText(canvas.drawing));
    const places = to === "xml" ? canvas.allPlaces() : draft.places;
    const { text, notes } = await call("export", { draft: { ...draft, places }, to });
    finish({ name, text, data: to === "model" ? await asFiles(draft.data) : {} }, notes);
  };
  const saveText = () =>
    finish({ ...workspace.draft, name: named(workspace.draft.name.match(/\.[^.]*$/)?.[0] ?? "") });
  // A text with errors cannot be converted, but it is still somebody's work.
  const rows =
    workspace.errors.length > 0 && workspace.draft.text !== null
      ? [
          button("Save the text", () => dialog.attempt(saveText), { class: "primary" }),
          html("span", { class: "hint" }, "As it stands. Mend its errors for the other formats."),
        ]
      : TARGETS.flatMap(({ to, name, about }) => [
          button(name, () => dialog.attempt(() => save(to)), {
            class: to === "model" ? "primary" : null,
            disabled: to === "svg" && !canvas.drawing,
          }),
          html("span", { class: "hint" }, about),
        ]);
  const own =
    workspace.errors.length === 0 && workspace.view?.format === "sudoku"
      ? [
          button("Save the puzzle", () => dialog.attempt(saveText)),
          html(
            "span",
            { class: "hint" },
            "As text. `arcwise sudoku convert` makes a link or a print of it.",
          ),
        ]
      : [];
  rows.unshift(...own);
  dialog.show(field("File name", stem), html("div", { class: "targets" }, ...rows));
  dialog.body.querySelector("button")?.focus();
}
