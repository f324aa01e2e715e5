// Work that is not being saved must never look as if it were.

import { fill, notice, tag } from "./dom.js";

/** @import {Store} from "./store.js" */

/**
 * An alert that is empty for as long as all is saved.
 * @param {Store} store
 */
export function storageNotice(store) {
  const alert = tag("div", { role: "alert" });
  const reasons = { full: say("ui_storage_full"), forbidden: say("ui_storage_forbidden") };
  function update() {
    const text = store.trouble ? `${reasons[store.trouble]} ${say("ui_download_first")}` : "";
    if (alert.textContent !== text) fill(alert, text && notice(text));
  }
  store.addEventListener("write", update);
  update();
  return alert;
}
