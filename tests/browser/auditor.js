// Finds the faults of the page that it is loaded into, after axe-core.
window.auditor = (() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  // Preloading would fetch the style sheets, which file:// forbids.
  const options = { preload: false, resultTypes: ["violations"] };

  async function settle() {
    await document.fonts.ready;
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    for (const animation of document.getAnimations()) animation.finish();
  }

  // Only serious faults count, so the rules that find lesser ones are not run.
  const isLesser = ({ impact }) => ["minor", "moderate"].includes(impact);
  axe.configure({
    rules: [
      ...axe._audit.rules.filter(isLesser).map(({ id }) => ({ id, enabled: false })),
      // axe would also accept a link that differs from its text by colour alone. Working out those
      // colours takes longer than all the other rules together, so we ask for more: a style.
      { id: "link-in-text-block", any: ["link-in-text-block-style"] },
    ],
  });

  const describe = ({ violations }) =>
    violations.map(
      ({ id, nodes }) => `axe: ${id}, ${nodes.length} times: ${nodes[0].html.slice(0, 200)}`,
    );

  // The theme clips what is too wide for the window, so the article is measured too.
  const measure = () =>
    all("html, body, article")
      .filter((box) => box.scrollWidth > box.clientWidth)
      .map((box) => `the ${box.localName} is ${box.scrollWidth} px wide`);

  function measureForEachMachine() {
    const [selector] = all(".wb-machines select");
    if (!selector) return measure();
    return [...selector.options].reverse().flatMap(({ value }) => {
      selector.value = value;
      selector.dispatchEvent(new Event("change"));
      return measure();
    });
  }

  // axe's time goes with the number of elements, most of which are strokes and coloured words.
  // A drawing is one picture to it, and one word of each colour stands for the rest.
  function thinOut() {
    for (const drawing of all(".wb-drawing svg, .math svg")) drawing.replaceChildren();
    const colours = new Set();
    for (const word of all("pre > span")) {
      if (colours.has(word.className)) word.replaceWith(word.textContent);
      else if (/\w\w/.test(word.textContent)) colours.add(word.className);
    }
    for (const code of all("pre")) code.normalize();
  }

  async function findFaults() {
    all("details").forEach((fold) => {
      fold.open = true;
    });
    const isBroken = (formula) =>
      !formula.querySelector("svg") || formula.querySelector("[data-mjx-error], [fill=red]");
    await settle();
    const faults = [
      ...measureForEachMachine(),
      ...all("img")
        .filter((image) => !image.naturalWidth)
        .map((image) => `image: ${image.src}`),
      ...all(".math")
        .filter(isBroken)
        .map((formula) => `maths: ${formula.textContent}`),
    ];
    thinOut();
    await settle();
    const rules = { "color-contrast": { enabled: false } };
    return [...faults, ...describe(await axe.run({ ...options, rules }))];
  }

  // Judging contrast is slower still, so only texts of a look that is not `known` are sampled.
  const samples = [];

  function takeSamples(known) {
    const backdrops = new Map();
    const looks = new Set(known);
    for (const element of all("body, body *:not(svg *, mjx-container *)")) {
      const { backgroundColor, opacity, color, fontSize, fontWeight } = getComputedStyle(element);
      const isClear = backgroundColor === "rgba(0, 0, 0, 0)" && opacity === "1";
      const behind = backdrops.get(element.parentElement) ?? "";
      backdrops.set(element, isClear ? behind : `${behind} ${backgroundColor} ${opacity}`);
      const look = `${color} ${fontSize} ${fontWeight} on ${backdrops.get(element)}`;
      const hasWord = () => [...element.childNodes].some((node) => /\w\w/.test(node.data ?? ""));
      if (!looks.has(look) && hasWord() && element.checkVisibility({ visibilityProperty: true })) {
        looks.add(look);
        samples.push(element);
      }
    }
    return [...looks].slice(known.length);
  }

  async function judgeSamples() {
    await settle();
    return describe(await axe.run(samples, { ...options, runOnly: ["color-contrast"] }));
  }

  return { findFaults, takeSamples, judgeSamples };
})();
