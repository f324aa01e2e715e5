// What is stored for one program: its code, and the versions that would otherwise have been lost.

/** @import {Store} from "./store.js" */

/**
 * @typedef {object} Text
 * @property {string} code
 * @property {string} writer Names one unbroken run of edits in one tab.
 */

/** @typedef {Text & {time: number, kind: "replaced" | "tab"}} Version */

const mostVersions = 20;

export const newWriter = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * What cannot be read is handed back as code, so that the reader can rescue what is in it.
 * @param {string} stored
 * @returns {Version}
 */
function parse(stored) {
  /** @type {Version} */
  const rescued = { code: stored, writer: "unknown", time: 0, kind: "replaced" };
  try {
    const value = JSON.parse(stored);
    return typeof value.code === "string" ? { ...rescued, ...value } : rescued;
  } catch {
    return rescued;
  }
}

export class Shelf {
  /**
   * @param {Store} store
   * @param {string} name Such as "exercise/3a".
   */
  constructor(store, name) {
    this.store = store;
    this.name = name;
  }

  /** @returns {Text | undefined} */
  read() {
    const stored = this.store.get(`${this.name}/code`);
    return stored === undefined ? undefined : parse(stored);
  }

  /** @param {Text} text */
  write(text) {
    this.store.set(`${this.name}/code`, JSON.stringify(text));
  }

  /** The newest first. */
  versions() {
    return this.store
      .list(this.#key(""))
      .map((writer) => ({ ...parse(this.store.get(this.#key(writer)) ?? ""), writer }))
      .sort((a, b) => b.time - a.time);
  }

  /**
   * Each writer has one version at most, so two tabs that take turns leave two, not hundreds.
   * @param {Text} text
   * @param {Version["kind"]} kind
   */
  keep({ code, writer }, kind) {
    const versions = this.versions();
    // A second write would wake the other tabs, which would answer with theirs.
    if (versions.some((version) => version.writer === writer && version.code === code)) return;
    this.store.set(this.#key(writer), JSON.stringify({ code, time: Date.now(), kind }));
    for (const old of this.versions().slice(mostVersions)) this.forget(old.writer);
  }

  /**
   * Keeps code that is about to be replaced, unless it is kept already.
   * @param {string} code
   */
  backUp(code) {
    const isKept = this.versions().some((v) => v.kind === "replaced" && v.code === code);
    if (!isKept) this.keep({ code, writer: newWriter() }, "replaced");
  }

  /** @param {string} writer */
  forget(writer) {
    this.store.remove(this.#key(writer));
  }

  /** @param {string} writer */
  #key(writer) {
    return `${this.name}/version/${writer}`;
  }
}
