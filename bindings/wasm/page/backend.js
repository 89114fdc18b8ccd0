// Stands in for the server: one worker solves and counts, and another answers everything else.

export const IS_SERVED = false;

const KEPT_DRAFTS = 8;

/** As bytes: Firefox lets no compiled module into a page that may not run one. @type {Uint8Array | undefined} */
let module;

/** A worker that takes requests in turn, and is replaced if it fails. */
class Lane {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Promise<unknown>} */
  #turns = Promise.resolve();
  /** Of the job that is running. */
  progress = "{}";

  /** @param {object} message */
  #exchange(message) {
    const worker = (this.#worker ??= new Worker(new URL("worker.js", import.meta.url), {
      type: "module",
    }));
    return new Promise((resolve, reject) => {
      worker.onerror = worker.onmessageerror = () => reject("the worker did not load");
      worker.onmessage = ({ data }) => {
        if (data.progress) this.progress = data.progress;
        else if (data.failure) reject(data.failure);
        else resolve(data.result);
      };
      worker.postMessage(message);
    });
  }

  /**
   * @param {string} route
   * @param {any} request
   * @param {AbortSignal} [signal] Makes it answer with what it has.
   * @returns {Promise<any>}
   */
  ask(route, request, signal) {
    const take = async () => {
      const ticket = URL.createObjectURL(new Blob());
      const revoke = () => URL.revokeObjectURL(ticket);
      signal?.addEventListener("abort", revoke);
      if (signal?.aborted) revoke();
      try {
        if (!this.#worker) module = await this.#exchange({ module });
        this.progress = "{}";
        return JSON.parse(
          await this.#exchange({ route, body: JSON.stringify(request), ticket, job: request.job }),
        );
      } catch (failure) {
        this.#worker?.terminate();
        this.#worker = null;
        const help =
          "a problem may be too large for a page, which `arcwise serve` is not limited by";
        return { errors: [{ message: `the solver failed: ${failure}`, help }] };
      } finally {
        revoke();
      }
    };
    return (this.#turns = this.#turns.then(take));
  }
}

const [quick, slow] = [new Lane(), new Lane()];
/** The drafts behind the latest problems, for the other worker to open. @type {Map<string, object>} */
const drafts = new Map();
/** @type {Map<string, AbortController>} */
const jobs = new Map();

/**
 * @param {string} route
 * @param {any} request
 */
async function runJob(route, request) {
  const [draft, stop] = [drafts.get(request.problem), new AbortController()];
  if (!draft) return { errors: [{ message: "the problem must be opened again" }], isGone: true };
  jobs.set(request.job, stop);
  const opened = await slow.ask("open", { draft }, stop.signal);
  const answer = opened.errors
    ? opened
    : await slow.ask(route, { ...request, problem: opened.view.problem }, stop.signal);
  jobs.delete(request.job);
  return answer;
}

/**
 * @param {string} route
 * @param {any} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function send(route, request, signal) {
  if (route === "solve" || route === "count") return runJob(route, request);
  if (route === "stop") return (jobs.get(request.job)?.abort(), {});
  if (route === "progress") return jobs.has(request.job) ? JSON.parse(slow.progress) : {};
  const answer = await quick.ask(route, request, signal);
  if (answer.view) {
    drafts.delete(answer.view.problem);
    drafts.set(answer.view.problem, answer.draft ?? request.draft);
    [...drafts.keys()].slice(0, -KEPT_DRAFTS).forEach((id) => drafts.delete(id));
  }
  if (route === "start") {
    // Both come while the network is still there. Without the second, only a reload needs one.
    slow.ask("stop", { job: "" });
    navigator.serviceWorker?.register("offline.js").catch(() => {});
  }
  return answer;
}
