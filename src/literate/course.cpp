#include "literate/course.hpp"

#include <algorithm>
#include <map>

#include "literate/source.hpp"
#include "messages/run_phrases.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

bool is_letter(char c) {
  return c >= 'a' && c <= 'z';
}

/// The id without the letter that tells a section's lessons apart.
std::string_view section_of(std::string_view id) {
  return !id.empty() && is_letter(id.back()) ? id.substr(0, id.size() - 1) : id;
}

bool is_id(std::string_view id) {
  const std::string_view section = section_of(id);
  return !section.empty() && is_digit(section.front()) && is_digit(section.back()) &&
         section.find_first_not_of("0123456789.") == std::string_view::npos;
}

std::string id_of(const std::string& stem) {
  return stem.substr(0, stem.find_first_of("-_ "));
}

/// A ZIP file from Windows may unpack with its names in GBK.
void require_utf8(const std::string& path) {
  if (is_utf8(path)) return;
  throw Error({clean_output(path)},
              "this name is not UTF-8. Rename it, or convert all names with "
              "`convmv -f GBK -t UTF-8 -r --notest chapters`");
}

void require_buildable(const std::string& path) {
  require_utf8(path);
  if (path.find_first_of(";\"\\$#[]|\n") == std::string::npos) return;
  throw Error({path}, "CMake cannot build a path with any of ; \" \\ $ # [ ] | in it");
}

bool is_lesson_folder(const fs::path& folder) {
  return is_id(id_of(folder.filename())) && fs::is_regular_file(folder / "main.cu");
}

LessonName name_folder(const fs::path& root, const std::string& chapter, const std::string& stem) {
  LessonName name{id_of(stem), chapter, stem, true};
  require_buildable(name.path());
  for (const fs::path& file : list_files_below(root / "chapters" / chapter / stem)) {
    const std::string path = file.lexically_relative(root);
    if (!is_source_file(file) || path == name.path()) continue;
    require_buildable(path);
    name.further_sources.push_back(path);
  }
  return name;
}

bool has_lesson(const Course& course, const std::string& id) {
  return std::ranges::count(course.lessons, id, &LessonName::id) > 0;
}

/// A program whose first source has another name would otherwise just be missing from the site.
void reject_folder_without_main(const fs::path& folder, const Course& course) {
  const std::string id = id_of(folder.filename());
  if (!is_id(id) || id.find('.') == std::string::npos || has_lesson(course, id)) return;
  const auto is_cuda = [](const fs::path& file) { return lower_case(file.extension()) == ".cu"; };
  if (std::ranges::none_of(list_files_below(folder), is_cuda)) return;
  throw Error({folder.lexically_relative(course.root)},
              "a lesson's folder needs a main.cu: give that name to the source for its page");
}

/// A lesson that was saved with another ending would otherwise just be missing from the site.
void reject_misnamed(const std::string& chapter, const std::string& file, const Course& course) {
  const std::string lower = lower_case(file);
  for (const std::string_view ending : {".cu", ".cu.txt", ".cpp"}) {
    if (!lower.ends_with(ending)) continue;
    const std::string stem = file.substr(0, file.size() - ending.size());
    if (is_id(id_of(stem)) && !has_lesson(course, id_of(stem))) {
      throw Error({"chapters/" + chapter + "/" + file},
                  "a lesson's name ends in .cu: rename it to " + stem + ".cu");
    }
  }
}

void add_chapter(const fs::path& folder, Course& course) {
  const std::string chapter = folder.filename();
  const std::size_t before = course.lessons.size();
  const std::vector<fs::path> files = list_folder(folder);
  for (const fs::path& file : files) {
    if (is_lesson_folder(file)) {
      course.lessons.push_back(name_folder(course.root, chapter, file.filename()));
    } else if (file.extension() == ".cu") {
      course.lessons.push_back(name_lesson(chapter, file.stem()));
    }
    if (file.extension() == ".md") require_utf8(file.lexically_relative(course.root));
  }
  for (const fs::path& file : files) {
    if (file.extension() != ".cu") reject_misnamed(chapter, file.filename(), course);
    reject_folder_without_main(file, course);
  }
  if (course.lessons.size() > before || fs::exists(folder / "index.md")) {
    course.chapters.push_back(chapter);
  }
}

}  // namespace

LessonName name_lesson(const std::string& chapter, const std::string& stem) {
  LessonName name{id_of(stem), chapter, stem};
  require_utf8(name.path());
  if (!is_id(name.id)) {
    throw Error({name.path()}, "a lesson's name begins with its id, as in 4.1-grids.cu or " +
                                   std::string("4.1b-limits.cu; a header ends in .cuh"));
  }
  require_buildable(name.path());
  return name;
}

LessonName find_lesson(const fs::path& root, const std::string& chapter, const std::string& stem) {
  return is_lesson_folder(root / "chapters" / chapter / stem) ? name_folder(root, chapter, stem)
                                                              : name_lesson(chapter, stem);
}

Course open_course(const fs::path& root) {
  if (!fs::is_directory(root / "chapters")) {
    throw Error({root.string()}, "this is no course: it has no chapters/ folder");
  }
  const Settings settings = read_settings(root);
  Course course{fs::canonical(root), settings.title, settings.flags, {}, {}, settings.masthead};
  for (const fs::path& entry : list_folder(course.root / "chapters")) {
    if (entry.extension() == ".cu") {
      throw Error({"chapters/" + entry.filename().string()},
                  "a lesson belongs in a chapter's folder, such as chapters/01-introduction/");
    }
    if (entry.extension() == ".md") require_utf8(entry.lexically_relative(course.root));
    if (fs::is_directory(entry)) add_chapter(entry, course);
  }
  std::map<std::string, std::string> path_of_id;
  for (const LessonName& lesson : course.lessons) {
    const auto [other, is_new] = path_of_id.emplace(lesson.id, lesson.path());
    if (!is_new)
      throw Error({lesson.path()}, "the id " + lesson.id + " is taken by " + other->second);
  }
  return course;
}

std::vector<LessonName> select_lessons(const Course& course, const std::vector<std::string>& ids) {
  const auto matches = [&](const LessonName& lesson, const std::string& id) {
    const bool exact_exists = std::any_of(course.lessons.begin(), course.lessons.end(),
                                          [&](const LessonName& other) { return other.id == id; });
    return lesson.id == id || lesson.stem == id || (!exact_exists && section_of(lesson.id) == id);
  };
  for (const std::string& id : ids) {
    if (std::none_of(course.lessons.begin(), course.lessons.end(),
                     [&](const LessonName& lesson) { return matches(lesson, id); })) {
      throw Error(messages::in_words({messages::phrase::no_such_lesson, {{"id", id}}}));
    }
  }
  std::vector<LessonName> selected = course.lessons;
  std::erase_if(selected, [&](const LessonName& lesson) {
    return !ids.empty() && std::none_of(ids.begin(), ids.end(),
                                        [&](const std::string& id) { return matches(lesson, id); });
  });
  return selected;
}

}  // namespace workbook
