// What the three kinds of page with an editor share: the editor tied to its stored draft, the button
// that tries the code, and the result.

import { button, download, fill, notice, tag } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { Errands } from "./errands.js";
import { Panel } from "./panel.js";
import { storageNotice } from "./storage_notice.js";
import { VersionList } from "./versions.js";

/** @import {Request, Response} from "../protocol.js" */
/** @import {Child} from "./dom.js" */
/** @import {Shelf} from "./shelf.js" */

/**
 * @typedef {object} Task
 * @property {Shelf} shelf
 * @property {string} file The name under which the code is downloaded.
 * @property {string} starter
 * @property {string[]} [examples] Like the starter, they need no backup.
 * @property {string} action The label of the button that calls `submit`.
 * @property {() => unknown} submit
 * @property {string} invitation What the result says at first.
 */

/** A text area has no other line ends. */
const asEdited = (/** @type {string} */ code) => code.replace(/\r\n?/g, "\n");

export class Desk {
  errands = new Errands();

  #task;
  #draft;
  #versions;
  #result;
  #submit;
  #replay = tag("input", { type: "checkbox" });
  #saved = tag("span", { class: "wb-quiet" });
  #edited = tag("p", { class: "wb-quiet wb-edited", "aria-live": "off" });
  /** @type {string | undefined} The code that the result is about. */
  #tried;
  #conflict = notice(
    say("ui_other_tab"),
    button(say("ui_take_other"), () => {
      this.#draft.takeStored();
      this.#refresh();
      this.editor.focus();
    }),
  );

  editor = new Editor({
    onEdit: (code) => this.#save(code),
    onSubmit: () => this.#submit.click(),
  });

  /** @param {Task} task */
  constructor(task) {
    this.#task = task;
    this.#draft = new Draft(task.shelf, task.starter);
    this.#versions = new VersionList(task.shelf, (code) => this.replace(code));
    this.#result = new Panel(say("ui_result"), task.invitation);
    this.#submit = this.errands.button(task.action, task.submit, "wb-primary");
    task.shelf.store.addEventListener("outside", () => {
      this.#draft.reconcile();
      this.#refresh();
    });
    task.shelf.store.addEventListener("write", () => this.#versions.refresh());
    this.#refresh();
  }

  /**
   * @param {HTMLElement} place
   * @param {{above?: Child[], controls?: Child[], beside?: Child[]}} parts
   *   They go above the editor, into its row of buttons, and under that row.
   */
  layOut(place, { above = [], controls = [], beside = [] }) {
    const save = () => download({ name: this.#task.file, text: this.editor.code });
    const replay = tag("label", { class: "wb-option" }, this.#replay, say("ui_replay"));
    const file = tag("span", { class: "wb-file" }, this.#task.file);
    fill(
      place,
      ...above,
      tag(
        "div",
        { class: "wb-bar wb-top" },
        file,
        this.#saved,
        button(say("ui_download"), save, "wb-plain"),
      ),
      this.editor.element,
      tag("div", { class: "wb-bar" }, this.#submit, ...controls, replay, this.errands.element),
      ...beside,
      storageNotice(this.#task.shelf.store),
      tag("div", { role: "status" }, this.#conflict),
      this.#result.element,
      this.#versions.element,
    );
  }

  /** Makes this tab's code the stored one. */
  claim() {
    this.#save(this.editor.code);
  }

  /**
   * Puts other code in the editor, and keeps what the reader had written.
   * @param {string} code
   */
  replace(code) {
    const { starter, examples = [], shelf } = this.#task;
    const isGiven = [code, starter, ...examples].map(asEdited).includes(this.editor.code);
    if (!isGiven) shelf.backUp(this.editor.code);
    this.#save(code);
  }

  /**
   * Sends a request about the code that is in the editor, and shows what comes of it.
   * @param {Extract<Request, {replay?: boolean, do: "check" | "run" | "lesson"}>} request
   * @param {(response: Response) => Child} [receive] Returns what is to follow the summary.
   */
  async attempt(request, receive) {
    const code = this.editor.code;
    this.#result.wait();
    const response = await this.errands.ask({ ...request, replay: this.#replay.checked });
    const goTo = (/** @type {number} */ line) => this.editor.goTo(line, code);
    this.#result.show(response, { goTo, lead: [this.#edited, receive?.(response)] });
    this.editor.mark(response.marks ?? [], code);
    this.#tried = code;
    this.#refresh();
  }

  /** @param {string} code */
  #save(code) {
    this.#draft.save(code);
    this.#refresh();
  }

  #refresh() {
    const { shelf } = this.#task;
    this.editor.code = asEdited(this.#draft.code);
    this.#conflict.hidden = !this.#draft.differs;
    this.#edited.textContent = this.#tried === this.editor.code ? "" : say("ui_edited_since");
    this.#saved.textContent = shelf.store.trouble
      ? say("ui_not_saved")
      : shelf.read()
        ? say("ui_saved")
        : "";
    this.#versions.refresh();
  }
}
