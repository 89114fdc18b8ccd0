// The gallery: the bundled problems, the given file, and earlier work in this browser.

/** @import { Workspace } from "./workspace.js" */
/** @import { Work } from "./storage.js" */

import { call } from "./api.js";
import { IS_SERVED } from "./backend.js";
import { Dialog } from "./dialog.js";
import { button, hint, html } from "./dom.js";
import { download } from "./files.js";
import { report } from "./notice.js";
import { discard, newWork, unreadable, works } from "./storage.js";
import { counted, shortened } from "./words.js";

/**
 * @param {Workspace} workspace
 * @param {string} name
 */
export async function openSample(workspace, name) {
  await workspace.open(newWork((await call("sample", { name })).draft));
}

/** @param {Workspace} workspace */
export function openGallery(workspace) {
  const dialog = new Dialog("Gallery", "gallery");
  const { given, fingerprint, samples } = workspace.server;
  /**
   * @param {string} name
   * @param {(string | Text)[]} lines
   * @param {() => unknown} open
   */
  const card = (name, lines, open) =>
    html(
      "button",
      { class: "card", onclick: () => dialog.attempt(open) },
      html("strong", {}, name),
      ...lines.map((line) => html("span", {}, line)),
    );
  /**
   * @param {HTMLElement} face
   * @param {{ id: string }} work
   * @param {string} name
   */
  const deletable = (face, work, name) => {
    const forget = () => {
      if (!confirm(`Delete ${name} from this browser?`)) return;
      discard(work);
      item.remove();
      workspace.keepAgain();
    };
    const remove =
      work.id !== workspace.work.id &&
      button("Delete", forget, { class: "slight", "aria-label": `Delete ${name}` });
    /** @type {HTMLElement} */
    const item = html("div", {}, face, remove);
    return item;
  };
  const stored = works();
  const earlier = (/** @type {Work} */ work) => {
    const { name, text } = work.draft;
    // Copies share a name and most of their lines, so each shows what the others lack.
    const linesOf = (/** @type {Work} */ { draft }) =>
      [draft.text ?? "", ...Object.values(draft.data)]
        .join("\n")
        .split("\n")
        .filter((line) => line.trim());
    const others = stored
      .filter((other) => other.draft.name === name && other.id !== work.id)
      .map((other) => new Set(linesOf(other)));
    const rarity = (/** @type {string} */ line) => others.filter((other) => other.has(line)).length;
    const own = linesOf(work)
      .sort((a, b) => rarity(a) - rarity(b))
      .slice(0, others.length > 0 ? 2 : 1);
    const edited = `Edited ${new Date(work.time).toLocaleString()}${work.id === workspace.work.id ? ", open now" : ""}`;
    const lines = [
      edited,
      counted(text?.trimEnd().split("\n").length ?? 0, "line"),
      ...own.map((line) => shortened(line.slice(0, 200), 60)),
    ];
    return deletable(
      card(name, lines, () => workspace.open(work)),
      work,
      name,
    );
  };
  const sealed = (/** @type {ReturnType<typeof unreadable>[number]} */ work) => {
    const name = work.isNewer ? "Work of a later arcwise" : "Damaged work";
    const lines = ["It cannot be opened here. Click to download it as it is stored."];
    const face = card(name, lines, () => download(`arcwise-${work.id}.json`, work.text));
    return deletable(face, work, name.toLowerCase());
  };
  const own = [
    ...(given
      ? [
          card(given.name, ["As it was when the server started"], () =>
            workspace.open(newWork(given, fingerprint)),
          ),
        ]
      : []),
    ...stored.filter((work) => work.isEdited && work.draft.text !== null).map(earlier),
    ...unreadable().map(sealed),
  ];
  const sizes = new Map(samples.map(({ name }) => [name, new Text("…")]));
  const bundled = samples.map(({ name, description }) =>
    card(name, [sizes.get(name) ?? "", description], () => openSample(workspace, name)),
  );
  // They take a while, so the page starts without them.
  call("start", {}).then((server) => {
    for (const { name, variables = 0, rules = 0 } of server.samples)
      sizes
        .get(name)
        ?.replaceWith(`${counted(variables, "variable")}, ${counted(rules, "constraint")}`);
  }, report);
  const kept = `This browser keeps what you edit at ${location.host}.${IS_SERVED ? " Work done on another port is found on that port." : ""}`;
  dialog.show(
    html(
      "section",
      { "aria-label": "Your work" },
      html("h3", {}, "Your work"),
      hint(kept),
      own.length > 0 && html("div", { class: "cards" }, ...own),
    ),
    html(
      "section",
      { "aria-label": "Samples" },
      html("h3", {}, "Samples"),
      html("div", { class: "cards" }, ...bundled),
    ),
  );
}
