// What one tab remembers over a reload: its work, its history of edits, and its place in the search.

/** @import { Action, Answer, Draft, Method, Routes } from "./types.js" */
/** @import { Work } from "./storage.js" */
/** @import { Tab } from "./tabs.js" */

import { recall, remember } from "./web-storage.js";
import { isDraft, isWork, works } from "./storage.js";

/** @typedef {{ past: Draft[], future: Draft[], isKept: boolean }} History */
/** @typedef {{ actions: Action[], cursor: number, furthest?: number }} Position */
/** @typedef {Position & { tab: Tab, method: Method, local?: Position & { method: Method } }} Place */
/** @typedef {{ answer: Answer, digest: string }} Kept */

/** Characters each for undo and redo, which leaves most of the tab's storage to the work. */
const MOST_HISTORY = 1_000_000;

/** @param {string} name */
function read(name) {
  const note = recall("sessionStorage", `arcwise.${name}`);
  return note?.version === 1 ? note : null;
}

/**
 * @param {string} name
 * @param {object} note
 */
function write(name, note) {
  return remember("sessionStorage", `arcwise.${name}`, { version: 1, ...note });
}

/**
 * @param {{ id: string, revision: number } | undefined} note
 * @param {{ id: string, revision: number }} work
 */
function isAbout(note, { id, revision }) {
  return note?.id === id && note.revision === revision;
}

/**
 * The last of the drafts, as many as fit.
 * @param {Draft[]} drafts
 */
function nearest(drafts) {
  let room = MOST_HISTORY;
  return drafts.slice(1 + drafts.findLastIndex((it) => (room -= JSON.stringify(it).length) < 0));
}

/**
 * Notes which work the tab has. It runs at every change, since a crash skips `noteLeaving`.
 * @param {Work} work
 * @param {string} fingerprint
 */
export function noteWork({ id, revision }, fingerprint) {
  write("tab", { id, revision, fingerprint });
}

/**
 * It stores the work too, since localStorage may be full or hold another tab's edits.
 * @param {History & { work: Work }} workspace
 * @param {Place} place
 */
export function noteLeaving({ work, past, future, isKept }, place) {
  // The work comes before an answer, which is noted after this if there is room.
  write("answer", {});
  write("place", { ...place, id: work.id, revision: work.revision });
  if (!write("history", { work, isKept, past: nearest(past), future: nearest(future) }))
    write("history", {});
}

/**
 * An answer that does not fit goes without its files, or else not at all.
 * @param {Work} work
 * @param {Kept | null} kept
 */
export function noteAnswer({ id }, kept) {
  const report = kept?.answer.report;
  const lighter = kept &&
    report && { ...kept, answer: { ...kept.answer, report: { ...report, files: [] } } };
  [kept, lighter, null].some((kept) => write("answer", { id, kept }));
}

/**
 * @param {Work} work
 * @returns {Kept | null}
 */
export function keptAnswer({ id }) {
  const note = read("answer");
  return (note?.id === id && note.kept) || null;
}

/**
 * What this tab had, or else the work that a new tab should go on with.
 * @param {Routes["start"][1]} server
 * @returns {{ work?: Work, history?: History, place?: Place }}
 */
export function resumed({ given, fingerprint }) {
  const [tab, history, place] = ["tab", "history", "place"].map(read);
  const isOwn = (/** @type {Work} */ work) =>
    work.id === tab?.id &&
    (!given ||
      tab.fingerprint === fingerprint ||
      (work.isEdited && work.draft.name === given.name));
  const canOpen = (/** @type {Work} */ work) =>
    work.draft.text !== null || work.source === fingerprint;
  const isWhole =
    isWork(history?.work) &&
    isAbout(tab, history.work) &&
    [history.past, history.future].every((list) => Array.isArray(list) && list.every(isDraft));
  const all = [...(isWhole && isOwn(history.work) ? [history.work] : []), ...works()].filter(
    canOpen,
  );
  const work = all.find(isOwn) ?? all.find((work) => !given || work.source === fingerprint);
  return {
    work,
    history: work && work === history?.work ? history : undefined,
    place: work && isAbout(place, work) ? place : undefined,
  };
}
