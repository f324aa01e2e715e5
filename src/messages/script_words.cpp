#include "messages/script_words.hpp"

#include "messages/catalogue.hpp"
#include "messages/message.hpp"

namespace messages {

std::string script_words() {
  constexpr std::string_view ids[] = {
#define PHRASE(id, text) #id,
#include "messages/english/script.def"
#undef PHRASE
  };
  std::string json;
  for (const std::string_view id : ids) {
    json += (json.empty() ? "{\n" : ",\n") + json_string(id) + ": ";
    // The script may stand in a page, which "</script>" in a translation would break.
    for (const char c : json_string(text_in_use(id))) json += c == '<' ? "\\u003c" : std::string{c};
  }
  return json + "\n}";
}

std::string words_script(const std::string& language) {
  return "window.workbookWording = {language: " + json_string(language) +
         ", words: " + script_words() + "};\n";
}

}  // namespace messages
