// Files are polled, since change notices do not arrive from network drives or from Windows under
// WSL. Keys are read a line at a time, so no interruption can leave the terminal in a strange mode.
#pragma once

#include "study/tutor.hpp"

namespace workbook {

/// Checks each answer as it is saved, and moves on after a pass. Begins at `first`, and returns
/// when every exercise has passed or the student quits.
void watch_exercises(Tutor& tutor, const Exercise& first, const Runner& runner,
                     const CheckOptions& options);

}  // namespace workbook
