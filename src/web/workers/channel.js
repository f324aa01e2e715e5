// The page's end of a worker. Running WebAssembly cannot be interrupted, and without special headers
// it shares no memory in which to look for a flag. So the only way to stop a call is to end its
// worker, and the next call starts another.
import { concatenate } from "./bytes.js";

/** @typedef {import("./messages.js").Note} Note */
/** @typedef {import("./messages.js").Progress} Progress */

export class Channel {
  #script;
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Promise<unknown>} */
  #lastCall = Promise.resolve();

  /** @param {URL} script A module that calls `serve`. */
  constructor(script) {
    this.#script = script;
  }

  /**
   * Calls take turns. One that reaches its time limit has that as its ending, and what it printed.
   * @param {object} message
   * @param {AbortSignal} signal
   * @param {(progress: Progress) => void} onProgress
   * @returns {Promise<any>} The worker's result.
   */
  call(message, signal, onProgress) {
    const call = this.#lastCall.then(() => this.#callNow(message, signal, onProgress));
    this.#lastCall = call.catch(() => {});
    return call;
  }

  /**
   * @param {object} message
   * @param {AbortSignal} signal
   * @param {(progress: Progress) => void} onProgress
   */
  async #callNow(message, signal, onProgress) {
    signal.throwIfAborted();
    this.#worker ??= new Worker(this.#script, { type: "module" });
    const worker = this.#worker;
    const reply = await exchange(worker, message, signal, onProgress);
    if ("failure" in reply || reply.spoilt) {
      worker.terminate();
      this.#worker = null;
    }
    if ("failure" in reply) throw new Error(reply.failure);
    return reply.result;
  }
}

/**
 * @param {Worker} worker
 * @param {object} message
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<import("./messages.js").Reply>}
 */
function exchange(worker, message, signal, onProgress) {
  return new Promise((resolve) => {
    /** @type {NonNullable<Note["printed"]>[]} */
    const pieces = [];
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    /** @param {import("./messages.js").Reply} reply */
    const finish = (reply) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      worker.onmessage = null;
      resolve(reply);
    };
    const abort = () => finish({ failure: "it was stopped" });
    const timeOut = () => finish({ result: cutShort(pieces), spoilt: true });

    signal.addEventListener("abort", abort);
    worker.onerror = (event) => finish({ failure: event.message || "a script did not load" });
    worker.onmessage = ({ data }) => {
      if (data.reply) return finish(data.reply);
      const { progress, seconds, printed } = /** @type {Note} */ (data.note);
      if (progress) onProgress(progress);
      if (printed) pieces.push(printed);
      if (seconds) {
        clearTimeout(timer);
        timer = setTimeout(timeOut, 1000 * seconds);
      }
    };
    worker.postMessage(message);
  });
}

/** @param {NonNullable<Note["printed"]>[]} pieces */
function cutShort(pieces) {
  /** @param {number[]} streams */
  const bytesOf = (...streams) =>
    concatenate(pieces.filter(({ stream }) => streams.includes(stream)).map(({ bytes }) => bytes));
  return {
    ending: { cause: "time_limit" },
    out: bytesOf(1),
    err: bytesOf(2),
    printed: bytesOf(1, 2),
  };
}
