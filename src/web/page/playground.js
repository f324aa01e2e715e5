// The playground. A program from a link has a shelf of its own, so that the visitor can edit it and
// still has their own to go back to. Nothing runs until Run is pressed.

import { Desk } from "./desk.js";
import { button, fill, notice, tag } from "./dom.js";
import { codeIn, fragmentOf, isShared } from "./share.js";
import { Shelf } from "./shelf.js";
import { Store } from "./store.js";

/** @typedef {{title: string, code: string}} Example */

/**
 * @param {Example[]} examples
 * @param {Desk} desk
 */
function chooser(examples, desk) {
  const titles = [say("ui_choose_example"), ...examples.map(({ title }) => title)];
  const list = tag("select", {}, ...titles.map((title) => tag("option", {}, title)));
  const chosen = () => examples[list.selectedIndex - 1];
  list.addEventListener("change", () => chosen() && desk.replace(chosen().code));
  // Or the same example could not be chosen again.
  desk.editor.element.addEventListener("input", () => {
    list.selectedIndex = 0;
  });
  return tag("label", { class: "wb-option" }, say("ui_examples"), list);
}

/**
 * @param {string} code
 * @param {HTMLElement} place
 */
async function share(code, place) {
  const link = location.origin + location.pathname + (await fragmentOf(code));
  const field = tag("input", { readonly: "", "aria-label": say("ui_share_link"), value: link });
  // A browser may refuse, and has no clipboard for a page that came by plain http.
  const copied = await navigator.clipboard?.writeText(link).then(
    () => true,
    () => false,
  );
  fill(
    place,
    field,
    tag("p", { class: "wb-quiet" }, copied ? say("ui_copied") : say("ui_copy_it")),
  );
  field.select();
}

/** @param {HTMLElement} place */
export async function open(place) {
  const { file = "" } = place.dataset;
  /** @type {Example[]} */
  const examples = JSON.parse(place.dataset.examples ?? "[]");
  const fragment = isShared(location.hash) ? location.hash : "";
  const shared = fragment ? await codeIn(fragment) : undefined;
  const starter = shared ?? examples[0]?.code ?? "";
  const name = shared === undefined ? "playground" : `shared/${fragment}`;
  const store = new Store();
  /** @type {Desk} */
  const desk = new Desk({
    shelf: new Shelf(store, name),
    file,
    starter,
    examples: examples.map(({ code }) => code),
    action: say("ui_run"),
    submit: () => desk.attempt({ do: "run", code: desk.editor.code }),
    invitation: say("ui_before_run"),
  });

  const link = tag("div", { class: "wb-link", role: "status" });
  // A link to what the editor no longer holds would mislead.
  store.addEventListener("write", () => fill(link));
  const back = tag("a", { href: location.pathname }, say("ui_own_program"));
  desk.layOut(place, {
    above: [
      fragment &&
        (shared === undefined ? notice(say("ui_bad_link")) : notice(say("ui_shared"), back)),
    ],
    controls: [
      button(say("ui_share"), () => share(desk.editor.code, link)),
      shared === undefined
        ? examples.length > 0 && chooser(examples, desk)
        : button(say("ui_reset"), () => desk.replace(starter)),
    ],
    beside: [link],
  });

  // Going from one link to another changes only the fragment, and so loads no page.
  addEventListener("hashchange", () => {
    const isAnother = isShared(location.hash)
      ? location.hash !== fragment
      : !location.hash && fragment;
    if (isAnother) location.reload();
  });
}
