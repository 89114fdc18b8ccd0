// JSON in the browser's storage, which may be full or blocked, or hold text that is not JSON.

/** @typedef {"localStorage" | "sessionStorage"} Area `sessionStorage` belongs to one tab. */

/**
 * @param {Area} area
 * @param {string} key
 * @returns {any}
 */
export function recall(area, key) {
  try {
    return JSON.parse(window[area].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Gives false if storage is full or forbidden.
 * @param {Area} area
 * @param {string} key
 * @param {unknown} value
 */
export function remember(area, key, value) {
  try {
    window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
