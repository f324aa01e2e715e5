#include "web/engine/respond.hpp"

#include <map>
#include <optional>
#include <stdexcept>

#include "web/engine/desk.hpp"
#include "web/engine/requests.hpp"

namespace workbook::web {
namespace {

Response serve(const Json& request, Computer& computer) {
  const std::map<std::string, Response (*)(const Json&, Computer&)> handlers{
      {"starter", give_starter},    {"hint", give_hint},        {"solution", give_solution},
      {"reset", reset_answer},      {"check", check_answer},    {"progress", list_progress},
      {"pack", pack_answers},       {"unpack", unpack_answers}, {"run", run_playground},
      {"lesson", run_edited_lesson}};
  const auto handler = handlers.find(request.at("do").get<std::string>());
  if (handler == handlers.end()) throw std::invalid_argument("no such request");
  return handler->second(request, computer);
}

}  // namespace

std::string respond(std::string_view request, Computer& computer) {
  std::optional<messages::Speaking> speaking;
  try {
    const Json json = Json::parse(request);
    speaking.emplace(PublishedWording(language_of(json), fetch_from(computer)).catalogue());
    return serve(json, computer).text();
  } catch (const Refusal& refusal) {
    return Response(Outcome::error, refusal.what()).text();
  } catch (const Error& error) {
    return Response(Outcome::error, error.what()).text();
  } catch (const std::exception& fault) {
    const Message summary{phrase::request_failed, {{"cause", fault.what()}}};
    return Response(Outcome::error, in_words(summary)).text();
  }
}

}  // namespace workbook::web
