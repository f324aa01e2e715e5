// A lesson in the editor. What it produces stays in the result, under a label, and touches none of
// the recorded figures around it.

import { Desk } from "./desk.js";
import { button, rootOf, tag } from "./dom.js";
import { Errands } from "./errands.js";
import { Shelf } from "./shelf.js";
import { Store } from "./store.js";
import { words } from "./words.js";

/**
 * Throws if the lesson's code cannot be had.
 * @param {HTMLElement} place
 */
export async function open(place) {
  const { id: lesson = "", file = "" } = place.dataset;
  const { code: starter, summary } = await new Errands().ask({ do: "starter", lesson });
  if (starter === undefined) throw new Error(summary);
  const label = () => tag("p", { class: "wb-own" }, words.ownRun);
  /** @type {Desk} */
  const desk = new Desk({
    shelf: new Shelf(new Store(rootOf(place)), `lesson/${lesson}`),
    file,
    starter,
    action: words.run,
    submit: () => desk.attempt({ do: "lesson", lesson, code: desk.editor.code }, label),
    invitation: words.beforeRun,
  });
  desk.layOut(place, { controls: [button(words.reset, () => desk.replace(starter))] });
  desk.editor.focus();
}
