// Work that is not being saved must never look as if it were.

import { fill, notice, tag } from "./dom.js";
import { words } from "./words.js";

/** @import {Store} from "./store.js" */

/**
 * An alert that is empty for as long as all is saved.
 * @param {Store} store
 */
export function storageNotice(store) {
  const alert = tag("div", { role: "alert" });
  const reasons = { full: words.storageFull, forbidden: words.storageForbidden };
  function update() {
    const text = store.trouble ? `${reasons[store.trouble]} ${words.downloadFirst}` : "";
    if (alert.textContent !== text) fill(alert, text && notice(text));
  }
  store.addEventListener("write", update);
  update();
  return alert;
}
