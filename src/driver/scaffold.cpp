#include "driver/scaffold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "driver/installation.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "weave/page.hpp"

namespace workbook {
namespace {

void require_absent(const fs::path& path) {
  if (fs::exists(fs::symlink_status(path))) throw Error({path}, "this exists already");
}

}  // namespace

void start_course(const fs::path& folder, const std::string& title) {
  require_absent(folder / "chapters");
  require_absent(folder / "course.json");
  const std::string name =
      title.empty()
          ? (fs::weakly_canonical(fs::absolute(folder)) / "").parent_path().filename().string()
          : title;
  const std::string settings = to_text({{"title", name}});
  const fs::path model = installation().templates / "course";
  for (const fs::path& file : list_files_below(model)) {
    fill_template(file.lexically_relative(installation().templates),
                  folder / file.lexically_relative(model), name);
  }
  write_file(folder / "course.json", settings);
  if (!fs::exists(folder / ".gitignore"))
    write_file(folder / ".gitignore", "/build/\n/my-work/\n.draft-*\n");
  start_lesson(open_course(folder), "1.1", "Squares, all at once");
}

std::string chapter_for(const Course& course, const std::string& id) {
  const int number = leading_number(id);
  if (number < 0) throw Error("'" + id + "' is no id: an id begins with its chapter's number");
  for (const fs::path& folder : list_folder(course.root / "chapters")) {
    if (fs::is_directory(folder) && leading_number(folder.filename()) == number)
      return folder.filename();
  }
  return fmt::format("{0:02}-chapter-{0}", number);
}

std::string stem_for(const std::string& id, const std::string& title) {
  constexpr std::size_t longest = 60;
  std::string words;
  for (const unsigned char c : title.substr(0, longest)) {
    words += std::isalnum(c) != 0 ? static_cast<char>(std::tolower(c)) : ' ';
  }
  return join(split(id + " " + words, " "), "-");
}

void fill_template(const std::string& name, const fs::path& path, const std::string& title) {
  if (trim(title).empty()) throw Error("the title is empty");
  require_absent(path);
  write_file(
      path, replace_all(read_file(installation().templates / name), "@TITLE@", as_markdown(title)));
}

LessonName start_lesson(const Course& course, const std::string& id, const std::string& title) {
  LessonName name = name_lesson(chapter_for(course, id), stem_for(id, title));
  if (name.id != id) throw Error("'" + id + "' is no id: write one like 4.1 or 4.1b");
  for (const LessonName& other : course.lessons) {
    if (other.id == id) throw Error({other.path()}, "this lesson has the id " + id + " already");
  }
  fill_template("lesson.cu", course.root / name.path(), title);
  return name;
}

ExerciseName start_exercise(const Course& course, const std::string& id, const std::string& title) {
  if (!is_exercise_id(id)) throw Error("'" + id + "' is no exercise's id: write one like 4a");
  for (const ExerciseName& other : list_exercises(course)) {
    if (other.id == id) throw Error({other.path()}, "this exercise has the id " + id + " already");
  }
  ExerciseName name{id, chapter_for(course, id), stem_for(id, title)};
  fill_template("exercise.cu", course.root / name.path(), title);
  // A folder is a chapter only once it has a lesson or a page.
  if (std::count(course.chapters.begin(), course.chapters.end(), name.chapter) == 0) {
    write_file(course.root / "chapters" / name.chapter / "index.md",
               fmt::format("# Chapter {}\n", leading_number(id)));
  }
  return name;
}

}  // namespace workbook
