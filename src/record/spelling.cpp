#include "record/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "messages/site_phrases.hpp"

namespace workbook {

std::string spell(double number, std::optional<int> decimals) {
  const double size = std::fabs(number);
  if (!decimals && size != 0 && (size < 1e-4 || size >= 1e15)) return fmt::format("{:.3g}", number);
  const bool whole = size == std::floor(size);
  const int digits = whole ? 0 : std::max(0, 2 - static_cast<int>(std::floor(std::log10(size))));
  std::string text = fmt::format("{:.{}f}", size, decimals.value_or(digits));
  // Four digits go without a comma, so that 1024 threads look like the 1024 in the code.
  const std::size_t units = std::min(text.find('.'), text.size());
  for (std::size_t at = units; units > 4 && at > 3; at -= 3) text.insert(at - 3, ",");
  return (number < 0 ? "-" : "") + text;
}

std::string spell(const Datum& datum, std::optional<int> decimals) {
  if (const auto* number = std::get_if<Number>(&datum)) return spell(number->value, decimals);
  if (const auto* text = std::get_if<std::string>(&datum)) return *text;
  return messages::in_words(messages::phrase::datum_not_measured);
}

std::string spell(const Value& value, std::optional<int> decimals) {
  const std::string text = spell(value.datum, decimals);
  if (value.unit.empty() || std::holds_alternative<NotMeasured>(value.datum)) return text;
  return text + (value.unit == "%" ? "" : " ") + value.unit;
}

std::string spell_spread(const Datum& datum) {
  const auto* number = std::get_if<Number>(&datum);
  if (number == nullptr || number->samples == 1) return "";
  return messages::in_words(
      {messages::phrase::site_range, {{"low", spell(number->low)}, {"high", spell(number->high)}}});
}

}  // namespace workbook
