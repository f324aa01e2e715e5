#include "driver/shown_exercises.hpp"

#include <fmt/core.h>

#include <mutex>

#include "driver/exercise_toolchain.hpp"
#include "driver/installation.hpp"
#include "exercise/parallel.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// A new build of the program may draw differently, so its time is a part of the name.
fs::path file_for_example(const Toolchain& toolchain, const Exercise& exercise) {
  const auto built = fs::last_write_time(installation().program).time_since_epoch().count();
  const std::string inputs = text_of(exercise.solution) + text_of(exercise.harness) +
                             text_of(exercise.checker) + join(toolchain.compiler, " ") +
                             std::to_string(built);
  return toolchain.cache / ("example-" + exercise.name.id + "-" + hash_of(inputs));
}

std::string example_as_text(const Example& example) {
  Json arrays = Json::array();
  for (const DrawnArray& array : example.arrays) {
    arrays.push_back(Json::array({array.title, array.columns, array.values, array.threads}));
  }
  return to_text({{"name", example.name}, {"arrays", arrays}});
}

Example example_from(const Json& json) {
  Example example{json.at("name"), {}};
  for (const Json& array : json.at("arrays")) {
    example.arrays.push_back({array.at(0), array.at(1), array.at(2), array.at(3)});
  }
  return example;
}

}  // namespace

std::vector<ShownExercise> exercises_to_show(const Course& course, const ShowExercises& show) {
  std::vector<ShownExercise> shown;
  for (Exercise& exercise : load_exercises(course)) {
    shown.push_back({show.solutions ? std::move(exercise)
                                    : parse_exercise(exercise.name, exercise.students_copy),
                     {}});
  }
  if (!show.examples || shown.empty()) return shown;
  const Toolchain toolchain = exercise_toolchain(course, WantedBackend{});
  std::once_flag announced;
  for_each_in_parallel(shown.size(), 0, [&](std::size_t i) {
    const fs::path file = file_for_example(toolchain, shown[i].exercise);
    if (!fs::exists(file)) {
      std::call_once(announced, [] { fmt::print(stderr, "Drawing the exercises' examples...\n"); });
      write_file(file, example_as_text(make_example(toolchain, shown[i].exercise)));
    }
    shown[i].example = read_json_as(file, example_from);
  });
  return shown;
}

}  // namespace workbook
