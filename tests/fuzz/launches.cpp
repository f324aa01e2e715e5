#include <cstdlib>

#include "simulator/compiler/launch_syntax.hpp"

namespace {

/// Brackets may change places with comments and line ends, but nothing else moves.
std::string without(std::string text, std::string_view dropped) {
  std::erase_if(text, [&](char c) { return dropped.find(c) != std::string_view::npos; });
  return text;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string before(data, size);
  const std::string after = wbsim::normalise_launches(before);
  if (without(before, "<> ") != without(after, "<> ")) std::abort();
  if (without(before, " ").size() != without(after, " ").size()) std::abort();
  if (wbsim::normalise_launches(after) != after) std::abort();
  wbsim::included_names(before);
  return 0;
}
