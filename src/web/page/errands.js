// Takes requests to the engine, one at a time: each carries the reader's work as it stood, so two at
// once could undo each other's changes to it. Meanwhile it shows how far the request has come.

import { ask, stop } from "../client.js";
import { button, sayBroken, tag } from "./dom.js";

/** @import {Progress} from "../client.js" */
/** @import {Request, Response} from "../protocol.js" */

/** For a shorter wait, a progress bar would only flicker. */
const unnoticedMilliseconds = 250;

const stages = {
  starting: "ui_stage_starting",
  compiling: "ui_stage_compiling",
  running: "ui_stage_running",
};

const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);

/**
 * @param {string} summary
 * @returns {Response}
 */
export const refusal = (summary) => ({ outcome: "error", summary, blocks: [] });

export class Errands {
  /** @type {HTMLElement[]} */
  #buttons = [];
  #bar = tag("progress", { "aria-labelledby": "wb-stage" });
  #stage = tag("span", { id: "wb-stage", class: "wb-quiet" });
  #stop = button(say("ui_stop"), stop);

  element = tag("span", { class: "wb-progress", hidden: "" }, this.#stop, this.#bar, this.#stage);

  /**
   * A button that is out of use while a request is under way.
   * @param {Parameters<typeof button>} parts
   */
  button(...parts) {
    const element = button(...parts);
    this.#buttons.push(element);
    return element;
  }

  /**
   * Never rejects.
   * @param {Request} request
   * @returns {Promise<Response>}
   */
  async ask(request) {
    this.#setBusy(true);
    const reveal = setTimeout(() => this.element.removeAttribute("hidden"), unnoticedMilliseconds);
    try {
      const { language } = wording;
      const response = await ask({ ...request, language }, (progress) => this.#show(progress));
      return response ?? refusal(say("ui_stopped"));
    } catch (error) {
      return refusal(sayBroken(error));
    } finally {
      clearTimeout(reveal);
      this.#setBusy(false);
    }
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    for (const element of this.#buttons) element.setAttribute("aria-disabled", String(isBusy));
    if (document.activeElement === this.#stop) this.#buttons[0].focus();
    this.element.hidden = true;
    this.#bar.removeAttribute("value");
    this.#stage.textContent = say("ui_working");
  }

  /** @param {Progress} progress */
  #show(progress) {
    if (progress.stage === "downloading") {
      this.#bar.value = progress.loaded / Math.max(progress.total, 1);
      this.#stage.textContent = say("ui_downloading", {
        loaded: megabytes(progress.loaded),
        total: megabytes(progress.total),
      });
    } else {
      this.#bar.removeAttribute("value");
      this.#stage.textContent = say(stages[progress.stage]);
    }
  }
}
