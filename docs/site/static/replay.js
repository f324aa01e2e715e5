// <wb-replay data-trace="…">: the controls and the source around a replay's arrays. Lessons, the
// browser's Check and Run, and the single file of `--replay` all use this one element.

class ReplayViewer extends HTMLElement {
  /** A cell that every thread touches would otherwise have a list without end. */
  static longestHistory = 60;

  /** @type {ReplayTrace} */
  #trace = { launches: [], places: [], sources: [] };
  /** @type {Map<string, HTMLElement>} By file and line. */
  #lines = new Map();
  #arrays = new ReplayArrays();
  #source = replayNode("div", { className: "wb-source", tabIndex: 0, role: "group" });
  #summary = replayNode("p", { className: "wb-summary", role: "status" });
  #race = replayNode("p", { className: "wb-race-note" });
  #history = replayNode("div", { className: "wb-history" });
  #blocks = replayNode("select", {});
  #follow = replayNode("select", {});
  #slider = replayNode("input", { type: "range", min: "0", ariaLabel: say("viewer_step") });
  #play = replayNode("button", { type: "button" }, say("viewer_play"));
  #playing = 0;

  connectedCallback() {
    if (this.#trace.launches.length > 0) return;
    this.#trace = JSON.parse(this.dataset.trace ?? "");
    const { launches } = this.#trace;
    const stage = replayNode("div", {});
    const titles = launches.map(({ kernel, grid, block }) => `${kernel}<<<${grid}, ${block}>>>`);
    const choice = replayNode(
      "select",
      { onchange: () => this.#open(launches[choice.selectedIndex], stage) },
      ...titles.map((title, index) => new Option(`${index + 1}: ${title}`)),
    );
    choice.selectedIndex = launches.findIndex((launch) => launch.steps?.length > 0);
    const title =
      launches.length > 1
        ? replayNode("label", {}, say("viewer_launch"), " ", choice)
        : replayNode("b", {}, titles[0]);
    this.#listSource();
    this.replaceChildren(replayNode("div", { className: "wb-controls" }, title), stage);
    this.#open(launches[choice.selectedIndex], stage);
  }

  disconnectedCallback() {
    this.#pause();
  }

  #listSource() {
    this.#source.ariaLabel = say("viewer_source");
    for (const { file, lines } of this.#trace.sources) {
      if (this.#trace.sources.length > 1) this.#source.append(replayNode("b", {}, file));
      for (const { line, text } of lines) {
        const row = replayNode("div", {}, replayNode("span", {}, String(line)), text);
        this.#lines.set(`${file}:${line}`, row);
        this.#source.append(row);
      }
    }
  }

  /**
   * @param {ReplayLaunch} launch
   * @param {HTMLElement} stage
   */
  #open(launch, stage) {
    this.#pause();
    if (!(launch.steps?.length > 0)) {
      stage.replaceChildren(replayNode("p", {}, launch.refusal ?? say("viewer_no_array")));
      return;
    }
    const story = new ReplayStory(this.#trace, new ReplayTimeline(launch));
    this.#arrays.onChoose = (array, cell) => this.#showHistory(story, array, cell);
    this.#history.replaceChildren(say("viewer_choose_cell"));
    const key = [
      ["wb-read", say("viewer_key_read")],
      ["wb-written", say("viewer_key_written")],
      ["wb-unread", say("viewer_key_unread")],
      ["wb-race", say("viewer_key_race")],
    ].map(([className, text]) => replayNode("span", { className }, text));
    const units = say("viewer_key_units");
    const picture = replayNode("div", { className: "wb-picture" }, this.#arrays);
    stage.replaceChildren(
      replayNode("div", { className: "wb-controls" }, ...this.#choices(story)),
      replayNode("div", { className: "wb-controls" }, ...this.#buttons(story), this.#slider),
      this.#source,
      this.#summary,
      this.#race,
      picture,
      replayNode("p", { className: "wb-key" }, ...key, units),
      this.#history,
    );
    this.#draw(story);
    this.#showStill(story);
  }

  /**
   * A lesson opens its replay at a telling step, which is also what paper shows.
   * @param {ReplayStory} story
   */
  #showStill(story) {
    const still = this.closest(".wb-still");
    if (!(still instanceof HTMLElement)) return;
    const { timeline, launch } = story;
    const hasArrows = (/** @type {ReplayStep} */ step) =>
      step.events.some((event) => launch.events[event].from);
    const usual = Math.max(launch.steps.findIndex(hasArrows), 0) + 1;
    const [first, last = first] = still.dataset.step?.split("-").map(Number) ?? [usual];
    timeline.showStep(last);
    timeline.start = Math.max(Math.min(first - 1, timeline.start), 0);
    const names = [...this.#follow.options].map((option) => option.value);
    this.#follow.selectedIndex = Math.max(names.indexOf(still.dataset.follow ?? ""), 0);
    this.#follow.dispatchEvent(new Event("change"));
  }

  /** @param {ReplayStory} story */
  #choices(story) {
    const { timeline, launch } = story;
    const blocks = [...new Set(launch.steps.map((step) => step.block))].sort((a, b) => a - b);
    const options = blocks.map((block) => new Option(launch.blocks[block], String(block)));
    this.#blocks.replaceChildren(...options);
    this.#blocks.onchange = () => {
      const first = launch.steps.findIndex((step) => step.block === Number(this.#blocks.value));
      this.#goTo(story, first + 1);
    };

    const threads = launch.threads.map((name, first) => ({
      kind: "thread",
      name,
      first,
      count: 1,
    }));
    const warps = threads
      .filter(({ first }) => first % 32 === 0)
      .map(({ first }) => ({ kind: "warp", name: String(first / 32), first, count: 32 }));
    const groups = [...warps, ...threads];
    const follow = this.#follow;
    // An option's value is what a lesson's `:follow:` says, in any language.
    const optionOf = (/** @type {(typeof groups)[number]} */ { kind, name }) =>
      new Option(
        say(kind === "warp" ? "viewer_warp" : "viewer_thread", { name }),
        `${kind} ${name}`,
      );
    follow.replaceChildren(new Option(say("viewer_all_threads")), ...groups.map(optionOf));
    follow.onchange = () => {
      timeline.followed = groups[follow.selectedIndex - 1];
      this.#draw(story);
    };
    return [
      replayNode("label", {}, say("viewer_block"), " ", this.#blocks),
      replayNode("label", {}, say("viewer_follow"), " ", follow),
    ];
  }

  /** @param {ReplayStory} story */
  #buttons(story) {
    const { timeline, launch } = story;
    /** @type {[string, () => void][]} */
    const moves = [
      [say("viewer_previous_barrier"), () => timeline.moveByBarrier(-1)],
      [say("viewer_previous_line"), () => timeline.showStep(timeline.end - 1)],
      [say("viewer_next_line"), () => timeline.showStep(timeline.end + 1)],
      [say("viewer_next_barrier"), () => timeline.moveByBarrier(1)],
    ];
    const racer = launch.events.findIndex((event) => event?.rival !== undefined);
    if (racer >= 0)
      moves.push([say("viewer_first_race"), () => timeline.showStep(timeline.stepOf(racer) + 1)]);

    this.#slider.max = String(launch.steps.length);
    this.#slider.oninput = () => this.#goTo(story, this.#slider.valueAsNumber);
    this.#play.onclick = () => (this.#playing ? this.#pause() : this.#start(story));
    const buttons = moves.map(([name, move]) => {
      const onclick = () => {
        this.#pause();
        move();
        this.#draw(story);
      };
      return replayNode("button", { type: "button", onclick }, name);
    });
    return [...buttons, this.#play];
  }

  /** @param {ReplayStory} story */
  #start(story) {
    const { timeline, launch } = story;
    if (timeline.end === launch.steps.length) timeline.showStep(0);
    this.#play.textContent = say("viewer_pause");
    this.#playing = setInterval(() => {
      timeline.showStep(timeline.end + 1);
      this.#draw(story);
      if (timeline.end === launch.steps.length) this.#pause();
    }, 1000);
  }

  #pause() {
    clearInterval(this.#playing);
    this.#playing = 0;
    this.#play.textContent = say("viewer_play");
  }

  /**
   * @param {ReplayStory} story
   * @param {number} end
   */
  #goTo(story, end) {
    this.#pause();
    story.timeline.showStep(end);
    this.#draw(story);
  }

  /** @param {ReplayStory} story */
  #draw(story) {
    const { timeline, launch } = story;
    const only = this.#arrays.show(timeline);
    const arrows = only === undefined ? "" : say("story_arrows", { thread: launch.threads[only] });
    this.#summary.textContent = sayInTurn([story.summary, story.costs, arrows]);
    this.#slider.valueAsNumber = timeline.end;
    this.#blocks.value = String(timeline.block);

    const racer = timeline.eventsInView.find((event) => event.rival !== undefined);
    this.#race.textContent = racer ? story.race(racer) : "";
    for (const row of this.#lines.values()) row.className = "";
    if (racer) this.#light(launch.steps[timeline.stepOf(racer.rival ?? 0)], "wb-rival");
    for (const step of timeline.stepsInView) this.#light(step, "wb-lit");
  }

  /**
   * @param {ReplayStep} step
   * @param {string} className
   */
  #light(step, className) {
    const { file, line } = this.#trace.places[step.place];
    const row = this.#lines.get(`${file}:${line}`);
    if (!row) return;
    row.classList.add(className);
    this.#source.scrollTop = row.offsetTop - this.#source.clientHeight / 2;
  }

  /**
   * @param {ReplayStory} story
   * @param {number} array
   * @param {number} cell
   */
  #showHistory(story, array, cell) {
    const events = story.timeline.history(array, cell);
    const items = events.slice(0, ReplayViewer.longestHistory).map((event) => {
      const step = story.timeline.stepOf(event) + 1;
      const onclick = () => this.#goTo(story, step);
      const link = replayNode(
        "button",
        { type: "button", onclick },
        say("story_step_link", { step }),
      );
      const { rival, unread } = story.launch.events[event];
      const remark = rival !== undefined ? "story_in_race" : unread ? "story_unread" : undefined;
      const text = story.event(event);
      return replayNode("li", {}, link, " ", remark ? say(remark, { event: text }) : text);
    });
    const more = events.length - items.length;
    this.#history.replaceChildren(
      ...sayWith("story_touched", {
        cell: replayNode("b", {}, story.cell({ array, cell })),
        count: events.length,
      }),
      replayNode("ol", {}, ...items),
      more > 0 ? say("story_more", { count: more }) : "",
    );
  }
}

customElements.define("wb-replay", ReplayViewer);
