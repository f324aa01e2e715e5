// Progress through the course, and the file that carries a reader's answers out of the browser and
// back in. None of it needs the compiler.
#include "classroom/pack.hpp"
#include "exercise/briefing.hpp"
#include "support/base64.hpp"
#include "support/text.hpp"
#include "web/engine/desk.hpp"
#include "web/engine/requests.hpp"

namespace workbook::web {
namespace {

void warn_of_stray(const std::string& id, Response& response) {
  response.add_warning(in_words({phrase::answer_without_exercise, {{"id", as_one_line(id)}}}));
}

/// A packed submission, or one answer that is named as in my-work/.
std::map<std::string, std::string> answers_in(const std::string& name, const std::string& bytes,
                                              const Desk& desk) {
  const bool is_source = name.ends_with(".cu");
  const std::size_t limit = is_source ? largest_answer : largest_pack;
  if (bytes.size() > limit) {
    throw Refusal({phrase::file_too_large, {{"file", name}, {"limit", limit / mebibyte}}});
  }
  if (is_source && desk.find(id_in_name(name)) != nullptr) {
    return {{id_in_name(name), normalise_source(bytes, name)}};
  }
  if (is_source || !looks_like_a_pack(bytes)) throw Refusal({phrase::not_a_pack, {{"file", name}}});
  return unpack_submission(bytes, name).answers;
}

}  // namespace

Response list_progress(const Json& request, Computer& computer) {
  const Desk desk(request, computer);
  Response response;
  const std::size_t passed = desk.describe("", response);
  response.conclude(
      Outcome::neutral,
      {phrase::exercises_passed, {{"passed", passed}, {"all", desk.course().exercises.size()}}});
  return response;
}

Response pack_answers(const Json& request, Computer& computer) {
  const Desk desk(request, computer);
  Response response;
  std::map<std::string, std::string> answers;
  for (const Exercise& exercise : desk.exercises()) {
    if (!desk.code(exercise)) continue;
    answers[exercise.name.id] = desk.answer(exercise);
    const bool has_passed = desk.standing(exercise) == Standing::passed;
    response.add_text(in_words({has_passed ? phrase::answer_packed : phrase::answer_packed_unpassed,
                                {{"exercise", heading_of(exercise)}}}));
  }
  for (const std::string& id : desk.strays()) warn_of_stray(id, response);
  if (answers.empty()) throw Refusal(phrase::nothing_to_pack);
  const std::string student = as_one_line(request.at("student").get<std::string>());
  if (student.empty()) throw Refusal(phrase::pack_needs_name);

  const std::string name = name_of_pack("submission", student);
  response["download"] = {{"name", name}, {"text", pack_submission(student, answers)}};
  response.conclude(Outcome::good, {phrase::pack_written, {{"file", name}, {"student", student}}});
  return response;
}

Response unpack_answers(const Json& request, Computer& computer) {
  Desk desk(request, computer);
  const std::string name = as_one_line(request.at("name").get<std::string>());
  const std::map<std::string, std::string> answers =
      answers_in(name, from_base64(request.at("base64").get<std::string>()), desk);
  Response response;
  std::size_t loaded = 0;
  for (const Exercise& exercise : desk.exercises()) {
    const auto answer = answers.find(exercise.name.id);
    if (answer == answers.end()) continue;
    ++loaded;
    // Packing gave the code a last line end, which is no change of the reader's.
    const std::optional<std::string> old = desk.code(exercise);
    auto news = phrase::answer_is_the_same;
    if (!old || (*old != answer->second && *old + '\n' != answer->second)) {
      news = desk.replace(exercise, answer->second, response) ? phrase::answer_replaced
                                                              : phrase::answer_loaded;
    }
    response.add_text(in_words({news, {{"exercise", heading_of(exercise)}}}));
  }
  for (const auto& [id, code] : answers) {
    if (desk.find(id) == nullptr) warn_of_stray(id, response);
  }
  if (loaded > 0) response.add_text(in_words(phrase::check_loaded_answers));
  desk.describe("", response);
  response.conclude(loaded > 0 ? Outcome::good : Outcome::error,
                    {phrase::answers_loaded, {{"count", loaded}, {"file", name}}});
  return response;
}

}  // namespace workbook::web
