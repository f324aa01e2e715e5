// Device printf cannot hand its arguments to the C library as they are: they come packed, and a
// string among them is a device pointer.
#pragma once

#include <string>
#include <string_view>

namespace wbsim {

struct Printed {
  std::string text;
  int argument_count = 0;  ///< Which is what a GPU's printf returns.
};

using ReadString = std::string (*)(const char* device_pointer);

Printed format_for_device(std::string_view format, const char* packed, ReadString read_string);

}  // namespace wbsim
