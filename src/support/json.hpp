// nlohmann/json costs seconds in each file that includes it, so headers use <nlohmann/json_fwd.hpp>
// or no JSON at all.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "support/error.hpp"
#include "support/files.hpp"

namespace workbook {

using Json = nlohmann::ordered_json;

/// Indented text, with each array or object of plain values on one line, so that a record's diff
/// has a line for each row or point.
std::string to_text(const Json& json);

/// Several times as quick, for text that only a program reads.
std::string to_line(const Json& json);

/// Throws, naming the file and line, if it is not JSON.
Json read_json(const fs::path& path);

/// Reads a file and converts it, blaming the file for whatever `convert` finds missing.
template <class Convert>
auto read_json_as(const fs::path& path, Convert convert) {
  const Json json = read_json(path);
  try {
    return convert(json);
  } catch (const Json::exception& error) {
    throw Error({path.string()}, std::string("the file is damaged: ") + error.what());
  }
}

}  // namespace workbook
