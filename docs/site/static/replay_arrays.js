// The arrays of a replay, as tables of cells under a sheet of arrows. Everything in a trace came out
// of a user's program, so it only ever becomes text.

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @param {(Node | string)[]} children
 */
function replayNode(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return /** @type {HTMLElementTagNameMap[Name]} */ (node);
}

class ReplayArrays extends HTMLElement {
  /** More than this are a thicket, and only one thread's are drawn. */
  static mostArrows = 130;
  static captions = {
    global: "viewer_in_global",
    shared: "viewer_in_shared",
    constant: "viewer_in_constant",
  };

  /** @type {(array: number, cell: number) => void} */
  onChoose = () => {};
  /** @type {Map<number, HTMLTableCellElement[]>} Of the arrays that the block in view can see. */
  #cells = new Map();
  /** @type {[HTMLElement, HTMLElement][]} */
  #arrows = [];
  #sheet = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  /** @type {[ReplayLaunch?, number?]} The launch and the block that the tables are for. */
  #laidOut = [];

  connectedCallback() {
    this.#sheet.ariaHidden = "true";
    new ResizeObserver(() => this.#drawArrows()).observe(this);
    matchMedia("print").addEventListener("change", () => this.#drawArrows());
  }

  /**
   * @param {ReplayTimeline} timeline
   * @returns {number | undefined} The thread that has arrows, if others were left without.
   */
  show(timeline) {
    const { launch, block } = timeline;
    if (this.#laidOut[0] !== launch || this.#laidOut[1] !== block) this.#layOut(launch, block);
    this.#fill(timeline);
    const events = timeline.eventsInView;
    for (const event of events) this.#mark(event, launch, timeline.followed !== undefined);

    const all = events.flatMap((to) => (to.from ?? []).map((from) => [launch.events[from], to]));
    const only = all.length > ReplayArrays.mostArrows ? all[0][1].thread : undefined;
    this.#arrows = [];
    for (const [from, to] of all) {
      const [tail, head] = [this.#cellOf(from), this.#cellOf(to)];
      if (only !== undefined && to.thread !== only) continue;
      if (tail && head && tail !== head) this.#arrows.push([tail, head]);
    }
    this.#drawArrows();
    return only;
  }

  /** @param {{array: number, cell: number}} at */
  #cellOf({ array, cell }) {
    return this.#cells.get(array)?.[cell];
  }

  /** @param {{array: number, cell: number}} at */
  choose(at) {
    this.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    const chosen = this.#cellOf(at);
    if (!chosen) return;
    // Tab stops once in each array.
    for (const cell of this.#cells.get(at.array) ?? []) cell.tabIndex = cell === chosen ? 0 : -1;
    chosen.setAttribute("aria-selected", "true");
    this.onChoose(at.array, at.cell);
  }

  /**
   * @param {ReplayLaunch} launch
   * @param {number} block
   */
  #layOut(launch, block) {
    this.#laidOut = [launch, block];
    this.#cells.clear();
    const tables = launch.arrays.flatMap((array, number) =>
      (array.block ?? block) === block ? [this.#table(array, number)] : [],
    );
    this.replaceChildren(...tables, this.#sheet);
  }

  /**
   * @param {ReplayArray} array
   * @param {number} number
   */
  #table(array, number) {
    const { size, columns } = array;
    const cells = Array.from({ length: size }, (_, cell) =>
      replayNode("td", {
        tabIndex: cell === 0 ? 0 : -1,
        onfocus: () => this.choose({ array: number, cell }),
        onkeydown: (press) => {
          const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
          if (!(press.key in moves)) return;
          press.preventDefault();
          cells[cell + moves[/** @type {keyof moves} */ (press.key)]]?.focus();
        },
      }),
    );
    this.#cells.set(number, cells);

    const offsets = cells.slice(0, columns).map((_, x) => replayNode("th", {}, `+${x}`));
    const rows = [replayNode("tr", {}, replayNode("th", {}, say("viewer_at")), ...offsets)];
    for (let first = 0; first < size; first += columns) {
      const head = replayNode("th", { scope: "row" }, String(first));
      rows.push(replayNode("tr", {}, head, ...cells.slice(first, first + columns)));
    }
    const name = replayNode("b", {}, array.name);
    const caption = replayNode(
      "caption",
      {},
      ...sayWith(ReplayArrays.captions[array.space], { array: name }),
    );
    const table = replayNode("table", { role: "grid", className: `wb-${array.space}` }, caption);
    table.append(...rows);
    return replayNode("div", { className: size <= columns ? "wb-one-row" : "" }, table);
  }

  /** @param {ReplayTimeline} timeline */
  #fill(timeline) {
    for (const [array, cells] of this.#cells) {
      const { values } = timeline.launch.arrays[array];
      cells.forEach((cell, index) => {
        cell.textContent = values[index] ?? "";
        cell.className = "";
        cell.removeAttribute("data-unit");
      });
    }
    for (const write of timeline.writes) {
      const cell = this.#cellOf(write);
      cell?.replaceChildren(write.value);
      cell?.classList.toggle("wb-unread", write.unread === true);
    }
  }

  /**
   * @param {ReplayEvent} event
   * @param {ReplayLaunch} launch
   * @param {boolean} withUnit
   */
  #mark(event, launch, withUnit) {
    const cell = this.#cellOf(event);
    if (!cell) return;
    cell.classList.add(event.kind === "r" ? "wb-read" : "wb-written");
    if (event.rival !== undefined) cell.classList.add("wb-race");
    if (withUnit && launch.arrays[event.array].space !== "constant") {
      cell.dataset.unit = String(event.unit);
    }
  }

  #drawArrows() {
    const origin = this.getBoundingClientRect();
    const scale = origin.width / this.offsetWidth || 1; // A slide is scaled to fill the screen.
    const paths = this.#arrows.map(([tail, head]) => {
      // An arrow within a row hangs below it. Others join the cells' tops, and hide little of a value.
      const hangs = tail.parentElement === head.parentElement;
      const [[x0, y0], [x1, y1]] = [tail, head].map((cell) => {
        const box = cell.getBoundingClientRect();
        const edge = ((hangs ? box.bottom : box.y) - origin.y) / scale;
        return [(box.x + box.width / 2 - origin.x) / scale, edge + (hangs ? -2 : 2)];
      });
      const bend = Math.min(48, 18 + Math.abs(x1 - x0) / 6);
      const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2 + (hangs ? bend : -bend)];
      const angle = Math.atan2(y1 - y, x1 - x);
      const barb = (/** @type {number} */ turn) =>
        `M${x1 - 7 * Math.cos(angle + turn)},${y1 - 7 * Math.sin(angle + turn)} L${x1},${y1}`;
      const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
      path.setAttribute("d", `M${x0},${y0} Q${x},${y} ${x1},${y1} ${barb(0.45)} ${barb(-0.45)}`);
      return path;
    });
    this.#sheet.replaceChildren(...paths);
  }
}

customElements.define("wb-replay-arrays", ReplayArrays);
