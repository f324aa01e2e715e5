#include "simulator/compiler/ir/error.hpp"

#include <utility>

namespace wbsim {
namespace {

std::string in_lines(const std::vector<Problem>& problems) {
  std::string text;
  for (const auto& [place, message] : problems) {
    const Message where = place.file.empty() ? phrase::compiler_name : as_message(place);
    if (!text.empty()) text += '\n';
    text += messages::in_words({phrase::compiler_error, {{"place", where}, {"text", message}}});
  }
  return text;
}

}  // namespace

CompileError::CompileError(std::vector<Problem> problems)
    : std::runtime_error(in_lines(problems)), problems_(std::move(problems)) {}

CompileError::CompileError(const Message& message, const SourceLine& place)
    : CompileError(std::vector{Problem{place, message}}) {}

}  // namespace wbsim
