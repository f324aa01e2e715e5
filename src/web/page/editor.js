// A real text area, so that screen readers, touch keyboards, input methods and Undo work as they do
// everywhere. Its text is clear, and lies exactly over a coloured copy that has the lines' numbers
// and marks. Long lines wrap, and the two scroll as one, so no script has to keep them in step.

import { tag } from "./dom.js";
import { highlight } from "./highlight.js";
import { bindKeys } from "./keys.js";
import { commonEnds, followLines } from "./lines.js";

/** @import {Mark} from "../protocol.js" */
/** @import {Token} from "./highlight.js" */

const worstFirst = ["error", "warning", "note"];

/** @param {Token[]} tokens */
export const colour = (tokens) =>
  tokens.map(([text, className]) => (className ? tag("span", { class: className }, text) : text));

export class Editor {
  #area = tag("textarea", {
    "aria-label": say("ui_code"),
    "aria-describedby": "wb-keys",
    autocapitalize: "off",
    autocomplete: "off",
    autocorrect: "off",
    spellcheck: "false",
  });
  #copy = tag("div", { class: "wb-lines", "aria-hidden": "true" });
  #remark = tag("div", { class: "wb-remark", role: "status" });
  /** @type {string[]} What each line of the copy was made from. */
  #drawn = [];
  /** @type {Mark[]} */
  #marks = [];
  #markedCode = "";

  element = tag(
    "div",
    { class: "wb-editor highlight", translate: "no" },
    tag("div", { class: "wb-scroller" }, tag("div", { class: "wb-sheet" }, this.#copy, this.#area)),
    tag("div", { class: "wb-foot" }, tag("div", { id: "wb-keys" }, say("ui_keys")), this.#remark),
  );

  /**
   * The owner answers an edit by setting `code`, which draws it: so it is saved before it is drawn.
   * @param {{onEdit: (code: string) => void, onSubmit: () => void}} handlers
   */
  constructor({ onEdit, onSubmit }) {
    bindKeys(this.#area, onSubmit);
    this.#area.addEventListener("input", () => onEdit(this.code));
    for (const event of ["keyup", "click", "focus", "blur"]) {
      this.#area.addEventListener(event, () => this.#remarkOnCaret());
    }
  }

  get code() {
    return this.#area.value;
  }

  set code(code) {
    if (code !== this.code) {
      this.#area.value = code;
      this.#area.setSelectionRange(0, 0);
      this.#marks = [];
    }
    this.#draw();
  }

  focus() {
    this.#area.focus();
  }

  /**
   * @param {Mark[]} marks
   * @param {string} code What their lines count in: the reader may have typed on meanwhile.
   */
  mark(marks, code) {
    this.#marks = marks;
    this.#markedCode = code;
    this.#draw();
  }

  /**
   * @param {number} line
   * @param {string} code What it counts in.
   */
  goTo(line, code) {
    const lines = this.code.split("\n");
    const index = Math.min(followLines(code, this.code)(line) ?? line, lines.length) - 1;
    const start = lines.slice(0, index).reduce((sum, text) => sum + text.length + 1, 0);
    const caret = start + lines[index].search(/\S|$/);
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(caret, caret);
    this.#copy.children[index].scrollIntoView({ block: "center" });
    this.#remarkOnCaret();
  }

  #draw() {
    const lines = highlight(this.code);
    const wanted = lines.map((tokens) => JSON.stringify(tokens));
    const { head, tail } = commonEnds(this.#drawn, wanted);
    const rows = [...this.#copy.children];
    for (const row of rows.slice(head, rows.length - tail)) row.remove();
    for (const tokens of lines.slice(head, lines.length - tail)) {
      this.#copy.insertBefore(tag("div", {}, ...colour(tokens)), rows[rows.length - tail] ?? null);
    }
    this.#drawn = wanted;
    this.#drawMarks();
  }

  /** A mark moves with its line, and goes when that is edited. */
  #drawMarks() {
    const follow = followLines(this.#markedCode, this.code);
    this.#markedCode = this.code;
    this.#marks = this.#marks
      .flatMap((mark) => {
        const line = follow(mark.line);
        return line === undefined ? [] : { ...mark, line };
      })
      .sort((a, b) => worstFirst.indexOf(a.severity) - worstFirst.indexOf(b.severity));
    for (const row of this.#copy.querySelectorAll("[data-mark]")) row.removeAttribute("data-mark");
    for (const { line, severity } of [...this.#marks].reverse()) {
      this.#copy.children[line - 1]?.setAttribute("data-mark", severity);
    }
    this.#remarkOnCaret();
  }

  /** Shows, and so announces, what was found at the caret's line. */
  #remarkOnCaret() {
    const line = this.code.slice(0, this.#area.selectionStart).split("\n").length;
    const isHere = document.activeElement === this.#area;
    const mark = isHere ? this.#marks.find((mark) => mark.line === line) : undefined;
    const text = mark ? `${say("ui_line", { number: line })}: ${mark.text}` : "";
    if (this.#remark.textContent !== text) this.#remark.textContent = text;
    this.#remark.dataset.mark = mark?.severity ?? "";
  }
}
