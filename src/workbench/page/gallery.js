// The gallery: the bundled problems, the given file, and earlier work in this browser.

/** @import { Bench } from "./bench.js" */
/** @import { Work } from "./storage.js" */

import { call } from "./api.js";
import { Dialog } from "./dialog.js";
import { button, html } from "./dom.js";
import { discard, newWork, works } from "./storage.js";
import { counted } from "./words.js";

/**
 * @param {Bench} bench
 * @param {string} name
 */
export async function openSample(bench, name) {
  await bench.open(newWork((await call("sample", { name })).draft));
}

/** @param {Bench} bench */
export function openGallery(bench) {
  const dialog = new Dialog("Gallery", "gallery");
  const { given, fingerprint, samples } = bench.server;
  /**
   * @param {string} name
   * @param {string[]} lines
   * @param {() => unknown} open
   */
  const card = (name, lines, open) =>
    html(
      "button",
      { class: "card", onclick: () => dialog.attempt(open) },
      html("strong", {}, name),
      ...lines.map((line) => html("span", {}, line)),
    );
  const earlier = (/** @type {Work} */ work) => {
    const forget = () =>
      confirm(`Delete your edits to ${work.draft.name} from this browser?`) &&
      (discard(work), item.remove());
    const remove =
      work.id !== bench.work.id &&
      button("Delete", forget, { class: "slight", "aria-label": `Delete ${work.draft.name}` });
    /** @type {HTMLElement} */
    const item = html(
      "div",
      {},
      card(work.draft.name, [`Edited ${new Date(work.time).toLocaleString()}`], () =>
        bench.open(work),
      ),
      remove,
    );
    return item;
  };
  const own = [
    ...(given
      ? [
          card(given.name, ["As it was when the server started"], () =>
            bench.open(newWork(given, fingerprint)),
          ),
        ]
      : []),
    ...works()
      .filter((work) => work.isEdited && work.draft.text !== null)
      .map(earlier),
  ];
  const bundled = samples.map(({ name, description, variables, rules }) =>
    card(
      name,
      [`${counted(variables, "variable")}, ${counted(rules, "constraint")}`, description],
      () => openSample(bench, name),
    ),
  );
  dialog.show(
    own.length > 0 &&
      html(
        "section",
        { "aria-label": "Your work" },
        html("h3", {}, "Your work"),
        html("div", { class: "cards" }, ...own),
      ),
    html(
      "section",
      { "aria-label": "Samples" },
      html("h3", {}, "Samples"),
      html("div", { class: "cards" }, ...bundled),
    ),
  );
}
