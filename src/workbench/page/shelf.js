// JSON in the browser's storage, which may be full, forbidden or hold anything.

/** @typedef {"localStorage" | "sessionStorage"} Shelf The latter belongs to one tab. */

/**
 * @param {Shelf} shelf
 * @param {string} key
 * @returns {any}
 */
export function recall(shelf, key) {
  try {
    return JSON.parse(window[shelf].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Gives false if storage is full or forbidden.
 * @param {Shelf} shelf
 * @param {string} key
 * @param {unknown} value
 */
export function remember(shelf, key, value) {
  try {
    window[shelf].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
