// A program in a link: `#program=` and its UTF-8, deflated, in the base64 of URLs. A browser sends
// the fragment to no server. Links outlive releases, so another encoding needs another prefix.

const prefix = "#program=";

/** A short link could otherwise unpack to more than the page can hold. */
const mostBytes = 1 << 20;

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} fragment */
export const isShared = (fragment) => fragment.startsWith(prefix);

/** @param {string} code */
export async function fragmentOf(code) {
  const packed = new Blob([code]).stream().pipeThrough(new CompressionStream("deflate"));
  const base64 = toBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
  return prefix + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} fragment
 * @returns {Promise<string | undefined>} Nothing if it is damaged or too large.
 */
export async function codeIn(fragment) {
  try {
    const base64 = fragment.slice(prefix.length).replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
    const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    const pieces = [];
    let size = 0;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      size += next.value.length;
      if (size > mostBytes) return undefined;
      pieces.push(next.value);
    }
    return await new Blob(pieces).text();
  } catch {
    return undefined;
  }
}
