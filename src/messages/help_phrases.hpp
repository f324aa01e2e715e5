// What `--help` says of a student's commands.
#pragma once

#include "messages/phrase.hpp"

namespace messages::phrase {
#define PHRASE WORKBOOK_DECLARE_PHRASE
#include "messages/english/help.def"
#undef PHRASE
}  // namespace messages::phrase
