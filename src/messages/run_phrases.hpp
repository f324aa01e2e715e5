// What `run` says, beyond the simulator's findings.
#pragma once

#include "messages/phrase.hpp"

namespace messages::phrase {
#define PHRASE WORKBOOK_DECLARE_PHRASE
#include "messages/english/run.def"
#undef PHRASE
}  // namespace messages::phrase
