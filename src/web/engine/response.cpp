#include "web/engine/response.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "judge/feedback.hpp"
#include "support/base64.hpp"

namespace workbook::web {
namespace {

const char* name_outcome(Outcome outcome) {
  constexpr std::array names{"good", "bad", "neutral", "error"};
  return names.at(static_cast<std::size_t>(outcome));
}

}  // namespace

Response::Response(Outcome outcome, const std::string& summary) {
  json_["outcome"] = name_outcome(outcome);
  json_["summary"] = summary;
}

void Response::conclude(Outcome outcome, const Message& summary) {
  json_["outcome"] = name_outcome(outcome);
  json_["summary"] = in_words(summary);
}

void Response::add(Json block) {
  json_["blocks"].push_back(std::move(block));
}

void Response::add_heading(const Message& text) {
  add({{"type", "heading"}, {"text", in_words(text)}});
}

void Response::add_text(const std::string& text) {
  add({{"type", "text"}, {"text", text}});
}

void Response::add_warning(const std::string& text) {
  add({{"type", "warning"}, {"text", text}});
}

void Response::add_console(const Message& caption, const std::string& text,
                           std::size_t most_lines) {
  constexpr std::size_t widest = 5000;
  add({{"type", "console"},
       {"caption", in_words(caption)},
       {"text", first_lines(text, most_lines, widest)}});
}

void Response::add_table(const std::string& caption, const std::vector<std::string>& columns,
                         Rows rows) {
  constexpr std::size_t most_rows = 500;
  const std::size_t left_out = rows.size() - std::min(rows.size(), most_rows);
  rows.resize(rows.size() - left_out);
  add({{"type", "table"}, {"caption", caption}, {"columns", columns}, {"rows", rows}});
  if (left_out > 0) add_text(in_words({phrase::rest_left_out, {{"count", left_out}}}));
}

void Response::add_picture(const std::string& caption, const std::string& alt,
                           const std::string& media_type, const std::string& bytes) {
  add({{"type", "picture"},
       {"caption", caption},
       {"alt", alt},
       {"url", "data:" + media_type + ";base64," + to_base64(bytes)}});
}

void Response::add_replay(const std::string& caption, const Replay& replay) {
  if (!replay.refusal.empty()) return add_text(in_words(replay.refusal));
  add({{"type", "replay"}, {"caption", caption}, {"trace", replay.json}});
}

std::string Response::text() const {
  return json_.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace workbook::web
