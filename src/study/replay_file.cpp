#include "study/replay_file.hpp"

#include <fmt/format.h>

#include "messages/script_words.hpp"
#include "messages/site_phrases.hpp"
#include "messages/verdict_phrases.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

std::string as_html_text(const std::string& text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), "'", "&#39;");
}

}  // namespace

std::string save_replay(const Replay& replay, const messages::Message& title, const fs::path& file,
                        const fs::path& viewer) {
  if (!replay.refusal.empty()) {
    std::error_code absent;
    fs::remove(file, absent);
    return in_words(replay.refusal) + '\n';
  }
  std::string scripts = messages::words_script("");
  for (const char* name :
       {"say.js", "replay_timeline.js", "replay_story.js", "replay_arrays.js", "replay.js"})
    scripts += read_file(viewer / name);
  write_file(file, fmt::format("<!doctype html>\n<html lang='{4}' class='wb-replay-alone'>\n"
                               "<meta charset='utf-8'>\n"
                               "<meta name='viewport' content='width=device-width'>\n"
                               "<title>{0}</title>\n<style>\n{1}</style>\n"
                               "<main><h1>{0}</h1><wb-replay data-trace='{2}'></wb-replay></main>\n"
                               "<script>\n{3}</script>\n</html>\n",
                               as_html_text(in_words(title)), read_file(viewer / "replay.css"),
                               as_html_text(replay.json), scripts,
                               as_html_text(messages::in_words(messages::phrase::language_tag))));
  return messages::in_words(
             {messages::phrase::replay_written, {{"title", title}, {"file", as_typed(file)}}}) +
         '\n';
}

}  // namespace workbook
