// Files of the site. The large ones are gzipped, since a host may compress nothing.

export const siteTop = new URL("../../", import.meta.url);

/**
 * @param {string} path From the top of the site. One that ends in .gz arrives unpacked.
 * @param {RequestInit} options
 * @param {(bytes: number) => void} [onPiece]
 * @returns {Promise<Blob>}
 */
export async function download(path, options, onPiece = () => {}) {
  try {
    const address = new URL(path.split("/").map(encodeURIComponent).join("/"), siteTop);
    const response = await fetch(address, options);
    if (!response.ok || !response.body) throw new Error(`HTTP status ${response.status}`);
    const counter = new TransformStream({
      transform(piece, output) {
        onPiece(piece.length);
        output.enqueue(piece);
      },
    });
    const blob = await new Response(response.body.pipeThrough(counter)).blob();
    return path.endsWith(".gz") ? await unpacked(blob) : blob;
  } catch (error) {
    throw new Error(`${path} could not be downloaded (${/** @type {Error} */ (error).message})`);
  }
}

/**
 * Some hosts declare a .gz file to be encoded, and the browser has then unpacked it already.
 * @param {Blob} blob
 */
async function unpacked(blob) {
  const [first, second] = new Uint8Array(await blob.slice(0, 2).arrayBuffer());
  if (first !== 0x1f || second !== 0x8b) return blob;
  return new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

/** @type {Map<string, import("./messages.js").Bytes>} */
const fetched = new Map();

/**
 * For the course's data, which keeps its names from release to release. So the host is asked whether
 * a file has changed, but only once for as long as the page is open.
 * @param {string} path
 * @param {AbortSignal} signal
 */
export async function fetchSiteFile(path, signal) {
  const bytes =
    fetched.get(path) ??
    new Uint8Array(await (await download(path, { cache: "no-cache", signal })).arrayBuffer());
  fetched.set(path, bytes);
  return bytes;
}
