#include "classroom/assignment.hpp"

#include "messages/study_phrases.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace workbook {

double Assignment::points() const {
  double total = 0;
  for (const Item& item : items) total += item.points;
  return total;
}

Assignment parse_assignment(const fs::path& file, std::string_view bytes,
                            const std::vector<ExerciseName>& exercises) {
  constexpr double most_points = 1e6;
  Assignment assignment{file.stem(), {}};
  Place place{as_typed(file)};
  for (const std::string& line : split_lines(normalise_source(bytes, place.file))) {
    ++place.line;
    const std::vector<std::string> words = split(line.substr(0, line.find('#')), " \t,;:");
    if (words.empty()) continue;
    const double points = words.size() == 2 ? parse_number(words[1]).value_or(-1) : -1;
    if (points < 0 || points > most_points) {
      throw Error(place, "write an exercise's id and its points, as in `3a 2.5`");
    }
    const ExerciseName* const exercise = exercise_with_id(exercises, words[0]);
    if (exercise == nullptr) throw Error(place, "no exercise has the id '" + words[0] + "'");
    for (const Assignment::Item& item : assignment.items) {
      if (item.exercise.id == exercise->id) throw Error(place, words[0] + " is listed twice");
    }
    assignment.items.push_back({*exercise, points});
  }
  if (assignment.items.empty()) throw Error({place.file}, "the assignment lists no exercise");
  return assignment;
}

std::vector<fs::path> list_assignments(const Course& course) {
  std::vector<fs::path> files = list_folder(course.root / "assignments");
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".txt"; });
  return files;
}

fs::path find_assignment(const Course& course, const std::string& wanted) {
  std::vector<std::string> names;
  for (const fs::path& file : list_assignments(course)) {
    names.push_back(file.stem());
    if (names.back() == wanted) return file;
  }
  if (!fs::is_regular_file(wanted)) {
    const messages::Argument name{"name", wanted};
    if (names.empty()) throw Error(messages::in_words({messages::phrase::no_assignments, {name}}));
    throw Error(messages::in_words(
        {messages::phrase::no_such_assignment, {name, {"names", join(names, ", ")}}}));
  }
  return wanted;
}

Assignment load_assignment(const Course& course, const std::string& wanted) {
  const fs::path file = find_assignment(course, wanted);
  return parse_assignment(file, read_file(file, mebibyte), list_exercises(course));
}

}  // namespace workbook
