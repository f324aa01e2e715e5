#include "exercise/catalogue.hpp"

#include <algorithm>
#include <set>

#include "messages/study_phrases.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace workbook {

bool is_exercise_id(const std::string& id) {
  const std::size_t letters = id.find_first_not_of("0123456789");
  return letters != 0 && letters != std::string::npos &&
         id.find_first_not_of("abcdefghijklmnopqrstuvwxyz", letters) == std::string::npos;
}

std::string id_in_name(const fs::path& file) {
  const std::string name = file.filename();
  return lower_case(name.substr(0, name.find_first_of("-_ .(")));
}

const ExerciseName* exercise_with_id(const std::vector<ExerciseName>& names,
                                     const std::string& id) {
  const auto found =
      std::find_if(names.begin(), names.end(), [&](const auto& name) { return name.id == id; });
  return found != names.end() ? &*found : nullptr;
}

std::vector<ExerciseName> list_exercises(const Course& course) {
  std::vector<ExerciseName> names;
  for (const std::string& chapter : course.chapters) {
    for (const fs::path& file : list_folder(course.root / "chapters" / chapter / "exercises")) {
      if (file.extension() != ".cu") continue;
      const ExerciseName name{id_in_name(file), chapter, file.stem()};
      if (!is_exercise_id(name.id)) {
        throw Error({name.path()}, "an exercise's name begins with its id, as in 3a-add.cu");
      }
      if (const ExerciseName* const other = exercise_with_id(names, name.id)) {
        throw Error({name.path()}, "the id " + name.id + " is taken by " + other->path());
      }
      names.push_back(name);
    }
  }
  return names;
}

ExerciseName find_exercise(const std::vector<ExerciseName>& names, const std::string& wanted) {
  const ExerciseName* const name = exercise_with_id(names, id_in_name(wanted));
  if (name != nullptr) return *name;
  throw Error(messages::in_words({messages::phrase::no_such_exercise, {{"id", wanted}}}));
}

std::vector<ExerciseName> select_exercises(const Course& course,
                                           const std::vector<std::string>& ids) {
  std::vector<ExerciseName> names = list_exercises(course);
  if (ids.empty()) return names;
  std::set<std::string> chosen;
  for (const std::string& id : ids) {
    bool is_chapter = false;
    for (const ExerciseName& name : names) {
      if (std::to_string(leading_number(name.id)) != id) continue;
      chosen.insert(name.id);
      is_chapter = true;
    }
    if (!is_chapter) chosen.insert(find_exercise(names, id).id);
  }
  std::erase_if(names, [&](const ExerciseName& name) { return !chosen.contains(name.id); });
  return names;
}

fs::path exercise_build_folder(const Course& course) {
  return course.root / "build/exercises";
}

}  // namespace workbook
