// The starter, hints, the solution and starting again. None of them needs the compiler.
#include <limits>

#include "exercise/briefing.hpp"
#include "support/text.hpp"
#include "web/engine/desk.hpp"
#include "web/engine/requests.hpp"

namespace workbook::web {
namespace {

/// A page fills its own lines, so only a list, a table or fenced code keeps several.
void add_prose(const Excerpt& prose, Response& response) {
  const std::string text = plain_text(prose, {}, std::numeric_limits<std::size_t>::max());
  std::vector<std::string> lines;
  for (const std::string& line : split_lines(text + '\n')) {
    if (!line.empty()) {
      lines.push_back(line);
      continue;
    }
    if (lines.size() == 1) response.add_text(lines[0]);
    if (lines.size() > 1)
      response.add({{"type", "code"}, {"caption", ""}, {"text", join(lines, "\n")}});
    lines.clear();
  }
}

Message title_of_hint(const Exercise& exercise, std::size_t number) {
  return {phrase::hint_title,
          {{"number", number}, {"all", exercise.hints.size()}, {"id", exercise.name.id}}};
}

}  // namespace

Response give_starter(const Json& request, Computer& computer) {
  Response response(Outcome::neutral, in_words(phrase::starter_is_ready));
  if (request.contains("lesson")) {
    const PublishedLesson lesson = fetch_lesson(request.at("lesson"), fetch_from(computer));
    response["code"] = lesson.read(lesson.name.path()).value();
  } else {
    response["code"] = text_of(Desk(request, computer).exercise(request.at("exercise")).starter);
  }
  return response;
}

Response give_hint(const Json& request, Computer& computer) {
  Desk desk(request, computer);
  const Exercise exercise = desk.exercise(request.at("exercise"));
  Progress progress = desk.progress(exercise);
  const std::size_t count = progress.take_hint(exercise);
  if (count == 0) {
    return {Outcome::neutral, in_words({phrase::no_hints, {{"exercise", heading_of(exercise)}}})};
  }
  Response response(Outcome::neutral, in_words(title_of_hint(exercise, count)));
  for (std::size_t i = 0; i < count; ++i) {
    if (count > 1) response.add_heading({phrase::numbered_hint, {{"number", i + 1}}});
    add_prose(exercise.hints[i], response);
  }
  desk.save(exercise, progress, response);
  return response;
}

Response give_solution(const Json& request, Computer& computer) {
  const Desk desk(request, computer);
  const Exercise exercise = desk.exercise(request.at("exercise"));
  const std::string& id = exercise.name.id;
  if (!desk.find(id)->has_solution) throw Refusal({phrase::lacks_solution, {{"id", id}}});
  Response response;
  if (desk.standing(exercise) < Standing::changed && !request.value("confirmed", false)) {
    response.conclude(Outcome::neutral, {phrase::not_passed_yet, {{"id", id}}});
    response["confirm"] = in_words({phrase::show_solution_anyway, {{"id", id}}});
    return response;
  }
  response.conclude(Outcome::neutral, {phrase::our_solution, {{"exercise", heading_of(exercise)}}});
  response.add({{"type", "code"},
                {"caption", ""},
                {"text", computer.fetch(solution_path(id, language_of(request)))}});
  return response;
}

Response reset_answer(const Json& request, Computer& computer) {
  Desk desk(request, computer);
  const Exercise exercise = desk.exercise(request.at("exercise"));
  Response response;
  const bool has_backup = desk.replace(exercise, text_of(exercise.starter), response);
  desk.save(exercise, Progress(), response);
  response["marks"] = Json::array();
  response.conclude(Outcome::neutral,
                    has_backup ? phrase::holds_starter_with_backup : phrase::holds_starter);
  return response;
}

}  // namespace workbook::web
