// Answers requests with the library as WebAssembly, one at a time.
//
// A busy worker hears no message, and shared memory needs headers that a static host may not send. So
// each request comes with the URL of a blob, which the page revokes to stop it.

import init, { answer } from "./arcwise.js";
import initUnpack, { unpack } from "./unpack.js";

const POLL_MS = 150;

/** @type {{ ticket: string, job?: string, due: number, isStopped: boolean }} */
let current;

/** @param {string} url */
function isRevoked(url) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

/** The library asks this wherever it could stop. */
function isStopped() {
  if (current.isStopped || performance.now() < current.due) return current.isStopped;
  current.due = Infinity;
  if (current.job)
    postMessage({ progress: answer("progress", JSON.stringify({ job: current.job })) });
  Object.assign(current, {
    isStopped: isRevoked(current.ticket),
    due: performance.now() + POLL_MS,
  });
  return current.isStopped;
}
Object.assign(globalThis, { isStopped });

/**
 * Not every host sends the content type that streaming needs.
 * @param {string} name
 */
async function download(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be fetched (${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

async function fetchModule() {
  const [unpacker, packed] = await Promise.all(
    ["unpack_bg.wasm", "arcwise_bg.wasm.xz"].map(download),
  );
  await initUnpack({ module_or_path: unpacker });
  return unpack(packed);
}

/** @param {Uint8Array | undefined} module */
async function load(module) {
  module ??= await fetchModule();
  await init({ module_or_path: module });
  return module;
}

addEventListener("message", async ({ data: { route, body, ticket, job, module } }) => {
  try {
    if (!route) return postMessage({ result: await load(module) });
    current = { ticket, job, due: performance.now() + POLL_MS, isStopped: false };
    postMessage({ result: answer(route, body) });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
});
