// The buttons of the header and the canvas, the keyboard's shortcuts, and dropped files.

/** @import { App } from "./main.js" */

import { Workspace } from "./workspace.js";
import { Dialog } from "./dialog.js";
import { byId } from "./dom.js";
import { downloadDraft, openFiles, openText, saveDialog } from "./files.js";
import { openGallery } from "./gallery.js";
import { shareDialog } from "./link.js";
import { report } from "./notice.js";
import { addRule } from "./rule-dialog.js";
import { recall, remember } from "./web-storage.js";
import { newWork } from "./storage.js";
import { addVariable } from "./variable-dialog.js";

/** The button that each key presses. @type {Record<string, string | undefined>} */
const KEYS = {
  ...{
    s: "step",
    f: "fine",
    b: "back",
    a: "settle",
    n: "play",
    k: "abandon",
    r: "reset",
    escape: "stop",
  },
  ...{
    v: "add-variable",
    c: "add-rule",
    "+": "zoom-in",
    "=": "zoom-in",
    "-": "zoom-out",
    0: "fit",
    "?": "help",
  },
};
/** @type {Record<string, string | undefined>} */
const CONTROL_KEYS = { z: "undo", y: "redo", s: "save", o: "open" };

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const [key, target] = [
    event.key.toLowerCase(),
    event.target instanceof Element ? event.target : null,
  ];
  if (event.defaultPrevented || event.altKey || document.querySelector("dialog")) return;
  const isTyping = target?.matches("textarea, input:not([type=range], [type=checkbox])");
  let id = isTyping ? undefined : KEYS[key];
  if (event.ctrlKey || event.metaKey) {
    id = key === "z" && event.shiftKey ? "redo" : CONTROL_KEYS[key];
    // A field has its own history. The editor's is the model's.
    if (isTyping && !target?.closest("#editor") && (id === "undo" || id === "redo")) return;
  } else if (target?.matches("select") && /^\S$/.test(key)) {
    // A menu would jump to the choice with that letter, and so start another search.
    event.preventDefault();
  }
  if (!id || !byId(id).checkVisibility()) return;
  event.preventDefault();
  byId(id).click();
}

/**
 * A button that turns a class of the page on and off, and is remembered.
 * @param {string} name
 * @param {boolean} isUsual
 */
function preference(name, isUsual) {
  const set = (/** @type {boolean} */ isOn) => {
    byId(name).ariaPressed = String(isOn);
    document.documentElement.dataset[name] = String(isOn);
  };
  set(recall("localStorage", `arcwise.${name}`) ?? isUsual);
  byId(name).addEventListener("click", () => {
    const isOn = byId(name).ariaPressed !== "true";
    remember("localStorage", `arcwise.${name}`, isOn);
    set(isOn);
    dispatchEvent(new Event("preference"));
  });
}

export function bindPreferences() {
  preference("dark", matchMedia("(prefers-color-scheme: dark)").matches);
  preference("large", false);
}

/** @param {App} app */
export function bindCommands(app) {
  const { workspace, canvas } = app;
  const picker = byId("picker", HTMLInputElement);
  const commands = {
    new: () => workspace.open(newWork(Workspace.blank())),
    open: () => picker.click(),
    gallery: () => openGallery(workspace),
    save: () => saveDialog(app),
    share: () => shareDialog(workspace).catch(report),
    undo: () => workspace.undo(),
    redo: () => workspace.redo(),
    help: () =>
      new Dialog("Help").show(byId("manual", HTMLTemplateElement).content.cloneNode(true)),
    rescue: () => downloadDraft(workspace.draft),
    "add-variable": () => addVariable(app),
    "add-rule": () => addRule(app),
    tidy: () => canvas.tidy(),
    fit: () => canvas.fit(),
    "zoom-in": () => canvas.viewport.zoom(1.3),
    "zoom-out": () => canvas.viewport.zoom(1 / 1.3),
  };
  for (const [id, command] of Object.entries(commands)) {
    byId(id).addEventListener("click", () => byId(id).ariaDisabled !== "true" && command());
  }
  picker.addEventListener("change", () => {
    openFiles(app, [...(picker.files ?? [])]).catch(report);
    picker.value = "";
  });
  addEventListener("preference", () => canvas.refit());
  addEventListener("keydown", shortcut);
  addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData?.getData("text") ?? "";
    const isField = target instanceof Element && target.matches("input, textarea");
    if (!isField && /f-puzzles|sudokupad/.test(text)) openText(app, text).catch(report);
  });
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    document.querySelector("dialog")?.close();
    openFiles(app, [...event.dataTransfer.files]).catch(report);
  });
  addEventListener(
    "beforeunload",
    (event) => !workspace.isKept && workspace.work.isEdited && event.preventDefault(),
  );
}
