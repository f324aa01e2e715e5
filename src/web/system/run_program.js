// Runs a program that the simulator's compiler has linked. Its imports are all that it can reach,
// and they lead only to memory: never to the network, and never to the page.
import { Disk, Streams } from "./disk.js";
import { Ended, endingOfTrap, endingWithSignal } from "./ending.js";
import { systemCalls } from "./system_calls.js";

/** @typedef {import("./ending.js").Ending} Ending */

/**
 * @typedef {object} Job
 * @property {string[]} [arguments] Without the program's own name.
 * @property {Record<string, string>} [environment]
 * @property {Record<string, Uint8Array>} [files] In its working folder.
 * @property {number} [outputLimit] Bytes, for both streams together.
 * @property {number} [fileLimit] Bytes, for all the files that it writes.
 */

/**
 * @typedef {object} Result
 * @property {Ending} ending
 * @property {Uint8Array} out
 * @property {Uint8Array} err
 * @property {Uint8Array} printed Both streams, in the order in which they were written.
 * @property {Record<string, Uint8Array>} files Those that it wrote.
 */

/**
 * What src/simulator/runtime/platform/web defines.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} wbsim_main
 * @property {() => number} wbsim_stack_for_traps
 * @property {(badAddress: boolean, overflow: boolean, stack: number) => void} wbsim_on_trap
 * @property {() => number} emscripten_stack_get_current
 * @property {(stack: number) => void} _emscripten_stack_restore
 */

const MiB = 1 << 20;

/**
 * Never rejects for a fault of the program's.
 * @param {WebAssembly.Module} module
 * @param {Job} job
 * @param {(stream: 1 | 2, bytes: Uint8Array) => void} [onPrint] Hears of output at once, for a
 *   caller whose time limit may end this worker.
 * @returns {Promise<Result>}
 */
export async function runProgram(module, job, onPrint) {
  /** @type {import("./system_calls.js").Process} */
  const process = {
    words: ["program", ...(job.arguments ?? [])],
    environment: Object.entries(job.environment ?? {}).map(([name, value]) => `${name}=${value}`),
    streams: new Streams(job.outputLimit ?? MiB, onPrint),
    disk: new Disk(job.files ?? {}, job.fileLimit ?? 256 * MiB),
    wasRefusedMemory: false,
  };
  let ending = await run(module, process);
  if (process.wasRefusedMemory && ending.cause !== "exit" && ending.code !== 0) {
    ending = { ...ending, cause: "memory_limit" };
  }
  return { ending, ...process.streams.contents(), files: process.disk.written() };
}

/**
 * @param {WebAssembly.Module} module
 * @param {import("./system_calls.js").Process} process
 * @returns {Promise<Ending>}
 */
async function run(module, process) {
  /** @type {Exports} */
  let program;
  try {
    const instance = await WebAssembly.instantiate(module, systemCalls(process));
    program = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
  } catch (error) {
    // It imports something else, or the browser has no room for its variables.
    process.wasRefusedMemory = error instanceof RangeError;
    return endingWithSignal("trap", String(error));
  }
  process.memory = program.memory;

  const error = thrownBy(program.wbsim_main);
  if (process.ending) return process.ending;
  const ending = endingOfTrap(error);
  // The runtime may know the reason, such as an unchecked error, and then exits with its finding.
  thrownBy(() => {
    const stack = program.emscripten_stack_get_current();
    program._emscripten_stack_restore(program.wbsim_stack_for_traps());
    program.wbsim_on_trap(ending.cause === "bad_address", ending.cause === "stack_overflow", stack);
  });
  return process.ending ?? ending;

  /** @param {() => void} call */
  function thrownBy(call) {
    try {
      return call();
    } catch (thrown) {
      if (thrown instanceof Ended) process.ending ??= thrown.ending;
      return thrown;
    }
  }
}
