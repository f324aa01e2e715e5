// The switch between languages keeps the reader's place. Every edition of a page has the same blocks
// in the same order, so a place is the number of a block. The machine and the reader's work are
// stored for the whole site, and need nothing here.
document.addEventListener("DOMContentLoaded", () => {
  const key = "workbook-place";

  /** @param {string} selector */
  const inEveryEdition = (selector) =>
    [...document.querySelectorAll(`article :is(${selector})`)].filter(
      (element) => !element.closest(".wb-edition-note, .wb-run, wb-replay"),
    );
  const blocks = () => inEveryEdition("h1, h2, h3, h4, p, pre, figure, tr, dt, summary");
  const folds = () => /** @type {HTMLDetailsElement[]} */ (inEveryEdition("details"));

  /** @param {HTMLAnchorElement} link */
  function leaveBy(link) {
    link.search = location.search;
    link.hash = location.hash; // It may hold a shared program.
    const tops = blocks().map((block) =>
      block.checkVisibility() ? block.getBoundingClientRect().top : Infinity,
    );
    const block = tops.findLastIndex((top) => top <= 0);
    const open = folds().map((fold) => fold.open);
    sessionStorage.setItem(key, JSON.stringify({ to: link.href, block, top: tops[block], open }));
  }

  async function arrive() {
    const place = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    sessionStorage.removeItem(key);
    if (place.to !== location.href) return;
    for (const [index, fold] of folds().entries()) fold.open = place.open[index];
    await Promise.all([
      document.fonts.ready,
      /** @type {any} */ (window).MathJax?.startup?.promise,
    ]);
    const top = blocks()[place.block]?.getBoundingClientRect().top;
    scrollTo({ top: top === undefined ? 0 : scrollY + top - place.top, behavior: "instant" });
  }

  const links = document.querySelectorAll(".wb-editions a");
  for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (links)) {
    link.addEventListener("click", () => leaveBy(link));
  }
  // A browser may refuse storage, and the other edition then opens at its top.
  if (links.length > 0) window.addEventListener("load", () => arrive().catch(() => {}));
});
