// Shows the results of the machine that the reader chose, here and on every other page.
document.addEventListener("DOMContentLoaded", () => {
  const selector = /** @type {HTMLSelectElement} */ (document.querySelector(".wb-machines select"));
  if (!selector) return;
  const key = "workbook-machine";

  function show() {
    for (const variant of document.querySelectorAll("[data-machines]")) {
      const machines = variant.getAttribute("data-machines")?.split(" ");
      variant.toggleAttribute("hidden", !machines?.includes(selector.value));
    }
  }

  /**
   * A browser may refuse storage, and the choice then lasts for this page alone.
   * @template T
   * @param {(storage: Storage) => T} action
   */
  function withStorage(action) {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  }

  function recall() {
    const remembered = withStorage((storage) => storage.getItem(key));
    if (remembered && [...selector.options].some((option) => option.value === remembered)) {
      selector.value = remembered;
    }
    show();
  }

  selector.disabled = false;
  selector.addEventListener("change", () => {
    withStorage((storage) => storage.setItem(key, selector.value));
    show();
  });
  // Going back restores the selector as it was, and another tab may have chosen since.
  window.addEventListener("pageshow", () => setTimeout(recall));
  window.addEventListener("storage", recall);
  recall();
});
