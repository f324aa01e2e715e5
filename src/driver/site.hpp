#pragma once

#include "driver/formats.hpp"
#include "driver/shown_exercises.hpp"
#include "literate/lesson.hpp"
#include "record/evidence.hpp"
#include "support/error.hpp"

namespace workbook {

struct SiteOptions {
  ShowExercises exercises{};
  bool browser = false;  ///< Whether readers should be able to run code in the pages.
  bool translations = true;
  Formats formats{};
};

/// Writes build/html/ in the course's folder, with a folder for each translation. Reports mistakes in the prose on stderr.
Exit write_site(const Course& course, const std::vector<Lesson>& lessons, const LocalRecords* local,
                const SiteOptions& options = {});

}  // namespace workbook
