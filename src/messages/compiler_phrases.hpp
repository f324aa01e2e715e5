// What the simulator's compiler says of a source file.
#pragma once

#include "messages/phrase.hpp"

namespace messages::phrase {
#define PHRASE WORKBOOK_DECLARE_PHRASE
#include "messages/english/compiler.def"
#undef PHRASE
}  // namespace messages::phrase
