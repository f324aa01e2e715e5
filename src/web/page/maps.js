// Grids of cells. A colour is never all that tells two cells apart: each also has a sign or a label,
// and a grid that is only a picture is described in words.

import { scrollable, tag } from "./dom.js";

/** @import {ElementMap, HeatMap, ThreadMap} from "../protocol.js" */

const blockColours = 6;
const mostLabelledCells = 1024;

/**
 * @template Cell
 * @param {{cells: Cell[], columns: number}} grid
 */
function rowsOf({ cells, columns }) {
  const length = Math.ceil(cells.length / columns);
  return Array.from({ length }, (_, row) => cells.slice(row * columns, (row + 1) * columns));
}

/**
 * @template Cell
 * @param {{cells: Cell[], columns: number}} grid
 * @param {string} label
 * @param {(cell: Cell) => HTMLElement} drawCell
 */
function table(grid, label, drawCell) {
  const rows = rowsOf(grid).map((row) => tag("tr", {}, ...row.map(drawCell)));
  const body = tag("table", { "aria-label": label }, ...rows);
  return scrollable(tag("div", { class: "wb-array" }, body));
}

/** @param {ElementMap} map */
export function drawElements({ caption, columns, cells, legend }) {
  const cell = (/** @type {string} */ state) => tag("span", { class: `wb-cell wb-${state}` });
  const tallies = Object.entries(legend)
    .map(([state, label]) => ({ state, label, count: cells.filter((c) => c === state).length }))
    .filter(({ count }) => count > 0);
  const size = say("ui_rows", { rows: Math.ceil(cells.length / columns), columns });
  const alt = [
    caption,
    size,
    ...tallies.map(({ label, count }) => say("ui_tally", { label, count })),
  ];
  const picture = tag(
    "div",
    {
      class: "wb-cells",
      role: "img",
      "aria-label": alt.join("; "),
      style: `--columns: ${columns}`,
    },
    ...cells.map(cell),
  );
  const key = tallies.map(({ state, label }) => tag("span", {}, cell(state), label));
  return [picture, tag("div", { class: "wb-legend" }, ...key)];
}

/** @param {ThreadMap} map */
export function drawThreads(map) {
  return table(map, map.caption, ({ label, count, block }) => {
    const shared = count > 1 ? "wb-shared" : "";
    return tag("td", { class: count === 1 ? `wb-block-${block % blockColours}` : shared }, label);
  });
}

/** @param {HeatMap} map */
export function drawHeat(map) {
  const { cells, columns } = map;
  const label = map.alt || map.caption;
  if (cells.length <= mostLabelledCells) {
    return [
      table(map, label, ({ label, share }) =>
        tag("td", { class: "wb-heat", style: `--share: ${share ?? 0}` }, label),
      ),
    ];
  }
  const canvas = tag("canvas", { class: "wb-pixels wb-heat", role: "img", "aria-label": label });
  Object.assign(canvas, { width: columns, height: Math.ceil(cells.length / columns) });
  const image = new ImageData(canvas.width, canvas.height);
  cells.forEach(({ share }, i) => {
    if (share !== null) image.data.set([0, 90, 160, 25 + 230 * share], 4 * i);
  });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  const [least, most] = [0, 1].map((end) => cells.find(({ share }) => share === end)?.label);
  return [
    canvas,
    least && most && tag("div", { class: "wb-legend" }, say("ui_range", { least, most })),
  ];
}
