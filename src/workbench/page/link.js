// A link that carries a draft in its fragment, which a browser never sends to the host.

/** @import { Draft } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */
import { Refused } from "./api.js";
import { IS_SERVED } from "./backend.js";
import { Dialog } from "./dialog.js";
import { button, field, hint, html } from "./dom.js";
import { bytesOf } from "./files.js";
import { openSample } from "./gallery.js";
import { isDraft, newWork } from "./storage.js";

/** Characters. Browsers take more, but mail and chat programs may not take this many. */
const LONGEST = 500_000;

/** @param {Draft} draft */
async function packed(draft) {
  const stream = new Blob([JSON.stringify(draft)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} text
 * @param {number} room In bytes, once unpacked.
 * @returns {Promise<Draft>}
 */
async function unpacked(text, room) {
  const help = "`arcwise serve FILE` opens a file of any size";
  const read = async () => {
    const stream = new Blob([bytesOf(text.replaceAll("-", "+").replaceAll("_", "/"))]).stream();
    const reader = stream.pipeThrough(new DecompressionStream("deflate")).getReader();
    const parts = [];
    for (let part; room >= 0 && (part = (await reader.read()).value); room -= part.length)
      parts.push(part);
    return JSON.parse(await new Blob(parts).text());
  };
  const draft = await read().catch(() => null);
  if (room < 0)
    throw new Refused([{ message: "the model in this link is too large for the page", help }]);
  if (!isDraft(draft) || draft.text === null)
    throw new Refused("this link is damaged or cut short");
  return { name: draft.name, text: draft.text, data: draft.data, places: draft.places };
}

/**
 * Opens what the address names, and says whether it named anything. A reload then keeps any edits.
 * @param {Workspace} workspace
 */
export async function openLink(workspace) {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [model, sample] = [fragment.get("model"), fragment.get("sample")];
  if (model === null && sample === null) return false;
  history.replaceState(null, "", location.pathname + location.search);
  if (sample !== null) await openSample(workspace, sample);
  else
    await workspace.open(newWork(await unpacked(model ?? "", workspace.server.limits.textBytes)));
  return true;
}

/** @param {Workspace} workspace */
export async function shareDialog({ draft }) {
  const text = draft.text === null ? null : await packed(draft);
  if (text === null || text.length > LONGEST)
    throw new Refused("this model is too large for a link: save it as a file");
  const link = html("input", {
    readonly: true,
    value: new URL(`#model=${text}`, location.href).href,
  });
  const dialog = new Dialog("Share a link");
  const copy = () =>
    navigator.clipboard
      .writeText(link.value)
      .catch(() => Promise.reject(new Refused("copy it with Ctrl+C")));
  const reach = IS_SERVED
    ? "It opens only where `arcwise serve` runs on this port."
    : "None of it is sent to this site's host.";
  dialog.show(
    field("Link", link),
    hint(`The link itself holds the model and its data. ${reach}`),
    navigator.clipboard && button("Copy", () => dialog.attempt(copy), { class: "primary" }),
  );
  link.select();
}
