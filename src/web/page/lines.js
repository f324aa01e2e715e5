// Where lines went in an edit. One stretch is taken to have changed, which is so for any one key.

/**
 * How many lines are the same at the start, and how many of the others at the end.
 * @param {string[]} before
 * @param {string[]} after
 */
export function commonEnds(before, after) {
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && before[head] === after[head]) ++head;
  let tail = 0;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) ++tail;
  return { head, tail };
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {(line: number) => number | undefined} Its number now, unless it was edited. From 1.
 */
export function followLines(before, after) {
  const [old, now] = [before.split("\n"), after.split("\n")];
  const { head, tail } = commonEnds(old, now);
  return (line) => {
    if (line <= head) return line;
    return line > old.length - tail ? line + now.length - old.length : undefined;
  };
}
