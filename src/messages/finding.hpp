// A fault that a tool found in a program. The simulator makes these, and whoever reads its report
// gets the same values back, so both word them with the same function.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "messages/message.hpp"

namespace messages {

enum class FindingKind {
  race,
  uninitialized_read,
  out_of_bounds,
  invalid_pointer,
  misaligned,
  barrier_divergence,
  unawaited_copy,
  hang,
  unchecked_error,
  printf_format,
  integer_overflow,
  compile_error,
  compile_warning,
};

/// As in JSON and in `// expect:` marks, such as "out-of-bounds". No language changes these.
std::string_view name_of(FindingKind kind);
std::optional<FindingKind> finding_kind_named(std::string_view name);

struct SourceLine {
  std::string file;
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

/// `phrase::place`, which reads "a.cu:7".
Message as_message(const SourceLine& place);

struct Finding {
  FindingKind kind;
  SourceLine place;
  Message explanation;
  Message advice;
  SourceLine other = {};  ///< The second line of a race or of a divergent barrier.
  Message note = {};      ///< What happened there.
};

/// `file:line: error: KIND: explanation`, the advice, and the note if any; with no final newline.
std::string in_words(const Finding& finding);
std::string in_english(const Finding& finding);

/// One line: `kind`, `file`, `line`, perhaps `other_file` and `other_line`, the English as `text`,
/// and then `explanation`, `advice` and perhaps `note` as messages.
std::string to_json(const Finding& finding);

}  // namespace messages
