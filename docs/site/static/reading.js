// Whatever scrolls by itself can be reached, and so scrolled, with the keyboard.
document.addEventListener("DOMContentLoaded", () => {
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const scrolls =
        target.scrollWidth > target.clientWidth || target.scrollHeight > target.clientHeight;
      if (scrolls) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
      if (target.matches(".wb-drawing")) target.setAttribute("data-hint", say("scrolls_sideways"));
    }
  });
  const boxes = "pre, .table-wrapper, .math-wrapper, div.math, .wb-table, .wb-array, .wb-drawing";
  for (const box of document.querySelectorAll(`article :is(${boxes})`)) observer.observe(box);
});

// Sphinx calls the caption of a table of contents a heading, but gives it no level.
document.addEventListener("DOMContentLoaded", () => {
  for (const caption of document.querySelectorAll("p.caption[role=heading]")) {
    caption.setAttribute("aria-level", "2");
  }
});

// A page reached from a search opens at the first match. Code and output are unfolded for it;
// answers, hints and solutions are not.
window.addEventListener("load", async () => {
  if (location.hash) return;
  await document.fonts.ready;
  await new Promise((resolve) => setTimeout(resolve, 50)); // Sphinx marks the matches after 10 ms.
  const match = [...document.querySelectorAll("article span.highlighted")].find(
    (candidate) => !candidate.closest("[hidden], details:not(.wb-code, .wb-rest)"),
  );
  if (!match) return;
  for (const fold of document.querySelectorAll("details")) fold.open ||= fold.contains(match);
  match.scrollIntoView({ block: "center", behavior: "instant" });
});
