// A page's one way to the engine. Whatever takes time happens in a worker, so that the page stays
// responsive, and a compiler or a program that never ends costs only its own worker. Nothing is
// fetched until it is needed.
//
// The engine cannot wait (see engine/computer.hpp). It names what it needs, and is asked again with
// that added to its answers, until it responds.
import { Channel } from "./workers/channel.js";
import { fetchSiteFile } from "./workers/downloads.js";

/** @typedef {import("./workers/messages.js").Progress} Progress */
/** @typedef {import("./workers/messages.js").Need} Need */
/** @typedef {import("./workers/messages.js").Answer} Answer */

const engine = new Channel(new URL("workers/engine.js", import.meta.url));
const compiler = new Channel(new URL("workers/compiler.js", import.meta.url));
const program = new Channel(new URL("workers/program.js", import.meta.url));

let stopping = new AbortController();

/**
 * Several requests may be under way at once. Rejects only if the engine cannot be loaded, or crashes.
 * @param {import("./protocol.js").Request & {language?: string}} request
 * @param {(progress: Progress) => void} [onProgress]
 * @returns {Promise<import("./protocol.js").Response | null>} Null if `stop` ended it.
 */
export async function ask(request, onProgress = () => {}) {
  const { signal } = stopping;
  /** @type {{request: string, answers: Answer[]}} */
  const question = { request: JSON.stringify(request), answers: [] };
  try {
    for (;;) {
      const { response, need } = await engine.call(question, signal, onProgress);
      if (response !== undefined) return JSON.parse(response);
      question.answers.push(await supply(need, signal, onProgress));
    }
  } catch (error) {
    if (signal.aborted) return null;
    throw error;
  }
}

/** Ends every request that is under way. */
export function stop() {
  stopping.abort();
  stopping = new AbortController();
}

/**
 * @param {Need} need
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Answer>}
 */
async function supply(need, signal, onProgress) {
  try {
    if (need.do === "fetch") return { bytes: await fetchSiteFile(need.path, signal) };
    return await (need.do === "compile" ? compiler : program).call(need, signal, onProgress);
  } catch (error) {
    signal.throwIfAborted();
    return { failure: error instanceof Error ? error.message : String(error) };
  }
}
