#include "judge/difference.hpp"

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

Message name_element(const Operand& operand, std::size_t i) {
  const messages::Argument array{"array", operand.name};
  const messages::Argument index{"index", i};
  if (operand.width == 0) return {phrase::array_element, {array, index}};
  const std::size_t pixel = i / operand.channels;
  const messages::Argument row{"row", pixel / operand.width};
  const messages::Argument column{"column", pixel % operand.width};
  if (operand.channels == 1) return {phrase::picture_element, {array, index, row, column}};
  return {phrase::channel_element, {array, index, row, column, {"channel", i % operand.channels}}};
}

/// What came in place of element `i`, and what may have caused that.
Sentences explain_element(const Difference& difference, std::size_t i) {
  const auto& [operand, actual, states] = difference;
  const messages::Argument facts[] = {{"element", name_element(operand, i)},
                                      {"expected", operand.after.spell(i)},
                                      {"actual", actual.spell(i)}};
  if (operand.role == Operand::Role::input) return {Message{phrase::input_changed, facts}};
  const bool is_output = operand.role == Operand::Role::output;
  // One wrong byte in 256 equals the poison by chance, so a byte proves nothing.
  const bool shows_poison = is_output && actual.element_size() > 1;
  if (states[i] == State::untouched) {
    if (shows_poison) return {Message{phrase::element_never_written, {facts[0], facts[1]}}};
    return {
        Message{is_output ? phrase::element_perhaps_unwritten : phrase::element_unchanged, facts}};
  }
  Sentences sentences{Message{phrase::element_differs, facts}};
  constexpr int near = 1 << 20;
  const long double value = actual.at(i);
  if (std::isnan(value)) {
    sentences.emplace_back(is_output ? phrase::nan_from_arithmetic_or_poison
                                     : phrase::nan_from_arithmetic);
  } else if (shows_poison && std::abs(value - operand.before.at(i)) < near) {
    sentences.push_back({phrase::poison_was_read, {{"start", operand.before.spell(i)}}});
  }
  return sentences;
}

}  // namespace

std::optional<Difference> compare_elements(const Operand& operand, const Elements& actual) {
  if (actual.bytes == operand.after.bytes) return std::nullopt;
  std::vector<State> states(actual.size());
  for (std::size_t i = 0; i < states.size(); ++i) states[i] = state_of(operand, actual, i);
  if (*std::max_element(states.begin(), states.end()) == State::right) return std::nullopt;
  return Difference{operand, actual, states};
}

Sentences explain_difference(const Difference& difference) {
  const std::vector<State>& states = difference.states;
  const auto is_bad = [](State state) { return state != State::right; };
  const std::size_t i = std::find_if(states.begin(), states.end(), is_bad) - states.begin();
  Sentences sentences = explain_element(difference, i);
  const auto wrong = std::count_if(states.begin(), states.end(), is_bad);
  sentences.push_back({phrase::wrong_elements, {{"wrong", wrong}, {"all", states.size()}}});
  return sentences;
}

DifferenceMap map_difference(const Difference& difference) {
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
  const messages::Argument array{"array", operand.name};
  Message heading{phrase::map_of_elements, {array}};
  if (down > 1 || (across > 1 && height > 1)) {
    heading = {phrase::map_of_patches, {array, {"across", across}, {"down", down}}};
  } else if (across > 1) {
    heading = {phrase::map_of_runs, {array, {"across", across}}};
  }
  return {heading, columns, patches, across, down};
}

}  // namespace workbook
