#pragma once

#include <string>

namespace messages {

/// The phrases of english/script.def in the language in use, as a JSON object by id.
std::string script_words();

/// A script that sets what docs/site/static/say.js reads. `language` is empty for English.
std::string words_script(const std::string& language);

}  // namespace messages
