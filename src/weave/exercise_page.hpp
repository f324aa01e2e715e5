#pragma once

#include <string>
#include <vector>

#include "exercise/example.hpp"
#include "weave/prose_weaver.hpp"

namespace workbook {

struct ShownExercise {
  Exercise exercise;
  Example example;  ///< Only what is true of the exercise as it is now.
};

/// The task and starter, with the hints and any solution folded away. Messages about the prose are
/// added to `mistakes`.
Page weave_exercise(const ShownExercise& shown, const Subjects& subjects,
                    std::vector<std::string>& mistakes);

}  // namespace workbook
