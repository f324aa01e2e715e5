#include "capture/inputs.hpp"

#include <algorithm>
#include <unordered_map>

#include "literate/lesson.hpp"
#include "support/hash.hpp"

namespace workbook {
namespace {

/// Holds a path, then its digest, for each input. A path may have any other character than NUL.
constexpr const char* inputs_file = "inputs";

std::string digest_of(const std::optional<std::string>& bytes) {
  return bytes ? hash_of(*bytes) : "absent";
}

std::string take_field(std::string_view& notes) {
  std::string field(notes.substr(0, notes.find('\0')));
  notes.remove_prefix(std::min(field.size() + 1, notes.size()));
  return field;
}

/// Reads each file once, however many lessons use it.
class Survey {
 public:
  explicit Survey(const fs::path& course) : read_(read_from(course)) {}

  bool is_as_noted(std::string_view notes) {
    while (!notes.empty()) {
      const std::string path = take_field(notes);
      if (digest_now(path) != take_field(notes)) return false;
    }
    return true;
  }

 private:
  const std::string& digest_now(const std::string& path) {
    const auto [entry, is_new] = digests_.try_emplace(path);
    try {
      if (is_new) entry->second = digest_of(read_(path));
    } catch (const Error&) {
      entry->second = "unreadable";  // Staging will say why, and stop that lesson alone.
    }
    return entry->second;
  }

  ReadFile read_;
  std::unordered_map<std::string, std::string> digests_;
};

}  // namespace

void note_inputs(const fs::path& lesson_folder, const LessonInputs& inputs) {
  std::string notes;
  for (const auto& [path, bytes] : inputs) notes += path + '\0' + digest_of(bytes) + '\0';
  update_file(lesson_folder / inputs_file, notes);
}

void survey_lessons(const fs::path& course, const fs::path& build) {
  Survey survey(course);
  std::error_code no_lessons;
  for (const fs::path& folder : fs::directory_iterator(build / "lessons", no_lessons)) {
    const bool is_current = fs::exists(folder / "changed") && fs::exists(folder / inputs_file) &&
                            survey.is_as_noted(read_file(folder / inputs_file));
    if (!is_current) write_file(folder / "changed", "");
  }
}

void survey_settings(const fs::path& course, const fs::path& build) {
  update_file(build / "settings", digest_of(read_from(course)("course.json")));
}

}  // namespace workbook
