// Notices that show over the canvas for a few seconds.

import { Refused } from "./api.js";
import { byId } from "./dom.js";

let timer = 0;

/** @param {string} text An empty text clears the notice. */
export function notify(text) {
  const notice = byId("notice");
  notice.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => (notice.textContent = ""), 5000 + 40 * text.length);
}

/**
 * Tells the user of a refusal. Any other error is a bug of the page, and is rethrown.
 * @param {unknown} error
 */
export function report(error) {
  if (!(error instanceof Refused)) throw error;
  notify(error.message);
}
