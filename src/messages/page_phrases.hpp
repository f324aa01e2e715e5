// What the page's engine says, beyond the judge's verdict.
#pragma once

#include "messages/phrase.hpp"

namespace messages::phrase {
#define PHRASE WORKBOOK_DECLARE_PHRASE
#include "messages/english/page.def"
#undef PHRASE
}  // namespace messages::phrase
