// The launcher installs only what a command needs, but does not read the command line. It asks
// `workbook --needs WORD...`. The answer may not depend on anything that is yet to be installed.
#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace workbook {

/// Parts of src/setup/needs.txt, other than `tool`.
using Needs = std::vector<std::string>;

Needs needs_of(const Invocation& invocation, const BuildOptions& options);
Needs needs_of(const Invocation& invocation, const ServeOptions& options);
Needs needs_of(const Invocation& invocation, const RunOptions& options);
Needs needs_of(const Invocation& invocation, const RegenerateOptions& options);
Needs needs_of(const Invocation& invocation, const TestOptions& options);
Needs needs_of(const Invocation& invocation, const GradeOptions& options);
Needs needs_of(const Invocation& invocation, const ExerciseCheckOptions& options);
Needs needs_of(const Invocation& invocation, const ExerciseVerifyOptions& options);

/// The other commands only read and write files.
template <class Options>
Needs needs_of(const Invocation& /*invocation*/, const Options& /*options*/) {
  return {};
}

}  // namespace workbook
