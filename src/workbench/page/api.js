// Calls to the library, whether it runs in a server or in a worker.

/** @import { Message, Routes } from "./types.js" */

import { send } from "./backend.js";
import { capitalised } from "./words.js";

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
  const answer = await send(route, request, signal);
  if (signal?.aborted) throw new Refused("no longer wanted");
  if (answer.errors) throw new Refused(answer.errors, answer.isGone);
  return answer;
}
