// The page that lists every exercise with its state, and moves the reader's work in and out.

import { drawTally, linkOnward } from "./course.js";
import { download, fill, rootOf, sayBroken, scrollable, tag } from "./dom.js";
import { Errands, refusal } from "./errands.js";
import { Panel } from "./panel.js";
import { toBase64 } from "./share.js";
import { storageNotice } from "./storage_notice.js";
import { Store } from "./store.js";
import { readWork, saveChanges } from "./work.js";

/** @import {Listed} from "../protocol.js" */

/** More than a browser stores for a site. Encoding a file of any size would freeze the page. */
const largestFile = 8 << 20;

/**
 * @param {Listed[]} exercises
 * @param {URL} root
 */
function drawList(exercises, root) {
  const rows = exercises.map(({ id, title, page, kind, state, label }, i) =>
    tag(
      "tr",
      { class: exercises[i].chapter === exercises[i - 1]?.chapter ? "" : "wb-chapter" },
      tag("td", {}, tag("a", { href: new URL(page, root).href }, `${id} ${title}`)),
      tag("td", {}, kind),
      tag("td", { "data-state": state }, label),
    ),
  );
  const columns = ["ui_exercise_column", "ui_kind_column", "ui_state_column"];
  const head = tag("thead", {}, tag("tr", {}, ...columns.map((id) => tag("th", {}, say(id)))));
  const table = tag("table", {}, head, tag("tbody", {}, ...rows));
  return scrollable(tag("div", { class: "wb-table wb-list" }, table));
}

/** @param {HTMLElement} place */
export async function open(place) {
  const root = rootOf(place);
  const store = new Store();
  const errands = new Errands();
  const result = new Panel(say("ui_result"));
  const standing = tag("div", { class: "wb-bar" });
  const list = tag("div");
  const student = tag("input", { autocomplete: "name", value: store.get("student") ?? "" });
  const picker = tag("input", { type: "file", hidden: "" });

  /** It changes nothing, so it need not wait its turn. */
  async function refresh() {
    const response = await new Errands().ask({ do: "progress", work: readWork(store) });
    const { course, next } = response;
    if (!course) return result.show(response);
    fill(standing, next && linkOnward(next, root), drawTally(course));
    fill(list, drawList(course.exercises, root));
  }

  async function pack() {
    result.wait();
    const response = await errands.ask({
      do: "pack",
      student: student.value,
      work: readWork(store),
    });
    if (response.download) download(response.download);
    result.show(response);
  }

  /** @param {File} file */
  async function unpack(file) {
    if (file.size > largestFile)
      return result.show(refusal(say("ui_too_large", { name: file.name })));
    result.wait();
    const base64 = toBase64(new Uint8Array(await file.arrayBuffer()));
    const work = readWork(store);
    const response = await errands.ask({ do: "unpack", name: file.name, base64, work });
    saveChanges(store, response.save ?? {}, work);
    await refresh();
    result.show(response);
  }

  student.addEventListener("input", () => store.set("student", student.value));
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file) await unpack(file).catch((error) => result.show(refusal(sayBroken(error))));
    picker.value = ""; // Or choosing the same file again would be no change.
  });
  store.addEventListener("outside", refresh);

  fill(
    place,
    standing,
    storageNotice(store),
    tag("p", { class: "wb-quiet" }, say("ui_about_storage")),
    tag(
      "div",
      { class: "wb-bar" },
      tag("label", { class: "wb-option" }, say("ui_your_name"), student),
      errands.button(say("ui_pack"), pack),
      errands.button(say("ui_unpack"), () => picker.click()),
      picker,
    ),
    result.element,
    list,
  );
  await refresh();
}
