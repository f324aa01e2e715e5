// What a student has passed, and how many hints they have had. The terminal keeps this text in
// my-work/.progress and a page keeps it in the browser, so nothing here touches a file.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "exercise/exercise.hpp"

namespace workbook {

/// `changed` has passed, but the answer or the exercise has been edited since.
enum class Standing { unopened, started, changed, passed };

/// As in JSON: "new", "started", "changed" or "passed".
std::string name_of(Standing standing);

class Progress {
 public:
  Progress() = default;

  /// A damaged line is passed over: it costs one more check, and must not stop the work. Throws,
  /// naming `file`, if a newer workbook wrote the text.
  Progress(std::string_view text, const std::string& file);

  std::string text() const;

  /// Of an exercise that has an answer. That is read only if it matters, which may throw an Error.
  Standing standing(const Exercise& exercise, const std::function<std::string()>& read) const;

  /// A failure takes back only a pass of the same code, so that undoing an experiment restores it.
  void note_verdict(const Exercise& exercise, const std::string& code, bool passed);

  /// Returns how many of the exercise's hints have now been asked for.
  std::size_t take_hint(const Exercise& exercise);

  void forget(const Exercise& exercise) { notes_.erase(exercise.name.id); }

 private:
  struct Note {
    std::size_t hints = 0;
    std::string passed_with = "-";  ///< A hash of the answer and of what it was checked by.
  };

  std::map<std::string, Note> notes_;
};

/// The first that has not passed, looking from `from` to the end and then from the beginning.
const Exercise* next_to_do(std::span<const Exercise> exercises, const Exercise* from,
                           const std::function<Standing(const Exercise&)>& standing);

}  // namespace workbook
