#include "driver/web_checker.hpp"

#include "driver/installation.hpp"
#include "exercise/headers.hpp"
#include "simulator/compiler/target.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// Returns what the tool printed.
std::string run_web_tool(const Kit& kit, const fs::path& folder, std::vector<std::string> words,
                         const std::vector<std::string>& more = {}) {
  words.insert(words.end(), more.begin(), more.end());
  Command command = with_web_tools(kit.tools, words);
  command.folder = folder;
  const Outcome outcome = run(command);
  if (!outcome.succeeded()) throw std::runtime_error(std::string(trim(outcome.err)));
  return outcome.out;
}

const std::vector<std::string> checker_flags{"-std=c++20", "-O1", "-ffp-contract=off",
                                             "-fwasm-exceptions", "-DWB_CHECKER_MAIN"};

std::string key_of_checker(const Exercise& exercise) {
  const std::string library = "-I" + installation().library.string();
  std::string inputs = join(checker_flags, " ") + checker_source(exercise);
  for (const Source& header : headers_of(exercise.checker, {library}, read_from("/"))) {
    inputs += header.text;
  }
  // `headers_of` does not look into an installed tree under /usr or /opt.
  for (const char* header : {"exercise/checker.hpp", "exercise/protocol.hpp", "random.hpp"}) {
    inputs += read_file(installation().library / "wb" / header);
  }
  return hash_of(inputs);
}

/// A failure is kept too, so that it holds up no later build.
void compile_checker(const Kit& kit, const Exercise& exercise, const fs::path& object) {
  const fs::path log = object.string() + ".failed";
  if (fs::exists(log)) throw std::runtime_error(read_file(log));
  const ScratchFolder scratch;
  write_file(scratch.path() / "checker.cpp", checker_source(exercise));
  const std::string library = installation().library;
  try {
    run_web_tool(kit, scratch.path(),
                 {kit.tools / "conda/bin/em++", "-c", "checker.cpp", "-I" + library,
                  "-ffile-prefix-map=" + library + "/="},
                 checker_flags);
  } catch (const std::runtime_error& error) {
    write_file(log, error.what());
    throw;
  }
  write_file(object, read_file(scratch.path() / "checker.o"));
}

std::string link_checker(const Kit& kit, const fs::path& object) {
  const ScratchFolder scratch;
  std::vector<std::string> flags = wbsim::web_link_flags();
  for (const std::string& library : wbsim::web_target("").libraries) flags.push_back(library);
  run_web_tool(kit, scratch.path(),
               {kit.tools / "conda/bin/wasm-ld", object, "-o", "checker.wasm",
                "-L" + (kit.folder / "lib").string()},
               flags);
  return run_web_tool(kit, scratch.path(), {"gzip", "--no-name", "--stdout", "checker.wasm"});
}

}  // namespace

std::string checker_for_pages(const Kit& kit, const Exercise& exercise) {
  const std::string key = key_of_checker(exercise);
  const fs::path object = kit.tools / "checkers" / (key + ".o");
  const fs::path module = kit.folder / "checkers" / (key + ".wasm.gz");
  if (!fs::exists(module)) {
    if (!fs::exists(object)) compile_checker(kit, exercise, object);
    write_file(module, link_checker(kit, object));
  }
  return read_file(module);
}

}  // namespace workbook
