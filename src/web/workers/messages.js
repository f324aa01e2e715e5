// What passes between client.js and its workers. The C++ in ../glue writes the needs and reads the
// answers.

/**
 * `loaded` and `total` are bytes on the wire. `starting` is the loading of the compiler.
 * @typedef {(
 *   | {stage: "downloading", loaded: number, total: number}
 *   | {stage: "starting" | "compiling" | "running"}
 * )} Progress
 */

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {Record<string, Bytes>} Files Contents by path. */

/**
 * @typedef {object} Compilation
 * @property {"compile"} do
 * @property {string[]} arguments
 * @property {Files} files
 * @property {number} seconds For each run of clang or of the linker.
 * @property {number} outputLimit In bytes, likewise.
 */

/**
 * @typedef {object} Job
 * @property {"run"} do
 * @property {Bytes} program
 * @property {string[]} arguments
 * @property {Record<string, string>} environment
 * @property {Files} files
 * @property {number} seconds
 * @property {number} outputLimit In bytes.
 */

/** @typedef {{do: "fetch", path: string} | Compilation | Job} Need */

/**
 * The causes are those of ../system/run_program.js, and "time_limit".
 * @typedef {{cause: string, code?: number, detail?: string}} Ending
 */

/**
 * `failure` says why the need could not be met, which is no fault of the reader's code.
 * @typedef {(
 *   | {failure: string}
 *   | {bytes: Bytes}
 *   | {ending: Ending, log?: Bytes, program?: Bytes}
 *   | {ending: Ending, out: Bytes, err: Bytes, printed: Bytes, files?: Files}
 * )} Answer
 */

/**
 * What a worker says while it works. `seconds` starts its time limit afresh.
 * @typedef {{progress?: Progress, seconds?: number, printed?: {stream: number, bytes: Bytes}}} Note
 */

/**
 * A worker's last word on a call. After a `failure`, or if it is `spoilt`, it gets no other.
 * @typedef {{result: object, spoilt?: boolean} | {failure: string}} Reply
 */

export {};
