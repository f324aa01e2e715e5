// A process speaks one language at a time, as with gettext. So the code that words a verdict or a
// page need not be handed a catalogue through every call.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace messages {

struct Entry {
  std::string_view id;
  std::string_view text;
};

std::span<const Entry> english_phrases();

/// The texts of another language, by id. English stands in for any that it lacks.
using Catalogue = std::map<std::string, std::string, std::less<>>;

/// While this lives, `in_words` uses its catalogue. Make it before starting any thread that does.
class Speaking {
 public:
  explicit Speaking(Catalogue catalogue);
  Speaking(const Speaking&) = delete;
  Speaking& operator=(const Speaking&) = delete;
  ~Speaking();

 private:
  Catalogue catalogue_;
  const Catalogue* before_;
};

/// Empty for English.
const Catalogue& catalogue_in_use();

/// A phrase's text with its placeholders, or nothing for an unknown id.
std::string_view text_in_english(std::string_view id);
std::string_view text_in_use(std::string_view id);

}  // namespace messages
