#pragma once

#include <stdexcept>
#include <string>

namespace workbook {

/// The exit codes are public interface. A higher one wins when several things went wrong.
enum class Exit { ok = 0, failed = 1, bad_input = 2 };

/// Where a message points. Line 0 is the whole file.
struct Place {
  std::string file;
  int line = 0;

  bool operator==(const Place&) const = default;
};

/// `file:line`
inline std::string name_of(const Place& place) {
  return place.file + (place.line > 0 ? ":" + std::to_string(place.line) : "");
}

/// `file:line: error: text`
inline std::string error_at(const Place& place, const std::string& text) {
  return name_of(place) + ": error: " + text;
}

/// Something that the user can mend. `what()` is the complete message.
class Error : public std::runtime_error {
 public:
  Error(const Place& place, const std::string& text) : std::runtime_error(error_at(place, text)) {}
  explicit Error(const std::string& text) : Error({"workbook"}, text) {}
};

}  // namespace workbook
