// How a program ended. Browsers tell one trap from another only in words, and each has its own.

/**
 * @typedef {"abort" | "bad_address" | "arithmetic" | "stack_overflow" | "trap"} Crash
 * @typedef {object} Ending
 * @property {"exit" | Crash | "output_limit" | "file_limit" | "memory_limit"} cause
 * @property {number} code The exit status; for a crash, the signal that Linux would have sent.
 * @property {string} detail The browser's own words, if it had any.
 */

/** @type {Record<Crash, number>} */
const signals = { trap: 4, abort: 6, arithmetic: 8, bad_address: 11, stack_overflow: 11 };

/** Thrown through the program, to stop it at a limit. */
export class Ended {
  /** @param {"output_limit" | "file_limit"} cause */
  constructor(cause) {
    /** @type {Ending} */
    this.ending = { cause, code: 0, detail: "" };
  }
}

/**
 * @param {Crash} cause
 * @param {string} detail
 * @returns {Ending}
 */
export function endingWithSignal(cause, detail) {
  return { cause, code: signals[cause], detail };
}

/** @param {number} signal One that the runtime raises itself. */
export function endingOfSignal(signal) {
  return endingWithSignal(signal === signals.abort ? "abort" : "bad_address", "");
}

/** @param {unknown} error */
export function endingOfTrap(error) {
  const detail = String(error);
  if (/call stack|too much recursion/i.test(detail)) {
    return endingWithSignal("stack_overflow", detail);
  }
  if (/by zero|unrepresentable|integer overflow/i.test(detail)) {
    return endingWithSignal("arithmetic", detail);
  }
  // A RangeError is a system call's, which was given a pointer beyond the end of memory.
  if (error instanceof RangeError || /out of bounds|null|signature/i.test(detail)) {
    return endingWithSignal("bad_address", detail);
  }
  return endingWithSignal("trap", detail);
}
