#include "study/workspace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "exercise/briefing.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

constexpr const char* progress_file = ".progress";
constexpr int progress_version = 1;

/// True of a broken link as well, which is the student's too.
bool is_taken(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

std::string hash_of_attempt(const Exercise& exercise, const std::string& code) {
  return hash_of(code + text_of(exercise.harness) + text_of(exercise.checker));
}

}  // namespace

Workspace::Workspace(const Course& course) : folder_(course.root / "my-work") {
  read_notes();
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

fs::path Workspace::reset(const Exercise& exercise) {
  const FileLock guard = lock();
  const fs::path answer = file(exercise.name);
  const std::string starter = starter_file(exercise);
  const bool is_bare = fs::is_regular_file(answer) && read_file(answer) == starter;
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
  Notes notes = read_notes();
  notes.erase(exercise.name.id);
  write_notes(notes);
  return backup;
}

Standing Workspace::standing(const Exercise& exercise) const {
  if (!has(exercise.name)) return Standing::unopened;
  const std::string passed_with = read_notes()[exercise.name.id].passed_with;
  if (passed_with == Note{}.passed_with) return Standing::started;
  try {
    if (passed_with == hash_of_attempt(exercise, read(exercise.name))) return Standing::passed;
  } catch (const Error&) {
    // What cannot be read has changed, and `check` will say why.
  }
  return Standing::changed;
}

void Workspace::note_verdict(const Exercise& exercise, const std::string& code, bool passed) {
  const FileLock guard = lock();
  Notes notes = read_notes();
  std::string& passed_with = notes[exercise.name.id].passed_with;
  if (const std::string attempt = hash_of_attempt(exercise, code); passed) {
    passed_with = attempt;
  } else if (attempt == passed_with) {
    passed_with = Note{}.passed_with;
  }
  write_notes(notes);
}

std::size_t Workspace::take_hint(const Exercise& exercise) {
  const FileLock guard = lock();
  Notes notes = read_notes();
  std::size_t& hints = notes[exercise.name.id].hints;
  hints = std::min(hints + 1, exercise.hints.size());
  write_notes(notes);
  return hints;
}

/// A damaged line is passed over: it costs one more `check`, and must not stop the work.
Workspace::Notes Workspace::read_notes() const {
  Notes notes;
  const fs::path path = folder_ / progress_file;
  if (!fs::is_regular_file(path)) return notes;
  for (const std::string& line : split_lines(read_file(path))) {
    std::istringstream in(line);
    std::string id;
    Note note;
    in >> id >> note.hints;
    if (id == "version" && note.hints > progress_version) {
      throw Error({path}, "a newer workbook wrote this; update the workbook, or delete the file");
    }
    if (in >> note.passed_with && is_exercise_id(id)) notes[id] = note;
  }
  return notes;
}

void Workspace::write_notes(const Notes& notes) const {
  std::string text = fmt::format("version {}\n", progress_version);
  for (const auto& [id, note] : notes) {
    text += fmt::format("{} {} {}\n", id, note.hints, note.passed_with);
  }
  update_file(folder_ / progress_file, text);
}

FileLock Workspace::lock() const {
  fs::create_directories(folder_);
  return FileLock(folder_);
}

}  // namespace workbook
