// What the woven pages say around the author's prose.
#pragma once

#include "messages/phrase.hpp"

namespace messages::phrase {
#define PHRASE WORKBOOK_DECLARE_PHRASE
#include "messages/english/script.def"
#include "messages/english/site.def"
#undef PHRASE
}  // namespace messages::phrase
