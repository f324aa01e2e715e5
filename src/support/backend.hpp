// Lessons' marks, records, CMake and the command line all spell the back ends alike, and stored
// fingerprints hash that spelling. It is turned into a type where it is read, and nowhere else.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace workbook {

enum class Backend { gpu, sim };

/// "gpu" or "sim".
std::string name_of(Backend backend);

/// Nothing for any other name.
std::optional<Backend> parse_backend(std::string_view name);

/// What a user asked for. Empty is `auto`: the command chooses.
using WantedBackend = std::optional<Backend>;

/// Reads auto, gpu or sim. Throws for anything else.
WantedBackend wanted_backend(std::string_view name);

}  // namespace workbook
