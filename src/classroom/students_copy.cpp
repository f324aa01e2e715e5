#include "classroom/students_copy.hpp"

#include <algorithm>

#include "classroom/abridge.hpp"
#include "classroom/assignment.hpp"
#include "classroom/translations_copy.hpp"
#include "classroom/withholding.hpp"
#include "literate/links.hpp"
#include "record/example_status.hpp"
#include "record/example_store.hpp"
#include "record/store.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "translation/languages.hpp"

namespace workbook {
namespace {

constexpr const char* manifest_name = ".exported.json";
constexpr int manifest_version = 1;

constexpr const char* parts_of_a_course =
    "chapters figures translations course.json CMakeLists.txt README.md LICENSE .gitattributes "
    ".gitignore";
constexpr const char* parts_of_the_workbook = "workbook CMakePresets.json docs src .clang-format";

LeftOut beyond(const Course& course, std::optional<int> last_chapter) {
  LeftOut left_out;
  if (!last_chapter) return left_out;
  bool exists = false;
  for (const fs::path& entry : list_folder(course.root / "chapters")) {
    const int number = fs::is_directory(entry) ? leading_number(entry.filename()) : -1;
    exists = exists || (number >= 0 && number == *last_chapter);
    if (number > *last_chapter) left_out.chapters.insert(entry.filename());
  }
  if (!exists) throw Error("the course has no chapter " + std::to_string(*last_chapter));
  for (const LessonName& lesson : course.lessons) {
    if (left_out.chapters.contains(lesson.chapter)) left_out.lessons.insert(lesson.id);
  }
  return left_out;
}

bool is_wanted(const fs::path& path, const LeftOut& left_out) {
  const std::vector<std::string> parts(path.begin(), path.end());
  const auto has = [&](std::size_t i, const std::set<std::string>& names) {
    return i + 1 < parts.size() && names.contains(parts[i]);
  };
  if (std::count(parts.begin(), parts.end(), "__pycache__") > 0) return false;
  // Examples are made anew, without the solution's threads.
  if (parts[0] == "figures") return !has(2, left_out.chapters) && !has(3, {"exercises"});
  // The chapters' PO files are made anew too, from what is copied of the chapters.
  if (parts[0] == "translations") return parts.size() == 3 && path.extension() == ".po";
  return parts[0] != "chapters" || !has(1, left_out.chapters);
}

/// An exercise that is left out may be unfinished, and then has no solution to search for.
std::vector<Exercise> load_known_exercises(const Course& course, const LeftOut& left_out) {
  std::vector<Exercise> exercises;
  for (const ExerciseName& name : list_exercises(course)) {
    try {
      exercises.push_back(load_exercise(course, name));
    } catch (const Error&) {
      if (!left_out.chapters.contains(name.chapter)) throw;
    }
  }
  return exercises;
}

void add_exercise(const Course& course, const Exercise& exercise, CourseFiles& files) {
  files[exercise.name.path()] = exercise.students_copy;
  for (const StoredMachine& machine : list_machines(course.root / "figures")) {
    if (const auto example = load_example(find_example(course, machine.id, exercise))) {
      files[example_file("figures", machine.id, exercise.name)] =
          example_as_text(without_threads(*example));
    }
  }
}

std::vector<fs::path> candidates(const Course& course) {
  std::vector<std::string> parts = split(parts_of_a_course, " ");
  if (fs::exists(course.root / "src/setup/needs.txt")) {
    for (const std::string& part : split(parts_of_the_workbook, " ")) parts.push_back(part);
  }
  for (const std::string& language : list_editions(course.root)) {
    parts.push_back("README." + language + ".md");
  }
  if (!course.masthead.logo.empty()) parts.push_back(course.masthead.logo);
  // A chapter may be a link to a folder, which a walk from above would pass over.
  for (const std::string& chapter : course.chapters) parts.push_back("chapters/" + chapter);
  std::vector<fs::path> files;
  for (const std::string& part : parts) {
    if (fs::is_regular_file(course.root / part)) files.emplace_back(part);
    for (const fs::path& file : list_files_below(course.root / part)) {
      files.push_back(file.lexically_relative(course.root));
    }
  }
  return files;
}

/// The hash of each file that the last export wrote.
std::map<std::string, std::string> read_manifest(const fs::path& folder) {
  const fs::path path = folder / manifest_name;
  if (!fs::exists(path)) {
    if (list_folder(folder).empty()) return {};
    throw Error({folder}, "this folder is neither empty nor an earlier export");
  }
  return read_json_as(path, [&](const Json& json) {
    if (json.at("version") != manifest_version) throw Error({path}, "a newer workbook wrote this");
    auto hashes = json.at("files").get<std::map<std::string, std::string>>();
    std::erase_if(hashes, [](const auto& entry) { return !stays_inside(entry.first); });
    return hashes;
  });
}

void write_manifest(const fs::path& folder, const std::map<std::string, std::string>& hashes) {
  update_file(folder / manifest_name,
              Json{{"version", manifest_version}, {"files", hashes}}.dump(2) + '\n');
}

void remove_with_empty_folders(const fs::path& folder, const fs::path& path) {
  std::error_code not_empty;
  for (fs::path rest = path; !rest.empty() && !not_empty; rest = rest.parent_path()) {
    fs::remove(folder / rest, not_empty);
  }
}

}  // namespace

StudentsCopy make_students_copy(const Course& course, std::optional<int> last_chapter,
                                const std::function<const Runner&()>& get_runner,
                                HiddenCases hidden_cases) {
  const LeftOut left_out = beyond(course, last_chapter);
  const auto is_left_out = [&](const ExerciseName& name) {
    return left_out.chapters.contains(name.chapter);
  };
  StudentsCopy copy;
  CourseFiles& files = copy.files;
  files[".gitignore"] = "/build/\n/my-work/\n";
  for (const fs::path& path : candidates(course)) {
    if (is_wanted(path, left_out)) files[path] = read_file(course.root / path);
  }
  for (const fs::path& file : list_assignments(course)) {
    const std::vector<Assignment::Item> items = load_assignment(course, file).items;
    if (std::none_of(items.begin(), items.end(),
                     [&](auto& i) { return is_left_out(i.exercise); })) {
      files[file.lexically_relative(course.root)] = read_file(file);
    }
  }

  const std::vector<Exercise> exercises = load_known_exercises(course, left_out);
  for_each_in_parallel(exercises.size(), 0, [&](std::size_t i) {
    if (!is_left_out(exercises[i].name)) require_unsolved(exercises[i], get_runner);
  });
  for (const Exercise& exercise : exercises) {
    if (!is_left_out(exercise.name)) add_exercise(course, exercise, files);
  }
  withhold_solutions(course, exercises, copy);
  for (const Exercise& exercise : exercises) {
    if (hidden_cases == HiddenCases::withheld || is_left_out(exercise.name)) continue;
    files[exercise.name.path()] = exercise.graders_copy;
  }

  for (auto& [path, bytes] : files) {
    if (!has_prose(path) || left_out.chapters.empty()) continue;
    bytes = abridge(path, normalise_source(bytes, path), left_out);
  }
  for (const std::string& language : list_editions(course.root)) {
    files.merge(copy_translations(course, language, files, left_out));
  }
  return copy;
}

void write_students_copy(const Course& course, const CourseFiles& files, const fs::path& folder) {
  const fs::path inside =
      fs::weakly_canonical(fs::absolute(folder)).lexically_relative(course.root);
  for (const std::string& part :
       split(std::string(". ") + parts_of_a_course + " " + parts_of_the_workbook, " ")) {
    if (*inside.begin() == part)
      throw Error({folder}, "this folder is a part of the course itself");
  }
  std::map<std::string, std::string> before = read_manifest(folder);
  std::map<std::string, std::string> after;
  for (const auto& [path, bytes] : files) after[path] = hash_of(bytes);
  std::map<std::string, std::string> either = before;
  either.insert(after.begin(), after.end());
  for (const auto& [path, hash] : either) {
    if (!fs::exists(folder / path)) continue;
    const std::string found = hash_of(read_file(folder / path));
    if (found == hash || (after.contains(path) && found == after[path])) continue;
    throw Error({folder / path}, "an export would lose this file's edits; move it away first");
  }

  write_manifest(folder, either);  // An export that is interrupted can then be repeated.
  for (const auto& [path, hash] : before) {
    if (!files.contains(path)) remove_with_empty_folders(folder, path);
  }
  for (const auto& [path, bytes] : files) {
    update_file(folder / path, bytes);
    const fs::file_status original = fs::status(course.root / path);
    if (fs::exists(original)) fs::permissions(folder / path, original.permissions());
    if (path == "workbook") {
      using enum fs::perms;
      fs::permissions(folder / path, owner_exec | group_exec | others_exec, fs::perm_options::add);
    }
  }
  write_manifest(folder, after);
}

}  // namespace workbook
