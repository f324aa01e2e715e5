// Elements are made here, from values. Nothing in this folder parses HTML, so whatever a program
// prints, or a link carries, can only ever be text.

/** @typedef {Node | string | false | null | undefined} Child What is not there is left out. */

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function tag(name, attributes = {}, ...children) {
  const element = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * A button that is out of use keeps the keyboard's focus, which `disabled` would drop.
 * @param {string} label
 * @param {() => unknown} action
 */
export function button(label, action, className = "") {
  const element = tag("button", { type: "button", class: `wb-button ${className}` }, label);
  element.addEventListener("click", () => {
    if (element.getAttribute("aria-disabled") !== "true") action();
  });
  return element;
}

/** @param {Child[]} children */
export const notice = (...children) => tag("p", { class: "wb-notice" }, ...children);

/**
 * Lets the keyboard reach a box, and so scroll it, for as long as it has more than it shows.
 * @template {HTMLElement} Box
 * @param {Box} box
 */
export function scrollable(box) {
  new ResizeObserver(() => {
    if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }).observe(box);
  return box;
}

/** @param {{name: string, text: string}} file */
export function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  tag("a", { href, download: name }).click();
  // Some browsers ask where to save it before they read it.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

/**
 * The address of the site's top.
 * @param {HTMLElement} place
 */
export const rootOf = (place) => new URL(place.dataset.root ?? "./", location.href);

/** @param {unknown} error */
export const sayBroken = (error) =>
  say("ui_broken", { cause: error instanceof Error ? error.message : String(error) });
