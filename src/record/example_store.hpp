// An exercise's example is kept as <machine>/<chapter>/exercises/<exercise>.json. That is no
// folder with a record.json, so a release that knows only lessons' records passes it over.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exercise/example.hpp"
#include "support/files.hpp"

namespace workbook {

fs::path example_file(const fs::path& store, const std::string& machine, const ExerciseName& name);

/// The exercises, gone or not, of which a machine has an example.
std::vector<ExerciseName> list_examples(const fs::path& store, const std::string& machine);

/// What the file holds. docs/records.md gives its format.
std::string example_as_text(const Example& example);

/// Nothing if there is no file. Throws, naming it, if it is damaged or too new.
std::optional<Example> load_example(const fs::path& file);

/// These two throw rather than lose what a newer release wrote.
void save_example(const fs::path& file, const Example& example);
void remove_example(const fs::path& file);

}  // namespace workbook
