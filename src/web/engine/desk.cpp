#include "web/engine/desk.hpp"

#include <algorithm>
#include <array>

#include "exercise/briefing.hpp"
#include "support/text.hpp"

namespace workbook::web {
namespace {

Json link_to(const Exercise& exercise) {
  return {{"id", exercise.name.id},
          {"title", plain_text(exercise.title)},
          {"page", page_of(exercise.name) + ".html"}};
}

Json listing_of(const Exercise& exercise, Standing standing) {
  constexpr std::array labels{phrase::standing_new, phrase::standing_started,
                              phrase::standing_changed, phrase::standing_passed};
  Json entry = link_to(exercise);
  entry["chapter"] = exercise.name.chapter;
  entry["kind"] = describe_kind(exercise.kind);
  entry["state"] = name_of(standing);
  entry["label"] = in_words(labels.at(static_cast<std::size_t>(standing)));
  return entry;
}

}  // namespace

FetchFile fetch_from(Computer& computer) {
  return [&computer](const std::string& path) { return computer.fetch(path); };
}

std::string language_of(const Json& request) {
  return request.value("language", "");
}

std::string file_of(const Exercise& exercise) {
  return exercise.name.stem + ".cu";
}

Desk::Desk(const Json& request, Computer& computer)
    : course_(fetch_course(fetch_from(computer))),
      wording_(language_of(request), fetch_from(computer)),
      work_(request.value("work", Json::object())) {}

const PublishedExercise* Desk::find(const std::string& id) const {
  const auto found = std::ranges::find_if(
      course_.exercises, [&](const PublishedExercise& exercise) { return exercise.name.id == id; });
  return found != course_.exercises.end() ? &*found : nullptr;
}

Exercise Desk::read(const PublishedExercise& published) const {
  return wording_.reworded(parse_exercise(published.name, published.students_copy));
}

Exercise Desk::exercise(const std::string& id) const {
  const PublishedExercise* const found = find(id);
  if (found == nullptr) throw Refusal({phrase::unknown_exercise, {{"id", id}}});
  return read(*found);
}

std::vector<Exercise> Desk::exercises() const {
  std::vector<Exercise> all;
  for (const PublishedExercise& published : course_.exercises) {
    all.push_back(read(published));
  }
  return all;
}

std::optional<std::string> Desk::stored(const Exercise& exercise, const char* member) const {
  const auto saved = work_.find(exercise.name.id);
  if (saved == work_.end()) return std::nullopt;
  const auto text = saved->find(member);
  if (text == saved->end() || !text->is_string()) return std::nullopt;
  return text->get<std::string>();
}

std::optional<std::string> Desk::code(const Exercise& exercise) const {
  return stored(exercise, "code");
}

std::string Desk::answer(const Exercise& exercise) const {
  const std::string text = code(exercise).value_or(text_of(exercise.starter));
  if (text.size() > largest_answer)
    throw Error({file_of(exercise)}, "an answer may be 1 MiB at most");
  return normalise_source(text, file_of(exercise));
}

Progress Desk::progress(const Exercise& exercise) const {
  return {stored(exercise, "progress").value_or(""), "the progress of " + exercise.name.id};
}

Standing Desk::standing(const Exercise& exercise) const {
  if (!code(exercise)) return Standing::unopened;
  return progress(exercise).standing(exercise, [&] { return answer(exercise); });
}

void Desk::save(const Exercise& exercise, const Progress& progress, Response& response) {
  const std::string& id = exercise.name.id;
  response["save"][id]["progress"] = work_[id]["progress"] = progress.text();
}

bool Desk::replace(const Exercise& exercise, const std::string& code, Response& response) {
  const std::string& id = exercise.name.id;
  const std::string old = this->code(exercise).value_or(code);
  const bool needs_backup = old != code && old != text_of(exercise.starter);
  if (needs_backup) response["save"][id]["backup"] = old;
  response["save"][id]["code"] = work_[id]["code"] = code;
  return needs_backup;
}

std::size_t Desk::describe(const std::string& current, Response& response) const {
  const std::vector<Exercise> all = exercises();
  const Exercise* from = nullptr;
  std::size_t passed = 0;
  Json list = Json::array();
  for (const Exercise& exercise : all) {
    const Standing state = standing(exercise);
    passed += state == Standing::passed ? 1 : 0;
    list.push_back(listing_of(exercise, state));
    if (exercise.name.id == current) from = &exercise;
  }
  response["course"] = {{"passed", passed}, {"total", all.size()}, {"exercises", list}};
  const Exercise* const next =
      next_to_do(all, from, [&](const Exercise& exercise) { return standing(exercise); });
  if (next != nullptr) response["next"] = link_to(*next);
  return passed;
}

std::vector<std::string> Desk::strays() const {
  std::vector<std::string> ids;
  for (const auto& [id, saved] : work_.items()) {
    if (find(id) == nullptr && saved.contains("code")) ids.push_back(id);
  }
  return ids;
}

}  // namespace workbook::web
