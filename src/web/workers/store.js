// What is too slow to download or to make on each visit. A browser's HTTP cache would not do: it may
// refuse a large file, and a host such as GitHub Pages makes every file look new at each release.
//
// The store may be absent (on plain http), full or emptied at any time. That costs only time, so
// nothing here fails.
import { siteTop } from "./downloads.js";

/** Each site on a host has its own, so that none clears away another's files. */
const open = async () => caches.open(`workbook ${siteTop.pathname}`);

/** @param {string} name */
const addressOf = (name) => new URL(`_run/${name}`, siteTop).href;

/**
 * @param {string} name
 * @returns {Promise<Blob | undefined>}
 */
export function load(name) {
  return open()
    .then(async (cache) => (await cache.match(addressOf(name)))?.blob())
    .catch(() => undefined);
}

/** @param {string} name */
export function loadBytes(name) {
  return load(name)
    .then(async (blob) => blob && new Uint8Array(await blob.arrayBuffer()))
    .catch(() => undefined);
}

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function save(name, contents) {
  return open()
    .then((cache) => cache.put(addressOf(name), new Response(contents)))
    .catch(() => {});
}

/** @param {string} name */
export function remove(name) {
  return open()
    .then((cache) => cache.delete(addressOf(name)))
    .catch(() => {});
}

/**
 * @param {string} prefix
 * @returns {Promise<string[]>} The oldest first.
 */
export async function namesUnder(prefix) {
  const requests = await open()
    .then((cache) => cache.keys())
    .catch(() => []);
  return requests
    .map(({ url }) => url.slice(addressOf("").length))
    .filter((name) => name.startsWith(prefix));
}
