// No two runs give the same times. These rules say when a spread or a difference is more than that.
#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"

namespace workbook {

/// A timing is noisy if its quartiles lie further apart than this share of its median.
inline constexpr double noisy_spread = 0.25;

/// Quartiles come from one run and miss what drifts between runs, so timings get this much more.
inline constexpr double drift = 0.03;

/// In rising order.
enum class Likeness { same, noise, changed };

/// Timings differ by noise when their quartiles, widened by the drift, overlap. Other numbers do
/// only when they are spelt alike.
Likeness likeness(const Datum& a, const Datum& b);

/// A datum, and how to find it in its output.
struct Entry {
  Datum datum;
  std::string where{};
};

/// The data of a table, chart or heat map in reading order, labels included.
std::vector<Entry> entries_of(const Output& output);

/// The values and outputs that hold a noisy timing.
std::vector<std::string> noisy_names(const Record& record);

}  // namespace workbook
