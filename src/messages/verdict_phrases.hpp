// What the judge says of an answer.
#pragma once

#include "messages/phrase.hpp"

namespace messages::phrase {
#define PHRASE WORKBOOK_DECLARE_PHRASE
#include "messages/english/verdict.def"
#undef PHRASE
}  // namespace messages::phrase
