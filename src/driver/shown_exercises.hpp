// The pages of exercises are woven from values, as lessons' are. This gathers them.
#pragma once

#include <vector>

#include "weave/exercise_page.hpp"

namespace workbook {

struct ShowExercises {
  bool solutions = true;
  bool run_examples = true;  ///< Otherwise nothing is run, and examples come from figures/ alone.
};

/// What the site may show of the course's exercises. A solution that is left out here can reach no
/// page, download or search index, and neither can its threads.
std::vector<ShownExercise> exercises_to_show(const Course& course, const ShowExercises& show);

}  // namespace workbook
