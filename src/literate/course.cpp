#include "literate/course.hpp"

#include <algorithm>
#include <map>

#include "support/error.hpp"
#include "support/json.hpp"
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

/// The JSON parser keeps no places. Only a key is a quoted text with a colon after it.
int line_of_key(const std::string& text, const std::string& key) {
  const std::string quoted = Json(key).dump();
  for (std::size_t at = 0; (at = text.find(quoted, at)) != std::string::npos; ++at) {
    if (!trim(std::string_view(text).substr(at + quoted.size())).starts_with(':')) continue;
    return 1 + static_cast<int>(std::count(text.data(), text.data() + at, '\n'));
  }
  return 0;
}

void read_settings(const fs::path& path, Course& course) {
  const Json json = read_json(path);
  if (!json.is_object()) {
    throw Error({path.string(), 1},
                R"(the settings must be an object, as in {"title": "GPU lab"})");
  }
  for (const auto& item : json.items()) {
    const Json& value = item.value();
    const auto mistake = [&](const std::string& message) {
      const std::string text = normalise_source(read_file(path), path);
      return Error({path.string(), line_of_key(text, item.key())}, message);
    };
    if (item.key() == "title") {
      if (!value.is_string())
        throw mistake("'title' must be a text in quotes, not " + value.dump());
      course.title = value;
    } else if (item.key() == "flags") {
      const auto is_text = [](const Json& flag) { return flag.is_string(); };
      if (!value.is_array() || !std::all_of(value.begin(), value.end(), is_text)) {
        throw mistake(R"('flags' must be a list of texts, as in ["-DN=4"], not )" + value.dump());
      }
      course.flags = value.get<std::vector<std::string>>();
    } else {
      throw mistake("unknown key '" + item.key() + "'; write title or flags");
    }
  }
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

/// A lesson that was saved with another ending would otherwise just be missing from the site.
void reject_misnamed(const std::string& chapter, const std::string& file, const Course& course) {
  const std::string lower = lower_case(file);
  for (const std::string_view ending : {".cu", ".cu.txt", ".cpp"}) {
    if (!lower.ends_with(ending)) continue;
    const std::string stem = file.substr(0, file.size() - ending.size());
    const auto has_id = [&](const LessonName& lesson) { return lesson.id == id_of(stem); };
    if (is_id(id_of(stem)) && std::none_of(course.lessons.begin(), course.lessons.end(), has_id)) {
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
    if (file.extension() == ".cu") course.lessons.push_back(name_lesson(chapter, file.stem()));
    if (file.extension() == ".md") require_utf8(file.lexically_relative(course.root));
  }
  for (const fs::path& file : files) {
    if (file.extension() != ".cu") reject_misnamed(chapter, file.filename(), course);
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
  constexpr std::string_view special = ";\"\\$#[]|\n";
  if (name.path().find_first_of(special) != std::string::npos) {
    throw Error({name.path()}, "CMake cannot build a path with any of ; \" \\ $ # [ ] | in it");
  }
  return name;
}

Course open_course(const fs::path& root) {
  if (!fs::is_directory(root / "chapters")) {
    throw Error({root.string()}, "this is no course: it has no chapters/ folder");
  }
  Course course{fs::canonical(root), "CUDA Workbook", {}, {}, {}};
  if (fs::exists(root / "course.json")) read_settings(root / "course.json", course);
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
      throw Error("no lesson has the id '" + id + "'");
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
