#include "driver/browser_part.hpp"

#include <fmt/format.h>

#include "driver/installation.hpp"
#include "driver/web_checker.hpp"
#include "record/run_files.hpp"
#include "support/parallel.hpp"

namespace workbook {
namespace {

void add_checkers(const Kit& kit, const std::vector<ShownExercise>& exercises,
                  FolderContents& run_files) {
  std::vector<std::string> modules(exercises.size());
  for_each_in_parallel(exercises.size(), 0, [&](std::size_t i) {
    const Exercise& exercise = exercises[i].exercise;
    try {
      modules[i] = checker_for_pages(kit, exercise);
    } catch (const std::runtime_error& error) {
      const Place at = place_of_checker(exercise);
      fmt::print(
          stderr,
          "{}:{}: warning: this exercise cannot be checked in a browser, as its checker does "
          "not build for one:\n{}\n",
          at.file, at.line, error.what());
    }
  });
  for (std::size_t i = 0; i < exercises.size(); ++i) {
    if (!modules[i].empty()) run_files[checker_path(exercises[i].exercise.name.id)] = modules[i];
  }
}

/// These are 30 MB, too much to read on every build. Their names say what they hold.
void copy_parts(const fs::path& from, const fs::path& to) {
  for (const fs::path& old : list_folder(to)) {
    if (!fs::exists(from / old.filename())) fs::remove_all(old);
  }
  for (const fs::path& part : list_folder(from)) {
    const fs::path copy = to / part.filename();
    std::error_code missing;
    if (fs::file_size(copy, missing) != fs::file_size(part)) write_file(copy, read_file(part));
  }
}

}  // namespace

std::optional<Kit> kit_or_warning() try {
  return find_or_build_kit();
} catch (const std::runtime_error& error) {
  fmt::print(
      stderr,
      "workbook: warning: the site is built without its browser part, because {}\n"
      "  `workbook setup` tries again, and --no-browser leaves it out without this warning.\n",
      error.what());
  return std::nullopt;
}

void write_browser_part(const fs::path& html, const Kit& kit,
                        const std::vector<ShownExercise>& exercises, FolderContents run_files) {
  add_checkers(kit, exercises, run_files);
  FolderContents files = read_files_below(installation().project / "src/web", {".js", ".css"});
  files.merge(read_files_below(kit.folder / "site", {".js", ".json", ".txt", ""}));
  for (auto& [path, bytes] : run_files) {
    files[fs::path(path).lexically_relative("_run")] = std::move(bytes);
  }
  copy_parts(kit.folder / "site/kit", html / "_run/kit");
  mirror(html / "_run", files, "kit");
}

}  // namespace workbook
