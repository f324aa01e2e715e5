// Says in words what a replay's picture shows, for those who cannot see it or want the numbers.

// biome-ignore lint/correctness/noUnusedVariables: the viewer's other scripts use it.
class ReplayStory {
  static events = { r: "story_reads", w: "story_writes", a: "story_updates" };
  static sectors = { r: "story_reads_sectors", w: "story_writes_sectors" };
  static wavefronts = { r: "story_reads_wavefronts", w: "story_writes_wavefronts" };

  /**
   * @param {ReplayTrace} trace
   * @param {ReplayTimeline} timeline
   */
  constructor(trace, timeline) {
    this.places = trace.places;
    this.timeline = timeline;
    this.launch = timeline.launch;
  }

  /** What the steps in view do. */
  get summary() {
    const { start, end, stepsInView: steps, eventsInView: events } = this.timeline;
    if (end === 0) return say("story_before");
    const last = steps[steps.length - 1];
    const { line } = this.places[last.place];
    const isOne = end - start <= 1;
    const where = { all: this.launch.steps.length, block: this.launch.blocks[last.block] };
    const sentences = [
      isOne
        ? say("story_step", { step: end, ...where })
        : say("story_steps", { first: start + 1, last: end, ...where }),
    ];
    const count = new Set(events.map((event) => event.thread)).size;
    if (count > 0) {
      const cells = this.#tally(events);
      sentences.push(
        say(isOne ? "story_threads_at_line" : "story_threads", { count, line, cells }),
      );
    } else if (steps.some((step) => step.events.length > 0)) {
      sentences.push(say(isOne ? "story_others_at_line" : "story_others", { line }));
    }
    if (last.events.length === 0) sentences.push(say("story_barrier", { line }));
    return sayInTurn(sentences);
  }

  /** @param {ReplayEvent[]} events */
  #tally(events) {
    /** @type {Map<string, {id: string, array: string, cells: Set<number>}>} */
    const tallies = new Map();
    for (const event of events) {
      const id = event.kind === "r" ? "story_cells_read" : "story_cells_written";
      const array = this.launch.arrays[event.array].name;
      const tally = tallies.get(id + array) ?? { id, array, cells: new Set() };
      tally.cells.add(event.cell);
      tallies.set(id + array, tally);
    }
    return [...tallies.values()]
      .map(({ id, array, cells }) => say(id, { array, count: cells.size }))
      .join(say("story_comma"));
  }

  /** What the line in view costs the first of the followed warps that is at work on it. */
  get costs() {
    const { stepsInView: steps, eventsInView: events } = this.timeline;
    if (steps.length !== 1 || events.length === 0) return "";
    const warp = Math.floor(events[0].thread / 32);
    const parts = steps[0].costs
      .filter((cost) => cost.warp === warp)
      .map(({ array, kind, count }) => {
        const { name, space } = this.launch.arrays[array];
        const phrases = space === "shared" ? ReplayStory.wavefronts : ReplayStory.sectors;
        return say(phrases[kind], { array: name, count });
      });
    const costs = parts.join(say("story_comma"));
    return costs && say("story_costs", { warp, costs });
  }

  /** @param {{array: number, cell: number}} at */
  cell({ array, cell }) {
    return `${this.launch.arrays[array].name}[${cell}]`;
  }

  /** @param {number} number */
  event(number) {
    const { kind, thread, value } = this.launch.events[number];
    const { block, place } = this.launch.steps[this.timeline.stepOf(number)];
    return say(ReplayStory.events[kind], {
      thread: this.launch.threads[thread],
      block: this.launch.blocks[block],
      value,
      line: this.places[place].line,
    });
  }

  /** @param {ReplayEvent} event One that has a rival. */
  race(event) {
    const both = [event.rival ?? 0, this.launch.events.indexOf(event)].sort((a, b) => a - b);
    const [first, second] = both.map((number) => this.event(number));
    return say("story_race", { cell: this.cell(event), first, second });
  }
}
