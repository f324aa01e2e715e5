#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "driver/run_program.hpp"
#include "judge/words.hpp"
#include "literate/architecture.hpp"
#include "literate/source.hpp"
#include "messages/run_phrases.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// `sm_80`, from that, `80` or `8.0`. A letter may follow, as in `sm_90a`.
std::string read_architecture(const std::string& text) {
  std::string name = (text.starts_with("sm_") ? "" : "sm_") + replace_all(text, ".", "");
  // No lesson may ask for a family, such as sm_100f, but its number obeys the same rule.
  if (!architecture_named(replace_all(name, "f", "a"))) {
    throw Error(in_words({phrase::bad_architecture, {{"text", text}}}));
  }
  return name;
}

CompileOptions read_compilation(const RunOptions& options) {
  CompileOptions compilation{.unchecked = options.unchecked, .debug = options.debug};
  for (const std::string& folder : options.include_folders) {
    if (!fs::is_directory(folder)) throw Error({folder}, in_words(phrase::bad_include_folder));
    compilation.include_folders.push_back(fs::canonical(folder));
  }
  for (const std::string& definition : options.definitions) {
    // CMake, which passes them on, would split one at a semicolon.
    if (!is_name(definition.substr(0, definition.find_first_of("=("))) ||
        definition.find(';') != std::string::npos) {
      throw Error(in_words({phrase::bad_definition, {{"text", definition}}}));
    }
    compilation.definitions.push_back(definition);
  }
  if (!options.architecture.empty()) {
    compilation.architecture = read_architecture(options.architecture);
  }
  return compilation;
}

void refuse_contradictions(const RunOptions& options) {
  if (options.profile && options.backend == Backend::gpu) {
    throw Error(in_words(phrase::profile_on_gpu));
  }
  if (options.unchecked && options.backend == Backend::gpu) {
    throw Error(in_words(phrase::unchecked_on_gpu));
  }
  if (options.unchecked && options.profile) {
    throw Error(in_words(phrase::unchecked_with_profile));
  }
  if (options.needs_simulator() && options.backend == Backend::gpu) {
    throw Error(in_words(phrase::watching_on_gpu));
  }
  if ((options.unchecked || options.debug) &&
      (options.replay || options.leaks || options.profile)) {
    throw Error(in_words(phrase::watching_unchecked));
  }
  if (options.time_limit && !(*options.time_limit > 0 && std::isfinite(*options.time_limit))) {
    throw Error(in_words(phrase::bad_time_limit));
  }
}

Exit run_lesson_with_id(const fs::path& root, const std::string& id, const RunRequest& request) {
  const Course course = open_course(root);
  const std::vector<LessonName> names = select_lessons(course, {id});
  if (names.size() > 1) {
    throw Error(in_words({phrase::section_has_several,
                          {{"id", id}, {"first", names.front().id}, {"last", names.back().id}}}));
  }
  return run_lesson(course, names.front(), request);
}

}  // namespace

Exit run_command(const Invocation& invocation, const RunOptions& options) {
  refuse_contradictions(options);
  // The first word names the program, and so do the sources that follow it before any `--`.
  const std::vector<std::string>& words = options.words;
  const auto dashes = words.end() - std::min(invocation.words_after_dashes, words.size() - 1);
  const auto arguments = std::find_if_not(words.begin() + 1, dashes, is_source_file);
  const std::vector<fs::path> files(words.begin(), arguments);
  const RunRequest request{.backend = options.backend_to_use(),
                           .profile = options.profile,
                           .arguments = {arguments, words.end()},
                           .time_limit = options.time_limit,
                           .compilation = read_compilation(options),
                           .replay = options.replay,
                           .leaks = options.leaks};
  if (files.size() > 1 || is_source_file(files[0]) || fs::is_regular_file(files[0])) {
    return run_files(invocation.course, files, request);
  }
  return run_lesson_with_id(invocation.course, words[0], request);
}

}  // namespace workbook
