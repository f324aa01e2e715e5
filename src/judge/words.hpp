// The judge makes no sentence itself. All that it says is a phrase of messages/english/verdict.def.
#pragma once

#include <vector>

#include "messages/finding.hpp"
#include "messages/verdict_phrases.hpp"

namespace workbook {

using messages::in_english;
using messages::in_words;
using messages::Message;
namespace phrase = messages::phrase;

/// Each is shown on a line of its own.
using Sentences = std::vector<Message>;

}  // namespace workbook
