#include "exercise/difference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace workbook {
namespace {

using State = Difference::State;

State state_of(const Operand& operand, const Elements& actual, std::size_t i) {
  const bool is_untouched = actual.has_same_bits(operand.before, i);
  if (is_untouched && operand.role == Operand::Role::output) return State::untouched;
  if (operand.accepts(actual, i)) return State::right;
  return is_untouched ? State::untouched : State::wrong;
}

std::string name_element(const Operand& operand, std::size_t index) {
  std::string name = fmt::format("{}[{}]", operand.name, index);
  if (operand.width == 0) return name;
  const std::size_t pixel = index / operand.channels;
  name += fmt::format(" (row {}, column {}", pixel / operand.width, pixel % operand.width);
  if (operand.channels > 1) name += fmt::format(", channel {}", index % operand.channels);
  return name + ")";
}

/// Completes "sum[3] should be 5, but ...".
std::string what_came_instead(const Difference& difference, std::size_t i) {
  const auto& [operand, actual, states] = difference;
  const bool is_output = operand.role == Operand::Role::output;
  // One wrong byte in 256 equals the poison by chance, so a byte proves nothing.
  const bool shows_poison = is_output && actual.element_size() > 1;
  if (states[i] == State::untouched) {
    if (shows_poison) return "was never written.";
    return is_output ? "is " + actual.spell(i) + ", which it held at the start. Was it written?"
                     : "is still " + actual.spell(i) + ".";
  }
  std::string text = "is " + actual.spell(i) + ".";
  const long double value = actual.at(i);
  if (operand.role == Operand::Role::input) {
    text += " It is an input, and must stay as it is.";
  } else if (std::isnan(value)) {
    text += "\nNaN comes from arithmetic such as 0/0, inf/inf or inf - inf";
    text += is_output ? ", or from reading an output before writing it." : ".";
  } else if (constexpr int near = 1 << 20;
             shows_poison && std::abs(value - operand.before.at(i)) < near) {
    text +=
        "\nIt starts as " + operand.before.spell(i) + ", not 0: was it read before it was written?";
  }
  return text;
}

}  // namespace

std::optional<Difference> compare_elements(const Operand& operand, const Elements& actual) {
  if (actual.bytes == operand.after.bytes) return std::nullopt;
  std::vector<State> states(actual.size());
  for (std::size_t i = 0; i < states.size(); ++i) states[i] = state_of(operand, actual, i);
  if (*std::max_element(states.begin(), states.end()) == State::right) return std::nullopt;
  return Difference{operand, actual, states};
}

std::string describe_difference(const Difference& difference) {
  const auto& [operand, actual, states] = difference;
  const auto is_bad = [](State state) { return state != State::right; };
  const std::size_t i = std::find_if(states.begin(), states.end(), is_bad) - states.begin();
  return fmt::format("{} should be {}, but {}\nWrong elements: {} of {}.", name_element(operand, i),
                     operand.after.spell(i), what_came_instead(difference, i),
                     std::count_if(states.begin(), states.end(), is_bad), states.size());
}

std::string difference_map(const Difference& difference) {
  constexpr std::size_t most_columns = 64;
  constexpr std::size_t most_rows = 16;
  const auto& [operand, actual, states] = difference;
  const std::size_t pixels = divide_up(states.size(), operand.channels);
  const std::size_t width = operand.width > 0 ? operand.width : pixels;
  const std::size_t height = divide_up(pixels, width);
  const std::size_t across = divide_up(width, most_columns);
  const std::size_t down = divide_up(height, most_rows);
  const std::size_t columns = divide_up(width, across);
  std::vector<State> patches(columns * divide_up(height, down));
  for (std::size_t i = 0; i < states.size(); ++i) {
    const std::size_t pixel = i / operand.channels;
    State& patch = patches[pixel / width / down * columns + pixel % width / across];
    patch = std::max(patch, states[i]);
  }
  std::string map = "Map of " + operand.name + " (. right, X wrong, ? untouched";
  if (down > 1 || (across > 1 && height > 1)) {
    map += fmt::format("; a mark is {} wide and {} high", across, down);
  } else if (across > 1) {
    map += fmt::format("; a mark is {} elements", across);
  }
  map += "):";
  for (std::size_t i = 0; i < patches.size(); ++i) {
    if (i % columns == 0) map += "\n  ";
    map += ".?X"[static_cast<int>(patches[i])];
  }
  return map;
}

}  // namespace workbook
