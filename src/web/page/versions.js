// The list of a program's earlier versions, each of which can be read, restored or deleted.

import { button, fill, scrollable, tag } from "./dom.js";

/** @import {Shelf, Version} from "./shelf.js" */

export class VersionList {
  element = tag("details", { class: "wb-fold wb-versions" });
  #drawn = "";

  /**
   * @param {Shelf} shelf
   * @param {(code: string) => void} restore
   */
  constructor(shelf, restore) {
    this.shelf = shelf;
    this.restore = restore;
  }

  refresh() {
    const versions = this.shelf.versions();
    const wanted = JSON.stringify(versions);
    if (wanted === this.#drawn) return;
    this.#drawn = wanted;
    const hadFocus = this.element.contains(document.activeElement);
    const summary = tag("summary", {}, say("ui_versions", { count: versions.length }));
    this.element.hidden = versions.length === 0;
    fill(this.element, summary, ...versions.map((version) => this.#draw(version)));
    if (hadFocus) summary.focus();
  }

  /** @param {Version} version */
  #draw({ code, writer, time, kind }) {
    const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const label = say(kind === "tab" ? "ui_version_tab" : "ui_version_replaced", { time: when });
    const remove = () => confirm(say("ui_confirm_remove")) && this.shelf.forget(writer);
    return tag(
      "div",
      { role: "group", "aria-label": label },
      tag(
        "div",
        { class: "wb-bar" },
        button(say("ui_restore"), () => this.restore(code)),
        button(say("ui_remove"), remove),
        tag("span", { class: "wb-quiet" }, label),
      ),
      tag("div", { class: "highlight" }, scrollable(tag("pre", {}, code))),
    );
  }
}
