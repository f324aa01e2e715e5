// A lesson's page. Most readers only read, so the editor is loaded when it is asked for.

import { button, fill, notice, sayBroken, tag } from "./dom.js";

/** @param {HTMLElement} place */
export function open(place) {
  const alert = tag("div", { role: "alert" });
  const start = button(say("ui_edit_and_run"), edit, "wb-primary");

  async function edit() {
    start.setAttribute("aria-disabled", "true");
    try {
      await (await import("./lesson_desk.js")).open(place);
    } catch (error) {
      fill(alert, notice(sayBroken(error)));
      start.removeAttribute("aria-disabled");
    }
  }

  const about = tag("span", { class: "wb-quiet" }, say("ui_about_editing"));
  fill(place, tag("div", { class: "wb-bar" }, start, about), alert);
}
