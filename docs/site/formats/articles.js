// What paper and slides both do to the site's pages. src/weave/binding.cpp writes the document.
// biome-ignore-all lint/correctness/noUnusedVariables: paper.js and slides.js call these

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function every(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * @param {string} name
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(name, className, ...children) {
  const element = Object.assign(document.createElement(name), { className });
  element.append(...children);
  return element;
}

/** @param {string} id */
function copyOfTemplate(id) {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById(id));
  return document.importNode(template.content, true);
}

/** Leaves one machine's results, and nothing that only works on the site. Returns the pages. */
async function prepareArticles() {
  const articles = every("main > article");
  const seen = new Set();
  for (const article of articles) {
    chooseMachine(article, every("main")[0].dataset.machine ?? "");
    endLesson(article, seen);
  }
  const ofTheSite =
    ".headerlink, .toctree-wrapper, .wb-invitation, .wb-edition-note, p:has(> a[download])";
  for (const element of every(ofTheSite, every("main")[0])) {
    if (!element.querySelector("a.reference.download")) element.remove();
  }
  const { MathJax } = /** @type {any} */ (window);
  await MathJax.startup.promise;
  await MathJax.typesetPromise(every("main .math"));
  await loadFonts();
  return articles;
}

function loadFonts() {
  // The face for Chinese punctuation is the computer's own, which may have none.
  return Promise.allSettled([...document.fonts].map((font) => font.load()));
}

/**
 * The title page of the course, or of the chapter with this title.
 * @param {string} [chapter]
 */
function coverOf(chapter) {
  const cover = make("header", "wb-cover", copyOfTemplate("cover"));
  if (chapter) {
    const [course] = every("h1", cover);
    course.replaceWith(make("p", "wb-course", ...course.childNodes), make("h1", "", chapter));
  }
  return cover;
}

/**
 * A page that lacks the machine keeps its own first, and says so as it does on the site.
 * @param {HTMLElement} article
 * @param {string} machine
 */
function chooseMachine(article, machine) {
  const select = article.querySelector(".wb-machines select");
  if (!(select instanceof HTMLSelectElement)) return;
  const option = [...select.options].find(({ value }) => value === machine) ?? select.options[0];
  for (const variant of every("[data-machines]", article)) {
    if (variant.dataset.machines?.split(" ").includes(option.value)) variant.hidden = false;
    else variant.remove();
  }
  select.replaceWith(option.text);
}

/**
 * Of what follows a lesson's own text, only its further sources stay, each once in a chapter.
 * @param {HTMLElement} article
 * @param {Set<string | null>} seen
 */
function endLesson(article, seen) {
  const end = article.querySelector(".wb-lesson-end");
  for (const section of end ? every("section", article) : []) {
    if (end?.compareDocumentPosition(section) !== Node.DOCUMENT_POSITION_FOLLOWING) continue;
    for (const source of every(":scope > .wb-code", section)) {
      if (seen.has(source.textContent)) source.remove();
      seen.add(source.textContent);
    }
    section.classList.add("wb-sources");
    if (!section.querySelector(":scope > .wb-code")) section.remove();
  }
}
