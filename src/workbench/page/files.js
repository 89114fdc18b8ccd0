// Files coming in by picker or drop, and going out as downloads.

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

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  // As plain text, some browsers would add `.txt` to the name.
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name.replace(/^.*[/\\]/, "") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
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
export async function openFiles({ bench }, files) {
  if (files.length === 0) return;
  const most = bench.server.limits.textBytes;
  if (files.reduce((sum, { size }) => sum + size, 0) > most) {
    const help = "`arcwise serve FILE` opens a file of any size";
    throw new Refused([
      { message: `the page opens at most ${Math.round(most / 2 ** 20)} MB`, help },
    ]);
  }
  const { draft, data, notes } = await call("import", {
    files: await Promise.all(files.map(encoded)),
  });
  if (draft) await bench.open(newWork({ ...draft, data: { ...draft.data, ...data } }));
  else await bench.change({ data: { ...bench.draft.data, ...data } });
  const added = draft
    ? []
    : [`added ${Object.keys(data).join(", ")} to the data of ${bench.draft.name}`];
  notify([...notes, ...added].map((note) => `${capitalised(note)}.`).join(" "));
}

/** @param {App} app */
export function saveDialog({ bench, canvas }) {
  const dialog = new Dialog("Save or export");
  const stem = html("input", {
    value: bench.draft.name.replace(/\.[^.]*$/, ""),
    autocomplete: "off",
  });
  const save = async (/** @type {(typeof TARGETS)[number]["to"]} */ to) => {
    const [{ draft, errors, view }, name] = [bench, `${stem.value.trim() || "untitled"}.${to}`];
    if (to === "svg") return canvas.drawing && download(name, svgText(canvas.drawing));
    // A model with errors is still somebody's work.
    const isRaw = to === "model" && errors.length > 0 && (view?.format ?? "model") === "model";
    const places = to === "xml" ? canvas.allPlaces() : draft.places;
    const { text, notes } = isRaw
      ? { text: draft.text ?? "", notes: [] }
      : await call("export", { draft: { ...draft, places }, to });
    download(name, text);
    const data = to === "model" ? Object.entries(draft.data) : [];
    data.forEach(([file, content]) => download(file, content));
    notify(
      [
        `Saved ${[name, ...data.map(([file]) => file)].join(", ")}.`,
        ...notes.map((note) => `${capitalised(note)}.`),
      ].join(" "),
    );
  };
  const rows = TARGETS.flatMap(({ to, name, about }) => [
    button(name, () => dialog.attempt(() => save(to)), {
      class: to === "model" ? "primary" : null,
      disabled: to === "svg" && !canvas.drawing,
    }),
    html("span", { class: "hint" }, about),
  ]);
  dialog.show(field("File name", stem), html("div", { class: "targets" }, ...rows));
  dialog.body.querySelector("button")?.focus();
}
