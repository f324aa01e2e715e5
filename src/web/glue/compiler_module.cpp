// workbook-simcc for a page: what ../workers/compiler.js calls. It takes two steps, since the worker
// must wait for its store of precompiled headers in between, and C++ cannot.
#include <emscripten/bind.h>

#include "messages/catalogue_file.hpp"
#include "simulator/compiler/driver.hpp"
#include "simulator/compiler/ir/error.hpp"
#include "support/error.hpp"
#include "web/glue/folders.hpp"
#include "web/glue/page_toolchain.hpp"

namespace workbook::web {
namespace {

wbsim::Options options_of(const val& compilation) {
  std::vector<std::string> arguments = strings_of(compilation["arguments"]);
  arguments.insert(arguments.end(), {"-I" + std::string(folder::lesson_library), "-o",
                                     std::string(folder::scratch) + "/program.wasm"});
  return wbsim::parse_options(arguments);
}

/// Writes the program's files. Returns the folder of the precompiled headers that it can use.
std::string prepare(const val& clang, const val& compilation) {
  PageToolchain toolchain(clang);
  toolchain.clear();
  for (const auto& [path, bytes] : files_of(compilation["files"])) toolchain.write(path, bytes);
  try {
    toolchain.choose_headers(options_of(compilation));
  } catch (const std::exception&) {
    // `compile` meets the same fault, and reports it.
  }
  return toolchain.precompiled_folder();
}

/// Sets `program` if it succeeds.
std::string build(const val& compilation, PageToolchain& toolchain, std::string& program) try {
  const wbsim::Options options = options_of(compilation);
  toolchain.choose_headers(options);
  const wbsim::Toolchain::Outcome outcome = wbsim::build_program(options, toolchain);
  if (outcome.succeeded) program = toolchain.read(options.output);
  return outcome.output;
} catch (const wbsim::CompileError& error) {
  return error.what();
} catch (const Error& error) {
  return error.what();
} catch (const std::exception& error) {
  return messages::in_words({wbsim::phrase::compiler_fault, {{"text", error.what()}}});
}

val compile(const val& clang, const val& run_tool, const val& compilation) {
  const messages::Speaking speaking(
      messages::unpack_catalogue(string_of(compilation["files"][folder::phrases])));
  PageToolchain toolchain(clang, run_tool);
  std::string program;
  const std::string log = build(compilation, toolchain, program);
  val ending = val::object();
  ending.set("cause", "exit");
  ending.set("code", static_cast<int>(program.empty() ? Exit::bad_input : Exit::ok));
  val result = val::object();
  result.set("ending", ending);
  result.set("log", js_bytes(log));
  result.set("program", js_bytes(program));
  result.set("made", js_list(toolchain.made()));
  return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(compiler) {
  emscripten::function("prepare", prepare);
  emscripten::function("compile", compile);
}

}  // namespace workbook::web
