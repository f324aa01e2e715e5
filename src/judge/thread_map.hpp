// Which thread touched which element, for a case that is small enough to draw.
#pragma once

#include <cstddef>
#include <vector>

#include "exercise/example.hpp"
#include "judge/program.hpp"

namespace workbook {

/// For each element of an array, the threads that read it if it is an input, or else that wrote it.
using ThreadMap = std::vector<Touchers>;

/// How many elements a drawing of the array has in a row, or 0 if it is too large to draw.
std::size_t columns_to_draw(const Operand& operand);

ThreadMap map_touches(const Operand& operand, const std::vector<Touch>& touches);

/// Runs the case again to trace one operand. Empty if no thread was seen to touch it.
ThreadMap trace_threads(const AnswerProgram& program, const TestCase& test, std::size_t operand);

struct TracedArray {
  Operand operand;
  ThreadMap map;
};

/// Traces each array of the case that can be drawn, and leaves out those that no thread touched.
std::vector<TracedArray> trace_arrays(const AnswerProgram& program, const TestCase& test,
                                      bool inputs_too);

}  // namespace workbook
