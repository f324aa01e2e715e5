// Words a phrase of src/messages/english/script.def. The site's builder writes their texts, in the
// page's language, into a script that comes before this one.
// biome-ignore-all lint/correctness/noUnusedVariables: the other scripts call these

/** @type {{language: string, words: Record<string, string>}} The language is empty for English. */
const wording = /** @type {any} */ (window).workbookWording;

/**
 * The sentence in pieces, so that an argument may be an element.
 * @template {string | number | Node} Value
 * @param {string} id
 * @param {Record<string, Value>} values
 * @returns {(string | Node)[]}
 */
function sayWith(id, values) {
  return wording.words[id].split(/(\{\{|\{[^}]*\})/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece === "{{") return "{";
    const [name, one, other] = piece.slice(1, -1).split("|");
    const value = values[name];
    if (one !== undefined) return value === 1 ? one : other;
    return value instanceof Node ? value : String(value);
  });
}

/**
 * @param {string} id
 * @param {Record<string, string | number>} values
 */
function say(id, values = {}) {
  return sayWith(id, values).join("");
}

/**
 * Not every language has a space between sentences.
 * @param {string[]} sentences
 */
function sayInTurn(sentences) {
  return sentences.reduce((first, second) => say("story_sentences", { first, second }));
}
