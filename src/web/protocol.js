// What a page and the engine (src/web/engine) say to each other, and the markup by which a page finds
// its place. The engine keeps nothing between requests: the page sends the reader's work with each,
// and stores what comes back. Every string is plain text, never HTML.
//
// weave puts at most one of these on a page, followed by <script defer src="ROOT_run/page/start.js">:
//
//   <div class="wb-run" data-kind="exercise" data-root="../../" data-id="3a" data-file="3a-add.cu"
//        data-code="THE STARTER" data-hints="3" data-solution="yes" data-progress="progress.html">
//   <div class="wb-run" data-kind="lesson" data-root="../" data-id="3.1" data-file="3.1-grey.cu">
//   <div class="wb-run" data-kind="playground" data-root="./" data-file="program.cu"
//        data-examples='[{"title": "A first kernel", "code": "..."}]'>
//   <div class="wb-run" data-kind="progress" data-root="./">
//
// `data-root` leads to the top of the edition. `data-hints` and `data-solution` are absent where there
// are none. `data-progress` is from the top, and differs if the course has a page of that name.
// What the element holds is for a reader without scripts, and the page replaces it.

/**
 * What is stored for one exercise. Each has its own, so tabs on different exercises share nothing.
 * @typedef {object} Saved
 * @property {string} [code] Absent until the reader has begun.
 * @property {string} [progress] In the format of my-work/.progress. The page need not read it.
 */

/** @typedef {Record<string, Saved>} Work All that is stored, by exercise id. */

/**
 * Only `check`, `run` and `lesson` fetch the compiler.
 * @typedef {(
 *   | {do: "starter", exercise: string}
 *   | {do: "starter", lesson: string}
 *   | {do: "check", exercise: string, work: Work, seed: number, threads?: boolean,
 *      replay?: boolean}
 *   | {do: "hint", exercise: string, work: Work}
 *   | {do: "solution", exercise: string, work: Work, confirmed?: boolean}
 *   | {do: "reset", exercise: string, work: Work}
 *   | {do: "progress", work: Work}
 *   | {do: "pack", student: string, work: Work}
 *   | {do: "unpack", name: string, base64: string, work: Work}
 *   | {do: "run", code: string, replay?: boolean}
 *   | {do: "lesson", lesson: string, code: string, replay?: boolean}
 * )} Request
 * `check` judges `work[exercise].code`. Its `seed` is a fresh random whole number below 1,000,000,
 * and `threads` asks who touches each array of the first case, whatever the verdict. `unpack` takes
 * a file's name and bytes. `replay` asks for a block that replays the kernels. Any request may add
 * the `language` of the page, such as "zh", to be answered in that.
 */

/**
 * Every request gets this shape. The page does what each member that is present asks.
 * @typedef {object} Response
 * @property {"good" | "bad" | "neutral" | "error"} outcome `good` is a pass or a clean run, `bad` a
 *   fault of the reader's code, and `error` a request that could not be served and changed nothing.
 * @property {string} summary One sentence, to show first and to announce.
 * @property {Block[]} blocks To show in order, under the summary.
 * @property {Mark[]} [marks] They replace those in the editor.
 * @property {Record<string, Change>} [save] By exercise id.
 * @property {string} [code] From `starter`.
 * @property {string} [confirm] A question. On a yes, ask again with `confirmed`.
 * @property {Link} [next] The exercise to do next: after a pass, and from `progress`.
 * @property {{name: string, text: string}} [download] A file to hand to the reader.
 * @property {{passed: number, total: number, exercises: Listed[]}} [course] From `progress`, `unpack`
 *   and a `check` that passes.
 */

/**
 * @typedef {object} Change
 * @property {string} [backup] Keep this first: it is the code that is about to be replaced.
 * @property {string} [code] Replaces the stored code, and the editor's.
 * @property {string} [progress]
 */

/**
 * @typedef {object} Mark
 * @property {number} line In the reader's code, from 1.
 * @property {"error" | "warning" | "note"} severity
 * @property {string} text
 */

/** @typedef {{id: string, title: string, page: string}} Link `page` is from the top of the site. */

/**
 * `changed` has passed, but the answer or the exercise has been edited since. `label` words `state`.
 * @typedef {Link & {
 *   chapter: string, kind: string, state: "new" | "started" | "changed" | "passed", label: string
 * }} Listed
 */

/**
 * @typedef {(
 *   | {type: "heading", text: string}
 *   | {type: "text", text: string}
 *   | {type: "warning", text: string}
 *   | {type: "console", caption: string, text: string}
 *   | {type: "code", caption: string, text: string}
 *   | {type: "finding", severity: Mark["severity"], text: string, line?: number}
 *   | {type: "cases", cases: Case[]}
 *   | {type: "table", caption: string, columns: string[], rows: string[][]}
 *   | {type: "picture", caption: string, alt: string, url: string}
 *   | {type: "replay", caption: string, trace: string}
 *   | ElementMap
 *   | ThreadMap
 *   | HeatMap
 * )} Block
 * The text of a `console`, `code` or `finding` keeps its lines and spaces. A finding has a `line` if
 * it lies in the reader's code. A picture's `url` is a data: URL.
 */

/**
 * @typedef {object} Case
 * @property {string} name Such as "n = 10".
 * @property {boolean} passed
 * @property {string} label Words `passed`.
 * @property {string} details The reasons or the budgets met, as the terminal has them.
 * @property {string[]} reasons Such as "race", in no language.
 */

/**
 * Where an array's wrong elements lie, row by row.
 * @typedef {object} ElementMap
 * @property {"elements"} type
 * @property {string} caption
 * @property {number} columns
 * @property {("right" | "untouched" | "wrong")[]} cells
 * @property {Record<"right" | "untouched" | "wrong", string>} legend
 */

/**
 * Who read or wrote each element, row by row.
 * @typedef {object} ThreadMap
 * @property {"threads"} type
 * @property {string} caption
 * @property {number} columns
 * @property {{label: string, count: number, block: number}[]} cells `block` counts only if `count`,
 *   the number of threads, is 1.
 */

/**
 * @typedef {object} HeatMap
 * @property {"heatmap"} type
 * @property {string} caption
 * @property {string} alt
 * @property {number} columns
 * @property {{label: string, share: number | null}[]} cells Row by row. `share` runs from 0 for the
 *   least value to 1 for the greatest, and is null where there is no number.
 */

export {};
