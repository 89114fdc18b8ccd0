// Each piece of work, as the browser keeps it. `docs/workbench-server.md` gives the format.

/** @import { Draft } from "./types.js" */

import { recall, remember } from "./web-storage.js";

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

/**
 * @param {any} record
 * @param {(value: any) => boolean} fits
 */
function isRecordOf(record, fits) {
  return record instanceof Object && Object.values(record).every(fits);
}

/**
 * @param {any} draft
 * @returns {draft is Draft}
 */
export function isDraft(draft) {
  return (
    typeof draft?.name === "string" &&
    (draft.text === null || typeof draft.text === "string") &&
    isRecordOf(draft.data, (text) => typeof text === "string") &&
    isRecordOf(
      draft.places,
      (point) => Array.isArray(point) && point.length === 2 && point.every(Number.isFinite),
    )
  );
}

/**
 * @param {any} work
 * @returns {work is Work}
 */
export function isWork(work) {
  return (
    work?.version === 1 &&
    typeof work.id === "string" &&
    [work.revision, work.time].every(Number.isFinite) &&
    typeof work.isEdited === "boolean" &&
    isDraft(work.draft)
  );
}

/** `randomUUID` is missing on a site without HTTPS. */
export function newId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join(
    "-",
  );
}

/** The ids of all stored work, readable or not. */
function ids() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

/** @param {string} id */
function read(id) {
  const work = recall("localStorage", PREFIX + id);
  return isWork(work) && work.id === id ? work : null;
}

/** The latest first. */
export function works() {
  return ids()
    .flatMap((id) => read(id) ?? [])
    .sort((a, b) => b.time - a.time);
}

/** What is damaged, or from a later release. Only the user may delete it. */
export function unreadable() {
  return ids()
    .filter((id) => !read(id))
    .map((id) => ({
      id,
      text: localStorage.getItem(PREFIX + id) ?? "",
      isNewer: recall("localStorage", PREFIX + id)?.version > 1,
    }));
}

/** @param {{ id: string }} work */
export function discard({ id }) {
  localStorage.removeItem(PREFIX + id);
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
    id: newId(),
    revision: 0,
    time: Date.now(),
    source,
    isEdited: false,
    draft,
  };
}

/**
 * Stores the work, under a new id if another tab has overwritten it. Gives false if there is no room.
 * @param {Work} work
 */
export function keep(work) {
  const isTaken = ids().includes(work.id) && read(work.id)?.revision !== work.revision;
  const id = isTaken ? newId() : work.id;
  const next = { ...work, id, revision: work.revision + 1, time: Date.now() };
  let isKept = remember("localStorage", PREFIX + id, next);
  if (!isKept) {
    works()
      .filter((other) => !other.isEdited)
      .forEach(discard);
    isKept = remember("localStorage", PREFIX + id, next);
  }
  if (isKept) Object.assign(work, next);
  return isKept;
}
