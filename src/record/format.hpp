// Records to JSON and back. A lesson's events spell values and outputs the same way.
#pragma once

#include "record/record.hpp"
#include "support/json.hpp"

namespace workbook {

inline constexpr int record_format = 1;

Json json_of(const Machine& machine);
Json json_of(const Output& output);
Json json_of(const Record& record);

/// These throw `Json::exception` for a missing or mistyped field.
Backend read_backend(const Json& json);
Machine read_machine(const Json& json);
Value read_value(const Json& json);
Output read_output(const Json& json);
Record read_record(const Json& json);

}  // namespace workbook
