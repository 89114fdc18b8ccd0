// What the browser keeps over a reload: each piece of work, the tab's place in it, and preferences.

/** @import { Draft } from "./types.js" */

/**
 * @typedef {object} Work
 * @property {1} version
 * @property {string} id
 * @property {number} revision Tells whether another tab has written since this one read.
 * @property {number} time
 * @property {string | null} source The fingerprint of the given file that it started from.
 * @property {boolean} isEdited
 * @property {Draft} draft
 */

const PREFIX = "arcwise.work.";
/** Work that was only opened can be opened again, so little of it is kept. */
const MOST_UNEDITED = 4;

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

/** @returns {Work[]} The latest first. */
export function works() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const all = keys
      .map((key) => recall("localStorage", key))
      .filter((work) => work?.version === 1);
    return all.sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

/** @param {Work} work */
export function discard(work) {
  localStorage.removeItem(PREFIX + work.id);
}

/**
 * @param {Draft} draft
 * @param {string | null} source
 * @returns {Work}
 */
export function newWork(draft, source = null) {
  works()
    .filter((work) => !work.isEdited)
    .slice(MOST_UNEDITED)
    .forEach(discard);
  return {
    version: 1,
    id: crypto.randomUUID(),
    revision: 0,
    time: Date.now(),
    source,
    isEdited: false,
    draft,
  };
}

/**
 * Stores the work, as a copy if another tab has changed it meanwhile. Gives false if there is no room.
 * @param {Work} work
 */
export function keep(work) {
  const stored = recall("localStorage", PREFIX + work.id);
  if (stored && stored.revision !== work.revision) work.id = crypto.randomUUID();
  const next = { ...work, revision: work.revision + 1, time: Date.now() };
  let isKept = remember("localStorage", PREFIX + work.id, next);
  if (!isKept) {
    works()
      .filter((other) => !other.isEdited)
      .forEach(discard);
    isKept = remember("localStorage", PREFIX + work.id, next);
  }
  if (isKept) Object.assign(work, next);
  return isKept;
}
