// An array as an answer left it, held against what was expected.
#pragma once

#include <optional>
#include <vector>

#include "judge/cases.hpp"

namespace workbook {

constexpr std::size_t divide_up(std::size_t a, std::size_t b) {
  return (a + b - 1) / b;
}

struct Difference {
  /// From best to worst. A patch of a map shows its worst.
  enum class State : char { right, untouched, wrong };

  Operand operand;
  Elements actual;
  std::vector<State> states;
};

/// Nothing if every element is right.
std::optional<Difference> compare_elements(const Operand& operand, const Elements& actual);

/// The first wrong element with its expected and actual value, and how many there are.
Sentences explain_difference(const Difference& difference);

/// Where the wrong elements lie, in so few patches that a terminal can show a mark for each.
struct DifferenceMap {
  Message heading;  ///< Names the array, and says how large a patch is.
  std::size_t columns = 1;
  std::vector<Difference::State> patches;
  std::size_t across = 1;  ///< The size of a patch, in pixels or elements.
  std::size_t down = 1;
};

DifferenceMap map_difference(const Difference& difference);

}  // namespace workbook
