// Draws the blocks of a response, in the dress that the site's recorded results wear.

import { button, scrollable, tag } from "./dom.js";
import { colour } from "./editor.js";
import { highlight } from "./highlight.js";
import { drawElements, drawHeat, drawThreads } from "./maps.js";

/** @import {Block, Case} from "../protocol.js" */
/** @import {Child} from "./dom.js" */

/**
 * A figure can be long, so it is there to be read but is not read out.
 * @param {string} caption
 * @param {Child[]} content
 */
const figure = (caption, ...content) =>
  tag("figure", { "aria-live": "off" }, caption && tag("figcaption", {}, caption), ...content);

/** @param {Case} result */
const drawCase = ({ name, passed, label, details }) =>
  tag(
    "li",
    { class: passed ? "wb-holds" : "wb-fails" },
    tag("strong", {}, label),
    ` ${name} `,
    details && tag("span", {}, details),
  );

/** @param {{columns: string[], rows: string[][]}} table */
function drawTable({ columns, rows }) {
  const isNumber = (/** @type {string} */ text) => /^([-−]?\d.{0,15}|-|)$/.test(text);
  const looks = columns.map((_, i) => ({
    class: rows.every((row) => isNumber(row[i] ?? "")) ? "wb-number" : "",
  }));
  const row = (/** @type {"th" | "td"} */ name, /** @type {string[]} */ cells) =>
    tag("tr", {}, ...cells.map((text, i) => tag(name, looks[i], text)));
  const body = tag("tbody");
  for (const cells of rows) body.append(row("td", cells));
  const table = tag("table", {}, tag("thead", {}, row("th", columns)), body);
  return scrollable(tag("div", { class: "wb-table" }, table));
}

/** @param {string} code */
function drawCode(code) {
  const lines = highlight(code.trimEnd()).map((line) => tag("span", {}, ...colour(line), "\n"));
  return tag("div", { class: "highlight" }, scrollable(tag("pre", {}, ...lines)));
}

/**
 * A hint has its code between backticks, as it does in a terminal.
 * @param {string} text
 */
const withCode = (text) =>
  text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? tag("code", {}, piece) : piece));

/**
 * @param {Block} block
 * @param {(line: number) => void} [goTo] Shows a line in the editor.
 * @returns {HTMLElement}
 */
export function drawBlock(block, goTo) {
  switch (block.type) {
    case "heading":
      return tag("p", { class: "wb-heading", role: "heading", "aria-level": "3" }, block.text);
    case "text":
      return tag("p", { class: "wb-text" }, ...withCode(block.text));
    case "warning":
      return tag("p", { class: "wb-text wb-notice" }, block.text);
    case "console":
      return tag(
        "div",
        { class: "wb-console", "aria-live": block.text.length > 500 ? "off" : "polite" },
        block.caption && tag("div", { class: "wb-console-title" }, block.caption),
        scrollable(tag("pre", {}, block.text)),
      );
    case "code":
      return figure(block.caption, drawCode(block.text));
    case "finding": {
      const { line, severity, text } = block;
      const link =
        line && goTo ? button(say("ui_line", { number: line }), () => goTo(line)) : undefined;
      const attributes = { class: "wb-finding", "data-mark": severity };
      return tag("div", attributes, link, scrollable(tag("pre", {}, text)));
    }
    case "cases":
      return tag("ul", { class: "wb-cases" }, ...block.cases.map(drawCase));
    case "table":
      return figure(block.caption, drawTable(block));
    case "picture":
      return figure(block.caption, tag("img", { src: block.url, alt: block.alt || block.caption }));
    case "replay": {
      const viewer = document.createElement("wb-replay"); // The site's own scripts define it.
      viewer.dataset.trace = block.trace;
      return figure(block.caption, viewer);
    }
    case "elements":
      return figure(block.caption, ...drawElements(block));
    case "threads":
      return figure(block.caption, drawThreads(block));
    case "heatmap":
      return figure(block.caption, ...drawHeat(block));
  }
}
