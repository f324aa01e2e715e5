#pragma once

#include <string>
#include <vector>

#include "exercise/catalogue.hpp"
#include "support/error.hpp"

namespace workbook {

/// Runs these exercises' examples on the simulator, into the folder `machine` of figures/. Unless
/// `again` is set, one that is current there is left alone. One that fails keeps its old file.
Exit record_examples(const Course& course, const std::vector<ExerciseName>& names,
                     const std::string& machine, bool again);

}  // namespace workbook
