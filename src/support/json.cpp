#include "support/json.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace workbook {
namespace {

void append(const Json& json, const std::string& indent, std::string& text) {
  if (json.is_primitive()) {
    text += to_line(json);
    return;
  }
  const bool flat = std::all_of(json.begin(), json.end(), [](auto& j) { return j.is_primitive(); });
  const std::string inner = indent + "  ";
  text += json.is_array() ? '[' : '{';
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (item != json.begin()) text += flat ? ", " : ",";
    if (!flat) text += '\n' + inner;
    if (json.is_object()) {
      append(item.key(), inner, text);
      text += ": ";
    }
    append(*item, inner, text);
  }
  if (!flat) text += '\n' + indent;
  text += json.is_array() ? ']' : '}';
}

}  // namespace

std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_text(const Json& json) {
  std::string text;
  append(json, "", text);
  return text + '\n';
}

Json read_json(const fs::path& path) {
  const std::string text = normalise_source(read_file(path), path.string());
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    const int line = 1 + static_cast<int>(std::count(before.begin(), before.end(), '\n'));
    throw Error({path.string(), line}, "the file is damaged: it is not valid JSON");
  } catch (const Json::exception& error) {
    throw Error({path.string()}, std::string("the file is damaged: ") + error.what());
  }
}

}  // namespace workbook
