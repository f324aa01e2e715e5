// A site's _run/ folder, with which readers run code in their browsers. A site is whole without it, so
// whatever goes wrong here is a warning.
#pragma once

#include <optional>
#include <vector>

#include "driver/folder_contents.hpp"
#include "driver/kit.hpp"
#include "weave/exercise_page.hpp"

namespace workbook {

/// Nothing, after a warning, if the kit cannot be had.
std::optional<Kit> kit_or_warning();

/// Makes `html`/_run hold the kit, the page's scripts, the exercises' checkers and `run_files`, whose
/// paths are from the top of the site.
void write_browser_part(const fs::path& html, const Kit& kit,
                        const std::vector<ShownExercise>& exercises, FolderContents run_files);

}  // namespace workbook
