#pragma once

#include <cstddef>
#include <string>

namespace workbook {

/// The bytes of an array, with a type code of wb/exercise/protocol.hpp.
struct Elements {
  char type = 'f';
  std::string bytes;

  std::size_t element_size() const;
  std::size_t size() const { return bytes.size() / element_size(); }
  bool is_floating() const { return type == 'f' || type == 'd'; }

  /// A long double holds every value of every type exactly.
  long double at(std::size_t index) const;

  /// With the fewest digits that tell it from its neighbours.
  std::string spell(std::size_t index) const;

  bool has_same_bits(const Elements& other, std::size_t index) const;
};

}  // namespace workbook
