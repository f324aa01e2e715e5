// `list_answers COURSE` prints each exercise's solution, starter and wrong answers as JSON. A wrong
// answer is kept as edits of the solution, which only the workbook's own reader should apply.
#include <cstdio>

#include "exercise/exercise.hpp"
#include "support/json.hpp"

int main(int count, char** words) {
  using namespace workbook;
  if (count != 2) return static_cast<int>(Exit::bad_input);
  Json answers = Json::array();
  for (const Exercise& exercise : load_exercises(open_course(words[1]))) {
    const auto add = [&](const std::string& name, const std::string& code,
                         std::optional<Reason> reason) {
      answers.push_back({{"exercise", exercise.name.id},
                         {"file", exercise.name.stem + ".cu"},
                         {"name", name},
                         {"code", code},
                         {"reason", reason ? name_of(*reason) : ""}});
    };
    if (!exercise.solution.empty()) add("solution", text_of(exercise.solution), {});
    add("starter", text_of(exercise.starter), exercise.starter_reason);
    for (const WrongAnswer& wrong : exercise.wrong_answers) {
      add("wrong-" + std::to_string(wrong.line), wrong.code, wrong.reason);
    }
  }
  std::fputs(to_text(answers).c_str(), stdout);
}
