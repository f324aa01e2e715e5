// What a student's commands say, beyond the judge's verdict.
#pragma once

#include "messages/phrase.hpp"

namespace messages::phrase {
#define PHRASE WORKBOOK_DECLARE_PHRASE
#include "messages/english/study.def"
#undef PHRASE
}  // namespace messages::phrase
