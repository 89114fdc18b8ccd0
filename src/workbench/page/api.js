// Calls to the server. A call that cannot reach it waits, and goes through once it is back.

/** @import { Message, Routes } from "./types.js" */

import { byId } from "./dom.js";
import { capitalised } from "./words.js";

const RETRY_MS = 700;

/** The server understood the request, and says why it cannot be met. */
export class Refused extends Error {
  /**
   * @param {Message[] | string} why
   * @param {boolean} isGone
   */
  constructor(why, isGone = false) {
    const messages = typeof why === "string" ? [{ message: why }] : why;
    const [{ message, help }] = messages;
    super(capitalised(help ? `${message} (${help})` : message));
    this.messages = messages;
    this.isGone = isGone;
  }
}

/**
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Routes[R][0]} request
 * @param {AbortSignal} [signal] Aborting it makes the call throw `Refused`.
 * @returns {Promise<Routes[R][1]>}
 */
export async function call(route, request, signal) {
  const [body, headers] = [JSON.stringify(request), { "content-type": "application/json" }];
  for (;;) {
    const reply = await fetch(`api/${route}`, { method: "POST", headers, body, signal })
      .then(async (response) => ({ isOk: response.ok, text: await response.text() }))
      .catch(() => null);
    if (signal?.aborted) throw new Refused("no longer wanted");
    byId("lost").hidden = reply !== null;
    if (reply === null) {
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
      continue;
    }
    // A proxy's error page is not JSON.
    const isJson = reply.isOk || reply.text.startsWith('{"errors"');
    const answer = isJson
      ? JSON.parse(reply.text)
      : { errors: [{ message: "the request was refused" }] };
    if (answer.errors) throw new Refused(answer.errors, answer.isGone);
    return answer;
  }
}
