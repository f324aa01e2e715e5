// CodeMirror's tokeniser, with the classes that Pygments gives the site's other code.

import "../codemirror/runmode-standalone.js";
import "../codemirror/clike.js";

/** @typedef {[text: string, className: string]} Token */

/** @type {Record<string, string>} */
const classOfStyle = {
  atom: "k",
  comment: "c1",
  keyword: "k",
  meta: "cp",
  number: "mi",
  string: "s",
  type: "kt",
};
const cudaWord =
  /^(__[a-z]+(_[a-z]+)*__|__sync\w+|(thread|block)Idx|(block|grid)Dim|warpSize|dim3)$/;

/** Longer code is left plain, since all of it is read again at each key. */
const mostCharacters = 100_000;

/**
 * @param {string} code
 * @returns {Token[][]} For each line.
 */
export function highlight(code) {
  if (code.length > mostCharacters) return code.split("\n").map((line) => [[line, ""]]);
  /** @type {Token[][]} */
  const lines = [[]];
  CodeMirror.runMode(code, "text/x-c++src", (text, style) => {
    const className = cudaWord.test(text) ? "nb" : (classOfStyle[style ?? ""] ?? "");
    if (text === "\n") lines.push([]);
    else lines[lines.length - 1].push([text, className]);
  });
  return lines;
}
