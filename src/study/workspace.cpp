#include "study/workspace.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "exercise/briefing.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

constexpr const char* progress_file = ".progress";

/// True of a broken link as well, which is the student's too.
bool is_taken(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

}  // namespace

Workspace::Workspace(const Course& course) : folder_(course.root / "my-work") {
  read_progress();
}

fs::path Workspace::file(const ExerciseName& name) const {
  fs::path usual = folder_ / (name.stem + ".cu");
  if (is_taken(usual)) return usual;
  for (const fs::path& file : list_folder(folder_)) {
    if (file.extension() == ".cu" && id_in_name(file) == name.id) return file;
  }
  return usual;
}

bool Workspace::has(const ExerciseName& name) const {
  return is_taken(file(name));
}

std::string Workspace::read(const ExerciseName& name) const {
  const fs::path path = file(name);
  return normalise_source(read_file(path, largest_answer), path);
}

bool Workspace::start(const Exercise& exercise) {
  const FileLock guard = lock();
  if (has(exercise.name)) return false;
  write_file(file(exercise.name), starter_file(exercise));
  return true;
}

fs::path Workspace::reset(const Exercise& exercise, const std::vector<std::string>& translations) {
  const FileLock guard = lock();
  const fs::path answer = file(exercise.name);
  const std::string starter = starter_file(exercise);
  const std::string text = fs::is_regular_file(answer) ? read_file(answer) : "";
  const bool is_bare = text == starter || std::ranges::count(translations, text) > 0;
  // The starter is on the disk before the answer moves, so a full disk changes nothing.
  const fs::path fresh = folder_ / ".draft-starter";
  write_file(fresh, starter);
  fs::path backup;
  if (is_taken(answer) && !is_bare) {
    for (int number = 1; backup.empty() || is_taken(backup); ++number) {
      backup = folder_ / "backups" / fmt::format("{}.{}.cu", answer.stem().string(), number);
    }
    fs::create_directories(backup.parent_path());
    fs::rename(answer, backup);
  }
  fs::rename(fresh, answer);
  Progress progress = read_progress();
  progress.forget(exercise);
  write_progress(progress);
  return backup;
}

Standing Workspace::standing(const Exercise& exercise) const {
  if (!has(exercise.name)) return Standing::unopened;
  return read_progress().standing(exercise, [&] { return read(exercise.name); });
}

void Workspace::note_verdict(const Exercise& exercise, const std::string& code, bool passed) {
  const FileLock guard = lock();
  Progress progress = read_progress();
  progress.note_verdict(exercise, code, passed);
  write_progress(progress);
}

std::size_t Workspace::take_hint(const Exercise& exercise) {
  const FileLock guard = lock();
  Progress progress = read_progress();
  const std::size_t hints = progress.take_hint(exercise);
  write_progress(progress);
  return hints;
}

Progress Workspace::read_progress() const {
  const fs::path path = folder_ / progress_file;
  return fs::is_regular_file(path) ? Progress(read_file(path), path) : Progress();
}

void Workspace::write_progress(const Progress& progress) const {
  update_file(folder_ / progress_file, progress.text());
}

FileLock Workspace::lock() const {
  fs::create_directories(folder_);
  return FileLock(folder_);
}

}  // namespace workbook
