#include "record/published_wording.hpp"

#include "exercise/briefing.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

std::string wording_path(const std::string& language) {
  return "_run/wording/" + language + ".json";
}

}  // namespace

void add_wording(const std::string& language, const std::vector<Exercise>& exercises,
                 RunFiles& files) {
  Json json{{"phrases", Json::object()}, {"exercises", Json::object()}};
  for (const auto& [id, english] : messages::english_phrases()) {
    json["phrases"][std::string(id)] = messages::text_in_use(id);
  }
  for (const Exercise& exercise : exercises) {
    const std::string& id = exercise.name.id;
    Json hints = Json::array();
    for (const Excerpt& hint : exercise.hints) hints.push_back(text_of(hint));
    json["exercises"][id] = {
        {"title", exercise.title}, {"hints", hints}, {"case_notes", exercise.case_notes}};
    if (!exercise.solution.empty()) files[solution_path(id, language)] = solution_file(exercise);
  }
  files[wording_path(language)] = to_text(json);
}

PublishedWording::PublishedWording(const std::string& language, const FetchFile& fetch)
    : json_(language.empty() ? Json::object() : Json::parse(fetch(wording_path(language)))) {}

messages::Catalogue PublishedWording::catalogue() const {
  return json_.value("phrases", messages::Catalogue());
}

Exercise PublishedWording::reworded(Exercise exercise) const {
  if (json_.empty()) return exercise;
  const Json& words = json_.at("exercises").at(exercise.name.id);
  exercise.title = words.at("title");
  words.at("case_notes").get_to(exercise.case_notes);
  exercise.hints.clear();
  for (const Json& hint : words.at("hints")) {
    Excerpt& lines = exercise.hints.emplace_back();
    for (const std::string& line : split_lines(hint.get<std::string>())) lines.push_back({0, line});
  }
  return exercise;
}

}  // namespace workbook
