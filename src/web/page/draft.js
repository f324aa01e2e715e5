// The code in this tab's editor, and its standing with what other tabs have stored. A tab in which
// nothing was typed follows the others. One that has its own text keeps it, and whichever text is
// not the stored one is among the earlier versions.

import { newWriter } from "./shelf.js";

/** @import {Shelf} from "./shelf.js" */

/** Session storage belongs to one tab, and outlasts a reload. Without it, the stored code shows. */
function tabMemory() {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

export class Draft {
  code = "";

  #starter;
  #writer = newWriter();
  #isOwn = false;
  /** @type {string | undefined} The stored code that `code` grew from. */
  #base;

  /**
   * @param {Shelf} shelf
   * @param {string} starter
   */
  constructor(shelf, starter) {
    this.shelf = shelf;
    this.#starter = starter;
    const writerBefore = tabMemory()?.getItem(this.#memoryKey);
    const displaced = shelf.versions().find(({ writer }) => writer === writerBefore);
    if (displaced) {
      this.code = displaced.code;
      this.#isOwn = true;
    } else {
      this.#follow();
    }
  }

  /** Whether another tab has stored something else since. */
  get differs() {
    const stored = this.shelf.read();
    return stored !== undefined && stored.code !== this.#base && stored.code !== this.code;
  }

  /** @param {string} code */
  save(code) {
    this.code = code;
    const stored = this.shelf.read();
    if (stored && this.differs) this.shelf.keep(stored, "tab");
    this.shelf.write({ code, writer: this.#writer });
    this.#base = code;
    this.#isOwn = true;
    if (this.shelf.store.trouble) return;
    this.shelf.forget(this.#writer);
    tabMemory()?.setItem(this.#memoryKey, this.#writer);
  }

  /** Takes note of what another tab may have done. */
  reconcile() {
    if (!this.differs) return;
    if (!this.#isOwn) this.#follow();
    // A draft that began as a version has no base, and is kept already.
    else if (this.#base !== undefined) {
      this.shelf.keep({ code: this.code, writer: this.#writer }, "tab");
    }
  }

  /** Gives this tab's text up for the stored one. It stays among the versions. */
  takeStored() {
    this.reconcile();
    tabMemory()?.removeItem(this.#memoryKey);
    this.#writer = newWriter();
    this.#follow();
  }

  #follow() {
    this.#base = this.shelf.read()?.code;
    this.code = this.#base ?? this.#starter;
    this.#isOwn = false;
  }

  get #memoryKey() {
    return `cuda-workbook:${location.pathname}:${this.shelf.name}`;
  }
}
