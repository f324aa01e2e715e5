// Where a program's bytes go. All of it is memory of the page's, so all of it has a limit.
import { Ended } from "./ending.js";

/** Bytes that grow. */
export class File {
  /** @param {Uint8Array} contents */
  constructor(contents = new Uint8Array()) {
    this.room = contents;
    this.size = contents.length;
  }

  get bytes() {
    return this.room.subarray(0, this.size);
  }

  /**
   * @param {Uint8Array} bytes
   * @param {number} position
   */
  write(bytes, position = this.size) {
    const end = position + bytes.length;
    if (end > this.room.length) {
      const larger = new Uint8Array(Math.max(end, 2 * this.room.length));
      larger.set(this.bytes);
      this.room = larger;
    }
    this.room.set(bytes, position);
    this.size = Math.max(this.size, end);
  }
}

export class Streams {
  #files = { out: new File(), err: new File(), printed: new File() };
  #limit;
  #onPrint;

  /**
   * @param {number} limit
   * @param {(stream: 1 | 2, bytes: Uint8Array) => void} [onPrint]
   */
  constructor(limit, onPrint) {
    this.#limit = limit;
    this.#onPrint = onPrint;
  }

  /**
   * @param {1 | 2} stream
   * @param {Uint8Array} bytes
   */
  print(stream, bytes) {
    const kept = bytes.slice(0, this.#limit - this.#files.printed.size);
    this.#files[stream === 1 ? "out" : "err"].write(kept);
    this.#files.printed.write(kept);
    const isCut = kept.length < bytes.length;
    if (kept.length > 0) this.#onPrint?.(stream, kept);
    if (isCut) throw new Ended("output_limit");
  }

  contents() {
    const { out, err, printed } = this.#files;
    return { out: out.bytes.slice(), err: err.bytes.slice(), printed: printed.bytes.slice() };
  }
}

/** It has no folders: any path may name a file. */
export class Disk {
  /** What a file costs even when it is empty, so that their number has a limit too. */
  static #entryBytes = 4096;

  /** @type {Map<string, File>} */
  #files = new Map();
  /** @type {Set<string>} */
  #written = new Set();
  #room;

  /**
   * @param {Record<string, Uint8Array>} files
   * @param {number} limit
   */
  constructor(files, limit) {
    for (const [path, bytes] of Object.entries(files)) {
      this.#files.set(normalised(path), new File(bytes));
    }
    this.#room = limit;
  }

  /** @param {string} path */
  find(path) {
    return this.#files.get(normalised(path));
  }

  /**
   * @param {string} path
   * @param {boolean} truncate
   */
  openToWrite(path, truncate) {
    const name = normalised(path);
    const file = this.#files.get(name) ?? new File();
    if (!this.#written.has(name)) {
      this.#take(Disk.#entryBytes + file.size);
      file.room = file.room.slice(); // What the job brought stays as it was.
      this.#files.set(name, file);
      this.#written.add(name);
    }
    if (truncate) {
      this.#room += file.size;
      Object.assign(file, new File());
    }
    return file;
  }

  /**
   * @param {File} file
   * @param {Uint8Array} bytes
   * @param {number} position
   */
  write(file, bytes, position) {
    this.#take(Math.max(0, position + bytes.length - file.size));
    file.write(bytes, position);
  }

  /** @returns {Record<string, Uint8Array>} */
  written() {
    const changed = [...this.#files].filter(([name]) => this.#written.has(name));
    return Object.fromEntries(changed.map(([name, file]) => [name, file.bytes.slice()]));
  }

  /** @param {number} bytes */
  #take(bytes) {
    if (bytes > this.#room) throw new Ended("file_limit");
    this.#room -= bytes;
  }
}

/** @param {string} path */
function normalised(path) {
  const steps = [];
  for (const step of path.split("/")) {
    if (step === "..") steps.pop();
    else if (step !== "" && step !== ".") steps.push(step);
  }
  return (path.startsWith("/") ? "/" : "") + steps.join("/");
}
