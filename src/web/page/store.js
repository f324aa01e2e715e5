// The reader's work, in local storage: a write to that is done when it returns, so a tab may die at
// any moment. Each value has a key of its own, since tabs cannot lock one another out.
//
// A key reads `cuda-workbook:1:PATH:NAME`. The number is the format's: a later one must move these
// keys to its own. The path is that of the site's top, which tells two courses on one host apart,
// and is the same in every release and every edition.

import { siteTop } from "../workers/downloads.js";

export class Store extends EventTarget {
  /** @type {"full" | "forbidden" | undefined} Why the latest changes are only in memory. */
  trouble;

  #prefix;
  /** @type {Map<string, string>} In the order of writing, so no text goes before its backup. */
  #unsaved = new Map();

  /** Sends "outside" when another tab may have written, and "write" after writing. */
  constructor() {
    super();
    this.#prefix = `cuda-workbook:1:${siteTop.pathname}:`;
    for (const event of ["storage", "pageshow"]) {
      addEventListener(event, () => this.dispatchEvent(new Event("outside")));
    }
    addEventListener("beforeunload", (event) => {
      if (this.#unsaved.size > 0) event.preventDefault();
    });
  }

  /** @param {string} name */
  get(name) {
    const stored = () => this.#use((storage) => storage.getItem(this.#prefix + name));
    return this.#unsaved.get(name) ?? stored() ?? undefined;
  }

  /**
   * The rest of each name that begins with `start`.
   * @param {string} start
   */
  list(start) {
    const whole = this.#prefix + start;
    const unsaved = [...this.#unsaved.keys()].map((name) => this.#prefix + name);
    const keys = new Set([...(this.#use(Object.keys) ?? []), ...unsaved]);
    return [...keys].filter((key) => key.startsWith(whole)).map((key) => key.slice(whole.length));
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  set(name, value) {
    this.#unsaved.delete(name);
    this.#unsaved.set(name, value);
    this.#flush();
  }

  /** @param {string} name */
  remove(name) {
    this.#unsaved.delete(name);
    this.#use((storage) => storage.removeItem(this.#prefix + name));
    this.#flush();
  }

  #flush() {
    this.#use((storage) => {
      for (const [name, value] of this.#unsaved) {
        storage.setItem(this.#prefix + name, value);
        this.#unsaved.delete(name);
      }
      this.trouble = undefined;
    });
    this.dispatchEvent(new Event("write"));
  }

  /**
   * @template T
   * @param {(storage: Storage) => T} action
   */
  #use(action) {
    try {
      return action(localStorage);
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      this.trouble = isFull ? "full" : "forbidden";
      return undefined;
    }
  }
}
