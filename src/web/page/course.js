// How far the reader has come, as an exercise's page and the progress page both show it.

import { tag } from "./dom.js";

/** @import {Link} from "../protocol.js" */

/** @param {{passed: number, total: number}} course */
export function drawTally({ passed, total }) {
  const label = say("ui_passed", { passed, total });
  const bar = tag("progress", { value: `${passed}`, max: `${total}`, "aria-hidden": "true" });
  return tag("span", { class: "wb-progress" }, bar, label);
}

/**
 * @param {Link} next
 * @param {URL} root
 */
export const linkOnward = (next, root) =>
  tag(
    "a",
    { class: "wb-button wb-primary", href: new URL(next.page, root).href },
    say("ui_next", next),
  );
