// A lesson's page. Most readers only read, so the editor is loaded when it is asked for.

import { button, fill, notice, tag } from "./dom.js";
import { words } from "./words.js";

/** @param {HTMLElement} place */
export function open(place) {
  const alert = tag("div", { role: "alert" });
  const start = button(words.editAndRun, edit, "wb-primary");

  async function edit() {
    start.setAttribute("aria-disabled", "true");
    try {
      await (await import("./lesson_desk.js")).open(place);
    } catch (error) {
      fill(alert, notice(words.broken(error instanceof Error ? error.message : error)));
      start.removeAttribute("aria-disabled");
    }
  }

  const about = tag("span", { class: "wb-quiet" }, words.aboutEditing);
  fill(place, tag("div", { class: "wb-bar" }, start, about), alert);
}
