// An exercise's page. Help has a panel of its own, so that a hint never takes a verdict away.

import { drawTally, linkOnward } from "./course.js";
import { Desk } from "./desk.js";
import { button, rootOf, tag } from "./dom.js";
import { Panel } from "./panel.js";
import { Store } from "./store.js";
import { readWork, saveChanges, shelfOf } from "./work.js";

/** @import {Response} from "../protocol.js" */

const seeds = 1_000_000;

/** @param {HTMLElement} place */
export function open(place) {
  const { id = "", file = "", code: starter = "", hints, solution, progress = "" } = place.dataset;
  const root = rootOf(place);
  const store = new Store();
  const help = new Panel(say("ui_help"));
  const threads = tag("input", { type: "checkbox" });
  const desk = new Desk({
    shelf: shelfOf(store, id),
    file,
    starter,
    action: say("ui_check"),
    submit: check,
    invitation: say("ui_before_check"),
  });

  /**
   * Code goes by way of the desk, which backs up the editor's text as it is now.
   * @param {Response} response
   */
  function save(response) {
    const change = response.save?.[id] ?? {};
    if (change.code !== undefined) desk.replace(change.code);
    saveChanges(store, { [id]: { progress: change.progress } }, {});
  }

  /** @param {Response} response */
  function onward({ next, course }) {
    const overview = tag("a", { href: new URL(progress, root).href }, say("ui_progress"));
    const parts = course && [next && linkOnward(next, root), drawTally(course), overview];
    return parts && tag("div", { class: "wb-bar" }, ...parts);
  }

  function check() {
    desk.claim();
    const options = { seed: Math.floor(Math.random() * seeds), threads: threads.checked };
    desk.attempt({ do: "check", exercise: id, work: readWork(store), ...options }, (response) => {
      save(response);
      if (response.outcome === "good") help.clear();
      return onward(response);
    });
  }

  /** @param {{do: "hint"} | {do: "reset"} | {do: "solution", confirmed?: boolean}} wish */
  async function askFor(wish) {
    const work = readWork(store);
    work[id] = { ...work[id], code: desk.editor.code };
    const response = await desk.errands.ask({ ...wish, exercise: id, work });
    save(response);
    if (response.confirm) askToConfirm({ ...response, summary: response.confirm });
    else help.show(response, { lead: [button(say("ui_close"), closeHelp, "wb-plain wb-close")] });
  }

  function closeHelp() {
    help.clear();
    desk.editor.focus();
  }

  /** @param {Response} question */
  function askToConfirm(question) {
    const yes = desk.errands.button(say("ui_yes"), () => {
      showSolution.focus();
      askFor({ do: "solution", confirmed: true });
    });
    const no = button(say("ui_no"), () => {
      showSolution.focus();
      help.clear();
    });
    help.show(question, { lead: [tag("div", { class: "wb-bar" }, yes, no)] });
    no.focus();
  }

  const showSolution = desk.errands.button(say("ui_solution"), () => askFor({ do: "solution" }));
  desk.layOut(place, {
    controls: [
      hints && desk.errands.button(say("ui_hint"), () => askFor({ do: "hint" })),
      desk.errands.button(say("ui_reset"), () => askFor({ do: "reset" })),
      solution && showSolution,
      tag("label", { class: "wb-option" }, threads, say("ui_show_threads")),
    ],
    beside: [help.element],
  });
}
