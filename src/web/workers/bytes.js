/** @typedef {import("./messages.js").Bytes} Bytes */

/** @param {Bytes[]} pieces */
export function concatenate(pieces) {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

/**
 * @param {Bytes} one
 * @param {Bytes} other
 */
export function areEqual(one, other) {
  if (one.length !== other.length) return false;
  for (let i = 0; i < one.length; ++i) if (one[i] !== other[i]) return false;
  return true;
}

/**
 * Reads what ../packaging/pack.py wrote: a line of JSON with each file's path and size, and then
 * their contents.
 * @param {Bytes} archive
 * @returns {[string, Bytes][]}
 */
export function filesIn(archive) {
  let at = archive.indexOf("\n".charCodeAt(0)) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(archive.subarray(0, at)));
  return index.map(([path, size]) => {
    at += size;
    return [path, archive.subarray(at - size, at)];
  });
}
