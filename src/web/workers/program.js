// The worker in which programs run. Each job gets a fresh instance, which can reach only what
// ../system gives it.
import { runProgram } from "../system/run_program.js";
import { areEqual } from "./bytes.js";
import { compileWithExceptions } from "./indirect_calls.js";
import { serve, tell } from "./serve.js";

/** The page hears of this many writes as they happen, in case the time limit ends this worker. */
const writesToTell = 5000;

/**
 * The cases of an exercise run one program, and the browser's optimising of it should not be lost.
 * @type {{bytes: import("./messages.js").Bytes, module: WebAssembly.Module} | undefined}
 */
let last;

serve(async (/** @type {import("./messages.js").Job} */ job) => {
  if (!last || !areEqual(last.bytes, job.program)) {
    last = { bytes: job.program, module: await compileWithExceptions(job.program) };
  }
  tell({ progress: { stage: "running" }, seconds: job.seconds });
  let writes = 0;
  const result = await runProgram(last.module, job, (stream, bytes) => {
    // A view would take the program's whole memory with it.
    if (++writes <= writesToTell) tell({ printed: { stream, bytes: bytes.slice() } });
  });
  return { result };
});
