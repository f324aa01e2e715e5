// The one script that a page names. It is no module, because a browser loads none from file://, and
// there the reader must be told what to do.
(async () => {
  const folder = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  const place = /** @type {HTMLElement} */ (document.querySelector(".wb-run"));

  /** @param {(string | Node)[]} words */
  function explain(...words) {
    const notice = Object.assign(document.createElement("p"), { className: "wb-notice" });
    notice.append(...words);
    place.prepend(notice);
  }

  const styles = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: new URL("page.css", folder).href,
  });
  const styled = new Promise((resolve, reject) => {
    Object.assign(styles, { onload: resolve, onerror: reject });
  });
  document.head.append(styles);

  if (location.protocol === "file:") {
    const command = Object.assign(document.createElement("code"), {
      textContent: "./workbook serve",
    });
    explain(...sayWith("ui_opened_as_file", { command }));
    return;
  }
  try {
    const [page] = await Promise.all([import(`${folder}${place.dataset.kind}.js`), styled]);
    await page.open(place);
  } catch (error) {
    explain(say("ui_not_loaded"));
    throw error;
  }
})();
