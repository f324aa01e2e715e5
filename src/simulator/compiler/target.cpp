#include "simulator/compiler/target.hpp"

#include "simulator/abi.hpp"

namespace wbsim {

Arguments web_link_flags() {
  // With the stack lowest, it overflows into a trap and not into the program's variables.
  return {"--no-entry",
          "--strip-all",
          "--stack-first",
          "-zstack-size=" + std::to_string(web_null_bytes + web_stack_bytes),
          "--max-memory=" + std::to_string(web_memory_bytes),
          "--export=wbsim_main",
          "--export=wbsim_stack_for_traps",
          "--export=wbsim_on_trap",
          "--export=emscripten_stack_get_current",
          "--export=_emscripten_stack_restore"};
}

Target web_target(const std::string& root) {
  const std::string triple = "--target=wasm32-unknown-emscripten", clang = root + "/lib/clang/23";
  Target target{
      .front_end_flags = {triple, "-fforce-enable-int128", "-nostdinc", "-resource-dir=" + clang},
      // `-v` prints the header search path, which tells the user's lines from a library's.
      // Naming the width of long double also aligns it as the device's side does.
      .host_flags = {"-fwasm-exceptions", "-fdiscard-value-names", "-Xclang", "-v", "-Xclang",
                     "-mlong-double-128"},
      .back_end_flags = {triple, "-fwasm-exceptions"},
      .link_flags = web_link_flags(),
      .long_double_bits = 128,
      .has_narrow_long = true,
      .has_faults = false};
  for (const std::string& folder :
       {clang + "/include/cuda_wrappers", root + "/include/c++/v1", clang + "/include",
        root + "/include/compat", root + "/include"}) {
    target.front_end_flags.push_back("-isystem" + folder);
  }
  target.link_flags.insert(target.link_flags.end(),
                           {"--undefined=wbsim_start", "-L" + root + "/lib/wasm"});
  target.libraries = {"-lworkbook_simulator_runtime",
                      "-lc++",
                      "-lc++abi",
                      "-lunwind",
                      "-lc",
                      "-ldlmalloc",
                      "-lcompiler_rt",
                      "-lstubs"};
  return target;
}

}  // namespace wbsim
