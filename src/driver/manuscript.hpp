// All the reading that a site needs, so that weaving does none.
#pragma once

#include <vector>

#include "weave/manuscript.hpp"

namespace workbook {

/// Reads the course's Markdown, its figures/, the `local` records if given, and the lesson library.
/// The result refers to `lessons`, and has no exercises yet.
Manuscript load_manuscript(const Course& course, const std::vector<Lesson>& lessons,
                           const LocalRecords* local);

}  // namespace workbook
