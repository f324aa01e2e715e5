// What a code editor's keys do beyond a text area's. Tab must both indent and move on, or the
// keyboard would be trapped: it indents only after the reader has typed or clicked here, until Esc.

const step = "  ";

/**
 * `execCommand` is the only way to edit that the browser's own Undo can take back.
 * @param {HTMLTextAreaElement} area
 * @param {number} from
 * @param {number} to
 * @param {string} text
 */
function replace(area, from, to, text) {
  if (area.value.slice(from, to) === text) return;
  area.setSelectionRange(from, to);
  document.execCommand(text === "" ? "delete" : "insertText", false, text);
}

/** @param {HTMLTextAreaElement} area */
const lineStart = (area) => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

/** @param {HTMLTextAreaElement} area */
const beforeCaret = (area) => area.value.slice(lineStart(area), area.selectionStart);

/**
 * @param {HTMLTextAreaElement} area
 * @param {boolean} outwards
 */
function indent(area, outwards) {
  const { selectionStart: start, selectionEnd: end, value } = area;
  if (start === end && !outwards) return replace(area, start, end, step);
  const from = lineStart(area);
  const to = start === end ? end + value.slice(end).search(/\n|$/) : end;
  const lines = value.slice(from, to);
  const moved = outwards ? lines.replace(/^( {1,2}|\t)/gm, "") : lines.replace(/^(?=.)/gm, step);
  replace(area, from, to, moved);
  const caret = Math.max(from, end + moved.length - lines.length);
  area.setSelectionRange(start === end ? caret : from, caret);
}

/** @param {HTMLTextAreaElement} area */
function breakLine(area) {
  const before = beforeCaret(area);
  const margin = before.slice(0, before.search(/\S|$/)) + (/\{\s*$/.test(before) ? step : "");
  replace(area, area.selectionStart, area.selectionEnd, `\n${margin}`);
}

/** @param {HTMLTextAreaElement} area */
const closeBrace = (area) =>
  replace(area, area.selectionStart - step.length, area.selectionEnd, "}");

/**
 * @param {HTMLTextAreaElement} area
 * @param {() => void} submit
 */
export function bindKeys(area, submit) {
  let tabIndents = false;

  /** @param {KeyboardEvent} event */
  function actionOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
    if (ctrlKey || metaKey || altKey) return key === "Enter" && !altKey ? submit : undefined;
    if (key === "Tab" && tabIndents) return () => indent(area, shiftKey);
    if (key === "Enter") return () => breakLine(area);
    if (key === "}" && /^ {2,}$/.test(beforeCaret(area))) return () => closeBrace(area);
    return undefined;
  }

  area.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (!["Tab", "Shift", "Control", "Alt", "Meta"].includes(event.key)) {
      tabIndents = event.key !== "Escape";
    }
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  area.addEventListener("pointerdown", () => {
    tabIndents = true;
  });
  area.addEventListener("blur", () => {
    tabIndents = false;
  });
}
