#include "judge/elements.hpp"

#include <fmt/format.h>

#include <cstring>

#include "support/error.hpp"
#include "wb/exercise/protocol.hpp"

namespace workbook {
namespace {

/// Calls `use` with a zero of the type that has this code.
template <class Use>
auto with_type(char code, Use use) {
  using wb::detail::type_code;
  if (code == type_code<float>) return use(0.0F);
  if (code == type_code<double>) return use(0.0);
  if (code == type_code<int>) return use(0);
  if (code == type_code<unsigned>) return use(0U);
  if (code == type_code<unsigned char>) return use(static_cast<unsigned char>(0));
  if (code == type_code<long long>) return use(0LL);
  if (code == type_code<unsigned long long>) return use(0ULL);
  throw Error("a checker names an unknown type of element");
}

template <class T>
T element_as(T value, const std::string& bytes, std::size_t index) {
  std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
  return value;
}

}  // namespace

std::size_t Elements::element_size() const {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

long double Elements::at(std::size_t index) const {
  return with_type(type, [&](auto zero) -> long double { return element_as(zero, bytes, index); });
}

std::string Elements::spell(std::size_t index) const {
  return with_type(type,
                   [&](auto zero) { return fmt::format("{}", element_as(zero, bytes, index)); });
}

bool Elements::has_same_bits(const Elements& other, std::size_t index) const {
  const std::size_t width = element_size();
  return bytes.compare(index * width, width, other.bytes, index * width, width) == 0;
}

}  // namespace workbook
