#include "record/run_files.hpp"

#include <algorithm>

#include "exercise/briefing.hpp"
#include "messages/page_phrases.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"

namespace workbook {
namespace {

constexpr const char* published_course_path = "_run/course.json";

std::string published_lesson_path(const std::string& id) {
  return "_run/lessons/" + id + ".json";
}

bool includes_opencv(const Source& source) {
  return std::ranges::any_of(includes_of(source), [](const Include& include) {
    return include.name.starts_with("opencv2/") || include.name == "wb/image.hpp";
  });
}

bool reads_floating_point_flags(const Source& source) {
  return std::ranges::any_of(source.tokens,
                             [](const Token& token) { return token.text == "fetestexcept"; });
}

}  // namespace

std::string page_of(const ExerciseName& name) {
  return name.chapter + "/exercises/" + name.stem;
}

std::string solution_path(const std::string& id, const std::string& language) {
  return fs::path("_run/solutions") / language / (id + ".cu");
}

std::string checker_path(const std::string& id) {
  return "_run/exercises/" + id + ".wasm.gz";
}

void add_run_files(const std::vector<std::string>& flags, const std::vector<Exercise>& exercises,
                   RunFiles& files) {
  Json list = Json::array();
  for (const Exercise& exercise : exercises) {
    const auto& [id, chapter, stem] = exercise.name;
    const bool has_solution = !exercise.solution.empty();
    list.push_back({{"id", id},
                    {"chapter", chapter},
                    {"stem", stem},
                    {"students_copy", exercise.students_copy},
                    {"has_solution", has_solution}});
    if (has_solution) files[solution_path(id)] = solution_file(exercise);
  }
  files[published_course_path] = to_text({{"flags", flags}, {"exercises", list}});
}

PublishedCourse fetch_course(const FetchFile& fetch) {
  const Json json = Json::parse(fetch(published_course_path));
  PublishedCourse course{json.at("flags").get<std::vector<std::string>>(), {}};
  for (const Json& entry : json.at("exercises")) {
    course.exercises.push_back({{entry.at("id"), entry.at("chapter"), entry.at("stem")},
                                entry.at("students_copy"),
                                entry.at("has_solution")});
  }
  return course;
}

messages::Message why_not_in_a_page(const Lesson& lesson) {
  namespace phrase = messages::phrase;
  const Options& options = lesson.options;
  const auto opencv_needs = std::ranges::count(options.needs_libraries, "opencv");
  if (options.needs_gpu || options.needs_capability > 0 ||
      (options.architecture && !options.architecture->is_simulated()) ||
      std::ssize(options.needs_libraries) > opencv_needs) {
    return phrase::lesson_needs_gpu;
  }
  if (opencv_needs > 0 || std::ranges::any_of(lesson.sources, includes_opencv)) {
    return phrase::lesson_needs_opencv;
  }
  if (std::ranges::any_of(lesson.sources, reads_floating_point_flags)) {
    return phrase::lesson_needs_float_flags;
  }
  if (!lesson.other_headers.empty()) return phrase::lesson_needs_headers;
  if (!lesson.linked_sources.empty()) return phrase::lesson_needs_sources;
  if (!options.input.empty()) return phrase::lesson_needs_input;
  return {};
}

void add_run_files(const std::vector<std::string>& flags, const Lesson& lesson, RunFiles& files) {
  Json sources = Json::object();
  for (const Source& source : lesson.sources) sources[source.path] = source.text;
  // Data may be large, binary and shared among lessons, so it lies apart, named by its content.
  Json data = Json::object();
  for (const DataFile& file : lesson.data) {
    const std::string path = "_run/data/" + hash_of(file.bytes);
    data[file.path] = path;
    files[path] = file.bytes;
  }
  files[published_lesson_path(lesson.name.id)] = to_text({{"chapter", lesson.name.chapter},
                                                          {"stem", lesson.name.stem},
                                                          {"is_folder", lesson.name.is_folder},
                                                          {"flags", flags},
                                                          {"sources", sources},
                                                          {"data", data}});
}

PublishedLesson fetch_lesson(const std::string& id, const FetchFile& fetch) {
  const Json json = Json::parse(fetch(published_lesson_path(id)));
  const auto read = [json, fetch](const std::string& path) -> std::optional<std::string> {
    if (json.at("sources").contains(path)) return json.at("sources").at(path).get<std::string>();
    if (json.at("data").contains(path)) return fetch(json.at("data").at(path));
    return std::nullopt;
  };
  return {{id, json.at("chapter"), json.at("stem"), json.value("is_folder", false)},
          json.at("flags").get<std::vector<std::string>>(),
          read};
}

}  // namespace workbook
