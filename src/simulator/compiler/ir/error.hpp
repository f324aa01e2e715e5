// The compiler's objections stay data, a place and a message, until someone prints them.
#pragma once

#include <stdexcept>
#include <vector>

#include "messages/compiler_phrases.hpp"
#include "messages/finding.hpp"

namespace wbsim {

using messages::Message;
using messages::SourceLine;
namespace phrase = messages::phrase;

struct Problem {
  SourceLine place;  ///< Without a file if no line is to blame.
  Message message;

  bool operator==(const Problem&) const = default;
};

/// The program cannot be compiled. `what()` has one complete line for each problem.
class CompileError : public std::runtime_error {
 public:
  explicit CompileError(std::vector<Problem> problems);
  explicit CompileError(const Message& message, const SourceLine& place = {});

  const std::vector<Problem>& problems() const { return problems_; }

 private:
  std::vector<Problem> problems_;
};

}  // namespace wbsim
