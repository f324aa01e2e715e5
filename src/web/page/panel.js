// A region that shows one response at a time, and is announced when it has a new one.

import { drawBlock } from "./blocks.js";
import { fill, tag } from "./dom.js";

/** @import {Response} from "../protocol.js" */
/** @import {Child} from "./dom.js" */

export class Panel {
  /**
   * @param {string} name
   * @param {string} [invitation] What it says at first.
   */
  constructor(name, invitation) {
    this.element = tag(
      "section",
      {
        class: "wb-panel",
        role: "region",
        "aria-label": name,
        "aria-live": "polite",
        "aria-busy": "false",
      },
      invitation && tag("p", { class: "wb-quiet" }, invitation),
    );
  }

  /** It keeps its height meanwhile, or the page would jump under the reader. */
  wait() {
    this.element.style.minHeight = `${this.element.offsetHeight}px`;
    this.#set("busy", tag("p", { class: "wb-quiet" }, say("ui_working")));
  }

  /**
   * @param {Response} response
   * @param {{goTo?: (line: number) => void, lead?: Child[]}} extras `lead` follows the summary.
   */
  show({ outcome, summary, blocks }, { goTo, lead = [] } = {}) {
    const headline = tag("p", { class: "wb-summary" }, summary);
    this.element.style.minHeight = "";
    this.#set(outcome, headline, ...lead, ...blocks.map((block) => drawBlock(block, goTo)));
    // A reader who has gone back to typing is left where they are.
    if (!document.activeElement?.matches("textarea")) headline.scrollIntoView({ block: "nearest" });
  }

  clear() {
    this.element.style.minHeight = "";
    this.#set("");
  }

  /**
   * @param {string} outcome
   * @param {Child[]} content
   */
  #set(outcome, ...content) {
    fill(this.element, ...content);
    this.element.dataset.outcome = outcome;
    this.element.setAttribute("aria-busy", String(outcome === "busy"));
  }
}
