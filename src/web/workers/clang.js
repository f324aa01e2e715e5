// Clang and wasm-ld as WebAssembly, from the PyPI package llvm-explorer. Only this file and
// ../packaging/llvm_explorer.py know how that package is made.
import { startModule } from "./kit.js";

/** @typedef {import("./messages.js").Bytes} Bytes */

export class OutputLimitReached extends Error {}

/** The tools, and the file system that they see. Paths are absolute. */
export class Clang {
  /** @type {any} */
  #module;
  /** @type {{out: number[], err: number[]}} */
  #printed = { out: [], err: [] };
  #room = 0;

  /**
   * @param {Blob} script
   * @param {Blob} wasm
   */
  static async start(script, wasm) {
    const clang = new Clang();
    /** @type {(stream: "out" | "err") => (byte: number) => void} */
    const hear = (stream) => (byte) => {
      if (--clang.#room >= 0) clang.#printed[stream].push(byte);
    };
    const streams = { stdin: () => null, stdout: hear("out"), stderr: hear("err") };
    const options = { noInitialRun: true, ...streams };
    // Clang throws nothing, and is too large to copy.
    clang.#module = await startModule(script, wasm, options, (bytes) => WebAssembly.compile(bytes));
    return clang;
  }

  /**
   * Throws if the tool crashes or overflows its stack, after which this object is of no more use.
   * @param {string[]} words The first is "clang++" or "wasm-ld".
   * @param {string} folder To work in.
   * @param {number} outputLimit In bytes.
   */
  run(words, folder, outputLimit) {
    this.#printed = { out: [], err: [] };
    this.#room = outputLimit;
    this.#module.FS.chdir(folder);
    const line = words.map((word) => `"${word.replace(/["\\]/g, "\\$&")}"`).join(" ");
    const status = this.#module.ccall("run_command", "number", ["string"], [line]);
    this.#module.FS.chdir("/");
    if (this.#room < 0) throw new OutputLimitReached();
    const { out, err } = this.#printed;
    return { succeeded: status === 0, out: Uint8Array.from(out), err: Uint8Array.from(err) };
  }

  /** @param {string} path */
  isFile(path) {
    const { FS } = this.#module;
    const { exists, object } = FS.analyzePath(path);
    return exists && FS.isFile(object.mode);
  }

  /**
   * @param {string} path
   * @returns {Bytes}
   */
  read(path) {
    return this.#module.FS.readFile(path);
  }

  /**
   * Makes the folder if need be.
   * @param {string} path
   * @param {Bytes} bytes They are not copied, so the caller must leave them alone.
   */
  write(path, bytes) {
    this.makeFolder(path.slice(0, path.lastIndexOf("/")));
    this.#module.FS.writeFile(path, bytes, { canOwn: true });
  }

  /** @param {string} path */
  makeFolder(path) {
    this.#module.FS.mkdirTree(path);
  }

  /**
   * @param {string} folder
   * @returns {string[]} The names in it; none if it is not there.
   */
  list(folder) {
    const { FS } = this.#module;
    if (!FS.analyzePath(folder).exists) return [];
    return FS.readdir(folder).filter((/** @type {string} */ name) => name !== "." && name !== "..");
  }

  /** @param {string} path A file, a folder with all that is in it, or nothing. */
  remove(path) {
    const { FS } = this.#module;
    if (this.isFile(path)) {
      FS.unlink(path);
    } else if (FS.analyzePath(path).exists) {
      for (const name of this.list(path)) this.remove(`${path}/${name}`);
      FS.rmdir(path);
    }
  }
}
