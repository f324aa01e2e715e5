// A page knows a few kinds of block, and nothing of what they say. So the wording and order of a
// verdict stay in C++ beside the terminal's, and a new message needs no script.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "judge/words.hpp"
#include "literate/replay.hpp"
#include "messages/page_phrases.hpp"
#include "support/json.hpp"

namespace workbook::web {

enum class Outcome { good, bad, neutral, error };

/// Thrown for a request that cannot be served. It becomes the whole response.
struct Refusal : std::runtime_error {
  explicit Refusal(const Message& why) : std::runtime_error(in_words(why)) {}
};

using Rows = std::vector<std::vector<std::string>>;

/// A `Response` of src/web/protocol.js, as it is put together.
class Response {
 public:
  Response() = default;
  Response(Outcome outcome, const std::string& summary);

  void conclude(Outcome outcome, const Message& summary);

  /// A member that not every response has.
  Json& operator[](const char* member) { return json_[member]; }

  void add(Json block);
  void add_heading(const Message& text);
  void add_text(const std::string& text);
  void add_warning(const std::string& text);

  /// Shows the first `most_lines` of what a program printed.
  void add_console(const Message& caption, const std::string& text, std::size_t most_lines = 1000);

  /// Shows no more rows than a page can bear, and says so.
  void add_table(const std::string& caption, const std::vector<std::string>& columns, Rows rows);

  void add_picture(const std::string& caption, const std::string& alt,
                   const std::string& media_type, const std::string& bytes);

  /// Or says why there is none.
  void add_replay(const std::string& caption, const Replay& replay);

  std::string text() const;

 private:
  Json json_{{"outcome", "neutral"}, {"summary", ""}, {"blocks", Json::array()}};
};

}  // namespace workbook::web
