// The kit is all that does not depend on the course: the engine, the compiler and its files. Each part
// is named after its content, so a new release of the site costs a reader only the parts that changed.
import { download } from "./downloads.js";
import { compileWithExceptions } from "./indirect_calls.js";
import { tell } from "./serve.js";
import * as store from "./store.js";

/** @typedef {{file: string, size: number}} Part Its path from _run/, and its size on the wire. */

/**
 * @param {string[]} names As in kit.json.
 * @returns {Promise<{file: string, contents: Blob}[]>} Unpacked, in the same order.
 */
export async function loadParts(names) {
  /** @type {Record<string, Part>} */
  const kit = JSON.parse(await (await download("_run/kit.json", { cache: "no-cache" })).text());
  const current = Object.values(kit).map(({ file }) => file);
  const stored = await store.namesUnder("kit/");
  await Promise.all(stored.filter((file) => !current.includes(file)).map(store.remove));

  const parts = names.map((name) => kit[name]);
  const onPiece = progressBar(parts.filter(({ file }) => !stored.includes(file)));
  return Promise.all(
    parts.map(async ({ file }) => ({
      file,
      contents: (await store.load(file)) ?? (await downloadAndSave(file, onPiece)),
    })),
  );
}

/**
 * @param {string} file
 * @param {(bytes: number) => void} onPiece
 */
async function downloadAndSave(file, onPiece) {
  /** @param {RequestCache} cache */
  const attempt = (cache) => download(`_run/${file}`, { cache }, onPiece);
  // The browser's own cache may hold a damaged copy, which would otherwise fail again and again.
  const contents = await attempt("default").catch(() => attempt("reload"));
  await store.save(file, contents);
  return contents;
}

/**
 * @param {Part[]} parts
 * @returns {(bytes: number) => void} It tells the page of each hundredth.
 */
function progressBar(parts) {
  const total = parts.reduce((sum, { size }) => sum + size, 0);
  let loaded = 0;
  let told = -1;
  return (bytes) => {
    loaded = Math.min(total, loaded + bytes);
    const hundredths = Math.floor((100 * loaded) / total);
    if (hundredths > told) tell({ progress: { stage: "downloading", loaded, total } });
    told = hundredths;
  };
}

/**
 * Starts a module that Emscripten built.
 * @param {Blob} script
 * @param {Blob} wasm
 * @param {object} [options] Emscripten's.
 * @param {typeof compileWithExceptions} [compile]
 * @returns {Promise<any>}
 */
export async function startModule(script, wasm, options = {}, compile = compileWithExceptions) {
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const [{ default: start }, module] = await Promise.all([
    import(address),
    wasm.arrayBuffer().then((bytes) => compile(new Uint8Array(bytes))),
  ]);
  URL.revokeObjectURL(address);
  return new Promise((resolve, reject) => {
    /**
     * @param {WebAssembly.Imports} imports
     * @param {(instance: WebAssembly.Instance, module: WebAssembly.Module) => void} receive
     */
    const instantiateWasm = (imports, receive) => {
      WebAssembly.instantiate(module, imports)
        .then((instance) => receive(instance, module))
        .catch(reject);
    };
    start({ ...options, instantiateWasm }).then(resolve, reject);
  });
}
