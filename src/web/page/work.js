// The exercises' part of the store, as the engine takes it and hands it back.

import { newWriter, Shelf } from "./shelf.js";

/** @import {Change, Work} from "../protocol.js" */
/** @import {Store} from "./store.js" */

/**
 * @param {Store} store
 * @param {string} id
 */
export const shelfOf = (store, id) => new Shelf(store, `exercise/${id}`);

/**
 * @param {Store} store
 * @returns {Work}
 */
export function readWork(store) {
  const ids = new Set(store.list("exercise/").map((name) => name.split("/")[0]));
  const saved = (/** @type {string} */ id) => ({
    code: shelfOf(store, id).read()?.code,
    progress: store.get(`exercise/${id}/progress`),
  });
  return Object.fromEntries([...ids].map((id) => [id, saved(id)]));
}

/**
 * @param {Store} store
 * @param {Record<string, Change>} changes
 * @param {Work} sent What the engine saw. It cannot have asked for a backup of anything typed since.
 */
export function saveChanges(store, changes, sent) {
  for (const [id, { backup, code, progress }] of Object.entries(changes)) {
    const shelf = shelfOf(store, id);
    if (backup !== undefined) shelf.backUp(backup);
    if (code !== undefined) {
      const latest = shelf.read()?.code;
      if (latest !== undefined && latest !== sent[id]?.code) shelf.backUp(latest);
      shelf.write({ code, writer: newWriter() });
    }
    if (progress !== undefined) store.set(`exercise/${id}/progress`, progress);
  }
}
