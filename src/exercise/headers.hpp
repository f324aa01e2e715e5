// An exercise is meant to stand alone, but its code can reach a header by an absolute path or a
// compiler flag. Whatever is kept of a run must then depend on that header too.
#pragma once

#include <string>
#include <vector>

#include "exercise/exercise.hpp"
#include "literate/lesson.hpp"

namespace workbook {

/// The headers that `code` names, and those that they name, whatever conditions surround them.
/// Only absolute paths, in an `#include` or among `flags`, lead anywhere: an exercise is compiled in
/// an empty folder.
std::vector<Source> headers_of(const Excerpt& code, const std::vector<std::string>& flags,
                               const ReadFile& read);

}  // namespace workbook
