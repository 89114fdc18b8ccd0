// Passing remarks, shown over the canvas.

import { Refused } from "./api.js";
import { byId } from "./dom.js";

let timer = 0;

/** @param {string} text Nothing clears the remark. */
export function notify(text) {
  const notice = byId("notice");
  notice.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => (notice.textContent = ""), 5000 + 40 * text.length);
}

/**
 * Tells the user of a refusal. Anything else is a fault of the page, and is thrown on.
 * @param {unknown} error
 */
export function report(error) {
  if (!(error instanceof Refused)) throw error;
  notify(error.message);
}
