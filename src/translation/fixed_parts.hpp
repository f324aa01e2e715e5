// What a translation must carry over unchanged, so that both editions say the same of a run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace workbook {

struct Dissection {
  std::vector<std::string> fixed_parts;
  std::string words;  ///< All the rest.
};

/// The fixed parts are values and other roles, the targets of links, maths, code and HTML.
Dissection dissect_markdown(std::string_view text);

/// The fixed parts are the names of placeholders. One that only chooses a plural counts if
/// `with_plurals`, since another language may need no such choice, or need one more.
Dissection dissect_placeholders(std::string_view text, bool with_plurals);

/// Whether there is anything to translate among numbers, symbols and the names of code.
bool has_words(std::string_view text);

}  // namespace workbook
