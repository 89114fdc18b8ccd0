// Buttons that stand for values, of which any number can be chosen.

import { button, group } from "./dom.js";

/**
 * @param {string} label What the choice is for.
 * @param {string[]} values
 * @param {Set<string>} chosen Kept up to date.
 */
export function valueChips(label, values, chosen) {
  const chip = (/** @type {string} */ value) => {
    const toggle = () =>
      (element.ariaPressed = String(!chosen.delete(value) && Boolean(chosen.add(value))));
    const element = button(value, toggle, { "aria-pressed": chosen.has(value) });
    return element;
  };
  return group(label, "chips", ...values.map(chip));
}
