// A program's imports: the WASI calls that emscripten's C library makes, and the three of
// src/simulator/runtime/platform/web/system.hpp. Any number in them may be made up by the program,
// so memory is reached only through views, which check their bounds.
import { File } from "./disk.js";
import { endingOfSignal } from "./ending.js";

/**
 * @typedef {object} Process
 * @property {string[]} words
 * @property {string[]} environment Each as NAME=VALUE.
 * @property {import("./disk.js").Streams} streams
 * @property {import("./disk.js").Disk} disk
 * @property {boolean} wasRefusedMemory
 * @property {WebAssembly.Memory} [memory]
 * @property {import("./ending.js").Ending} [ending]
 */

/** @typedef {{file: File, position: number, flags: number}} OpenFile */

const errno = {
  none: 0,
  badFile: 8,
  exists: 20,
  invalid: 28,
  tooManyFiles: 33,
  noFile: 44,
  pipe: 70,
};
const flag = { access: 3, writeOnly: 1, create: 64, exclusive: 128, truncate: 512, append: 1024 };
const maxOpenFiles = 1024;
const maxPathBytes = 4096;

/** The program's memory. Its pointers arrive as signed numbers, and its buffer changes as it grows. */
class Memory {
  /** @param {Process} process */
  constructor(process) {
    this.process = process;
  }

