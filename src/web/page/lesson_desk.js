// A lesson in the editor. What it produces stays in the result, under a label, and touches none of
// the recorded figures around it.

import { Desk } from "./desk.js";
import { button, tag } from "./dom.js";
import { Errands } from "./errands.js";
import { Shelf } from "./shelf.js";
import { Store } from "./store.js";

/**
 * Throws if the lesson's code cannot be had.
 * @param {HTMLElement} place
 */
export async function open(place) {
  const { id: lesson = "", file = "" } = place.dataset;
  const { code: starter, summary } = await new Errands().ask({ do: "starter", lesson });
  if (starter === undefined) throw new Error(summary);
  const label = () => tag("p", { class: "wb-own" }, say("ui_own_run"));
  /** @type {Desk} */
  const desk = new Desk({
    shelf: new Shelf(new Store(), `lesson/${lesson}`),
    file,
    starter,
    action: say("ui_run"),
    submit: () => desk.attempt({ do: "lesson", lesson, code: desk.editor.code }, label),
    invitation: say("ui_before_run"),
  });
  desk.layOut(place, { controls: [button(say("ui_reset"), () => desk.replace(starter))] });
  desk.editor.focus();
}
