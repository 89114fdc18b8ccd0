// Sends requests to `arcwise serve`. The static site has another file in place of this one.

import { byId } from "./dom.js";

export const IS_SERVED = true;

const RETRY_MS = 700;

/**
 * A request that cannot reach the server waits, and goes through once it is back.
 * @param {string} route
 * @param {unknown} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function send(route, request, signal) {
  const [body, headers] = [JSON.stringify(request), { "content-type": "application/json" }];
  for (;;) {
    const reply = await fetch(`api/${route}`, { method: "POST", headers, body, signal })
      .then(async (response) => ({ isOk: response.ok, text: await response.text() }))
      .catch(() => null);
    if (signal?.aborted) return {};
    byId("lost").hidden = reply !== null;
    // A proxy's error page is not JSON.
    if (reply?.isOk || reply?.text.startsWith('{"errors"')) return JSON.parse(reply.text);
    if (reply) return { errors: [{ message: "the request was refused" }] };
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}
