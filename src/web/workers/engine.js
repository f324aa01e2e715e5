// The engine's worker. It never waits for a compiler or a program, so a hint is not held up by a check.
import { loadParts, startModule } from "./kit.js";
import { serve } from "./serve.js";

/** @type {any} What ../glue/engine_module.cpp exports. */
let engine;

serve(async ({ request, answers }) => {
  if (!engine) {
    const [script, wasm] = await loadParts(["engine.js", "engine.wasm"]);
    engine = await startModule(script.contents, wasm.contents);
  }
  return { result: engine.respond(request, answers) };
});
