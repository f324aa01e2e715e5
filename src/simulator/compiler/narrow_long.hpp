// `long` has 64 bits wherever nvcc runs on Linux, and 32 in a web page. No check can tell whether a
// program counts on the rest, so its first use draws a warning.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "messages/finding.hpp"

namespace wbsim {

/// Where a source first names `long` or `unsigned long`, or has a literal such as `1L`. It follows
/// #line, as clang's own messages do.
std::optional<messages::SourceLine> first_plain_long(const std::string& file,
                                                     std::string_view source);

}  // namespace wbsim
