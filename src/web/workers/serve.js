// A worker's end of a channel (see channel.js).

/**
 * Reaches the page at once, even if this worker never returns to its event loop.
 * @param {import("./messages.js").Note} note
 */
export function tell(note) {
  postMessage({ note });
}

/** @param {unknown} error Emscripten throws things that are no Error. */
export function messageOf(error) {
  return String(error instanceof Object && "message" in error ? error.message : error);
}

/** @param {(message: any) => Promise<import("./messages.js").Reply>} handle */
export function serve(handle) {
  addEventListener("message", async ({ data }) => {
    const reply = await handle(data).catch((error) => ({ failure: messageOf(error) }));
    postMessage({ reply });
  });
}