  get #buffer() {
    return /** @type {WebAssembly.Memory} */ (this.process.memory).buffer;
  }

  /** @type {(address: number, length: number) => Uint8Array} */
  bytes = (address, length) => new Uint8Array(this.#buffer, address >>> 0, length >>> 0);
  /** @type {(address: number) => number} */
  word = (address) => new DataView(this.#buffer).getUint32(address >>> 0, true);

  /** @type {(address: number, value: number | bigint) => number} 64 bits for a bigint. */
  answer = (address, value) => {
    const view = new DataView(this.#buffer);
    if (typeof value === "bigint") view.setBigUint64(address >>> 0, value, true);
    else view.setUint32(address >>> 0, value, true);
    return errno.none;
  };

  /** @param {number} address */
  path(address) {
    const bytes = new Uint8Array(this.#buffer, address >>> 0).subarray(0, maxPathBytes);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /**
   * Calls `move` on each buffer of an array of `iovec`, and returns the sum of its results.
   * @param {number} address
   * @param {number} count
   * @param {(buffer: Uint8Array) => number} move
   */
  eachBuffer(address, count, move) {
    let total = 0;
    for (let at = address; at < address + 8 * count; at += 8) {
      total += move(this.bytes(this.word(at), this.word(at + 4)));
    }
    return total;
  }
}

/**
 * @param {Process} process
 * @returns {WebAssembly.Imports}
 */
export function systemCalls(process) {
  const memory = new Memory(process);
  const { open, ...files } = fileCalls(process, memory);
  const words = listCalls(process.words, memory);
  const environment = listCalls(process.environment, memory);
  return {
    wasi_snapshot_preview1: {
      ...files,
      args_sizes_get: words.sizes,
      args_get: words.contents,
      environ_sizes_get: environment.sizes,
      environ_get: environment.contents,
      ...clockCalls(memory),
      /** @type {(address: number, length: number) => number} */
      random_get: (address, length) => {
        memory.bytes(address, length).set(crypto.getRandomValues(new Uint8Array(length)));
        return errno.none;
      },
      // It returns, and the program then traps. An exception would run destructors on its way out.
      /** @param {number} code */
      proc_exit: (code) => {
        process.ending ??= { cause: "exit", code: code & 255, detail: "" };
      },
    },
    system: {
      open,
      note_memory_refused: () => {
        process.wasRefusedMemory = true;
      },
      /** @param {number} signal */
      note_crash: (signal) => {
        process.ending ??= endingOfSignal(signal);
      },
    },
  };
}

/**
 * @param {string[]} list
 * @param {Memory} memory
 */
function listCalls(list, memory) {
  const texts = list.map((text) => new TextEncoder().encode(`${text}\0`));
  const bytes = texts.reduce((sum, text) => sum + text.length, 0);
  return {
    /** @type {(count: number, size: number) => number} */
    sizes: (count, size) => memory.answer(count, texts.length) || memory.answer(size, bytes),
    /** @type {(pointers: number, room: number) => number} */
    contents: (pointers, room) => {
      let next = room;
      for (const [index, text] of texts.entries()) {
        memory.answer(pointers + 4 * index, next);
        memory.bytes(next, text.length).set(text);
        next += text.length;
      }
      return errno.none;
    },
  };
}

/** @param {Memory} memory */
function clockCalls(memory) {
  const realTime = 0;
  const start = performance.now();
  return {
    /** @type {(clock: number, precision: bigint, result: number) => number} */
    clock_time_get: (clock, _precision, result) => {
      const milliseconds = clock === realTime ? Date.now() : performance.now() - start;
      return memory.answer(result, BigInt(Math.round(milliseconds * 1000)) * 1000n);
    },
    /** @type {(clock: number, result: number) => number} */
    clock_res_get: (_clock, result) => memory.answer(result, 1_000_000n),
  };
}

/**
 * @param {Process} process
 * @param {Memory} memory
 */
function fileCalls({ disk, streams }, memory) {
  /** @type {Map<number, OpenFile>} Standard input is empty. */
  const opened = new Map([[0, { file: new File(), position: 0, flags: 0 }]]);
  const isStream = (/** @type {number} */ descriptor) => descriptor >= 0 && descriptor <= 2;
  return {
    /** @type {(address: number, flags: number) => number} */
    open: (address, flags) => {
      const path = memory.path(address);
      const found = disk.find(path);
      if (path === "" || (!found && !(flags & flag.create))) return -errno.noFile;
      if (found && flags & flag.exclusive) return -errno.exists;
      if (opened.size >= maxOpenFiles) return -errno.tooManyFiles;
      const onlyReads = found && !(flags & flag.access);
      const file = onlyReads ? found : disk.openToWrite(path, (flags & flag.truncate) !== 0);
      let descriptor = 3;
      while (opened.has(descriptor)) ++descriptor;
      opened.set(descriptor, { file, position: 0, flags });
      return descriptor;
    },

    /** @type {(descriptor: number, buffers: number, count: number, result: number) => number} */
    fd_write: (descriptor, buffers, count, result) => {
      const target = opened.get(descriptor);
      const prints = descriptor === 1 || descriptor === 2;
      if (!prints && !(target && target.flags & flag.access)) return errno.badFile;
      const written = memory.eachBuffer(buffers, count, (bytes) => {
        if (prints) {
          streams.print(descriptor, bytes);
        } else if (target) {
          if (target.flags & flag.append) target.position = target.file.size;
          disk.write(target.file, bytes, target.position);
          target.position += bytes.length;
        }
        return bytes.length;
      });
      return memory.answer(result, written);
    },

    /** @type {(descriptor: number, buffers: number, count: number, result: number) => number} */
    fd_read: (descriptor, buffers, count, result) => {
      const source = opened.get(descriptor);
      if (!source || (source.flags & flag.access) === flag.writeOnly) return errno.badFile;
      const read = memory.eachBuffer(buffers, count, (room) => {
        const bytes = source.file.bytes.subarray(source.position, source.position + room.length);
        room.set(bytes);
        source.position += bytes.length;
        return bytes.length;
      });
      return memory.answer(result, read);
    },

    /** @type {(descriptor: number, offset: bigint, whence: number, result: number) => number} */
    fd_seek: (descriptor, offset, whence, result) => {
      const target = opened.get(descriptor);
      if (isStream(descriptor)) return errno.pipe;
      if (!target) return errno.badFile;
      const position = [0, target.position, target.file.size][whence] + Number(offset);
      if (!(position >= 0)) return errno.invalid;
      target.position = position;
      return memory.answer(result, BigInt(position));
    },

    /** @type {(descriptor: number) => number} */
    fd_close: (descriptor) =>
      isStream(descriptor) || opened.delete(descriptor) ? errno.none : errno.badFile,

    fd_sync: () => errno.none,

    /** @type {(descriptor: number, result: number) => number} Nothing is a terminal. */
    fd_fdstat_get: (descriptor, result) => {
      if (!isStream(descriptor) && !opened.has(descriptor)) return errno.badFile;
      const regularFile = 4;
      memory.bytes(result, 24).fill(0)[0] = regularFile;
      return errno.none;
    },
  };
}
