// Precompiled headers are too large to download, and making one takes little longer than the compile
// that needs it. So ../glue/page_toolchain.cpp makes them, and this keeps them for the next visit.
import * as store from "./store.js";

/** A folder holds the two sides' files for one list of headers: 5 to 40 MB. */
const foldersInMemory = 3;
const filesInStore = 12;

export class PrecompiledHeaders {
  #clang;
  #prefix;
  /** @type {Set<string>} The one that was used last comes last. */
  #folders = new Set();

  /**
   * @param {import("./clang.js").Clang} clang
   * @param {string} version Changes whenever clang or any header does.
   */
  constructor(clang, version) {
    this.#clang = clang;
    this.#prefix = `precompiled/${version}`;
  }

  /** @param {string} folder */
  async restore(folder) {
    const wasHere = this.#folders.delete(folder);
    this.#folders.add(folder);
    if (wasHere) return;
    for (const old of [...this.#folders].slice(0, -foldersInMemory)) {
      this.#folders.delete(old);
      this.#clang.remove(old);
    }
    for (const name of await store.namesUnder(`${this.#prefix}${folder}/`)) {
      const bytes = await store.loadBytes(name);
      if (bytes) this.#clang.write(name.slice(this.#prefix.length), bytes);
    }
  }

  /** @param {string[]} paths Of files that were just made. */
  async keep(paths) {
    if (paths.length === 0) return;
    for (const path of paths) {
      await store.save(this.#prefix + path, new Blob([this.#clang.read(path)]));
    }
    const names = await store.namesUnder("precompiled/");
    const wanted = names.filter((name) => name.startsWith(this.#prefix)).slice(-filesInStore);
    await Promise.all(names.filter((name) => !wanted.includes(name)).map(store.remove));
  }
}
