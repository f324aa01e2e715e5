// The compiler's worker: the simulator's own compiler (../glue/compiler_module.cpp), and the clang that
// it calls. Loading them takes seconds, so they stay for as long as they work.
import { filesIn } from "./bytes.js";
import { Clang, OutputLimitReached } from "./clang.js";
import { loadParts, startModule } from "./kit.js";
import { PrecompiledHeaders } from "./precompiled.js";
import { messageOf, serve, tell } from "./serve.js";

async function start() {
  tell({ progress: { stage: "starting" } });
  const [ownScript, ownWasm, script, wasm, ...archives] = await loadParts([
    "compiler.js",
    "compiler.wasm",
    "clang.js",
    "clang.wasm",
    "system.files",
    "simulator.files",
  ]);
  tell({ progress: { stage: "starting" } });
  const [compiler, clang] = await Promise.all([
    startModule(ownScript.contents, ownWasm.contents),
    Clang.start(script.contents, wasm.contents),
  ]);
  for (const { contents } of archives) {
    const files = filesIn(new Uint8Array(await contents.arrayBuffer()));
    for (const [path, bytes] of files) clang.write(path, bytes);
  }
  const version = [wasm, ...archives].map(({ file }) => file).join("/");
  return { compiler, clang, precompiled: new PrecompiledHeaders(clang, version) };
}

/** @type {Awaited<ReturnType<typeof start>> | undefined} */
let started;

serve(async (/** @type {import("./messages.js").Compilation} */ compilation) => {
  started ??= await start();
  const { compiler, clang, precompiled } = started;
  /** @type {(words: string[], folder: string) => object} */
  const runTool = (words, folder) => {
    tell({ seconds: compilation.seconds });
    return clang.run(words, folder, compilation.outputLimit);
  };
  tell({ progress: { stage: "compiling" }, seconds: compilation.seconds });
  try {
    await precompiled.restore(compiler.prepare(clang, compilation));
    const { made, ...result } = compiler.compile(clang, runTool, compilation);
    await precompiled.keep(made);
    return { result };
  } catch (error) {
    const cause = error instanceof OutputLimitReached ? "output_limit" : "trap";
    return { result: { ending: { cause, detail: messageOf(error) } }, spoilt: true };
  }
});
