// How a program begins and ends. Emscripten does this in JavaScript that it generates for each
// program, which a link inside a page cannot.
#include <emscripten/stack.h>
#include <wasi/api.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <vector>

extern "C" {

void __wasm_call_ctors();
void __funcs_on_exit();
int __main_argc_argv(int count, char** words);

/// Clang gives this name to a `main` without parameters, which then takes the place of this one.
[[gnu::weak]] int __main_void() {
  __wasi_size_t count = 0, bytes = 0;
  if (__wasi_args_sizes_get(&count, &bytes) != 0) std::abort();
  // They must outlive the static destructors.
  auto& words = *new std::vector<char*>(count + 1);
  auto* const text = new std::uint8_t[bytes];
  if (__wasi_args_get(reinterpret_cast<std::uint8_t**>(words.data()), text) != 0) std::abort();
  return __main_argc_argv(static_cast<int>(count), words.data());
}

void exit(int code) {
  __funcs_on_exit();
  std::fflush(nullptr);
  std::_Exit(code);
}

void wbsim_main() {
  emscripten_stack_init();
  // An exception that nothing catches would leave for JavaScript, which cannot read it.
  try {
    __wasm_call_ctors();
    exit(__main_void());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "terminate called after throwing an exception\n  what():  %s\n",
                 error.what());
  } catch (...) {
    std::fputs("terminate called after throwing an exception\n", stderr);
  }
  std::abort();
}
}
