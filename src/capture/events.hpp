// The reading half of src/lesson/wb/detail/event.hpp.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/record.hpp"
#include "support/files.hpp"

namespace workbook {

/// Gives a lesson the tag that its events begin with.
constexpr const char* event_tag_variable = "WORKBOOK_EVENT_TAG";

/// Of what a lesson prints, with its events.
constexpr std::size_t lesson_output_limit = 8 * mebibyte;

/// What a lesson printed, without its events.
std::string printed_text(std::string_view out, const std::string& tag);

/// Adds what a lesson printed and reported to `record`, and returns the mistakes in it.
/// Pictures get their file's name; their bytes are for the caller to fetch.
std::vector<std::string> read_events(std::string_view out, const std::string& tag, Record& record);

}  // namespace workbook
