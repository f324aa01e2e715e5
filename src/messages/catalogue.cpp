#include "messages/catalogue.hpp"

#include <algorithm>
#include <utility>

namespace messages {
namespace {

constexpr Entry english[] = {
#define PHRASE(id, text) {#id, text},
#include "messages/english/advice.def"
#include "messages/english/compiler.def"
#include "messages/english/finding.def"
#include "messages/english/help.def"
#include "messages/english/library.def"
#include "messages/english/page.def"
#include "messages/english/run.def"
#include "messages/english/script.def"
#include "messages/english/site.def"
#include "messages/english/study.def"
#include "messages/english/verdict.def"
#undef PHRASE
};

const Catalogue* spoken = nullptr;

}  // namespace

std::span<const Entry> english_phrases() {
  return english;
}

Speaking::Speaking(Catalogue catalogue)
    : catalogue_(std::move(catalogue)), before_(std::exchange(spoken, &catalogue_)) {}

Speaking::~Speaking() {
  spoken = before_;
}

const Catalogue& catalogue_in_use() {
  static const Catalogue none;
  return spoken != nullptr ? *spoken : none;
}

std::string_view text_in_english(std::string_view id) {
  const Entry* entry = std::ranges::find(english, id, &Entry::id);
  return entry != std::end(english) ? entry->text : "";
}

std::string_view text_in_use(std::string_view id) {
  const Catalogue& catalogue = catalogue_in_use();
  const auto found = catalogue.find(id);
  return found != catalogue.end() ? found->second : text_in_english(id);
}

}  // namespace messages
