// Nothing lists a course's exercises: adding a file to a chapter's exercises/ folder adds one.
#pragma once

#include <string>
#include <vector>

#include "literate/course.hpp"

namespace workbook {

/// chapters/03-data-parallelism/exercises/3a-add.cu has the id 3a and the stem 3a-add.
struct ExerciseName {
  std::string id;
  std::string chapter;
  std::string stem;

  std::string path() const { return "chapters/" + chapter + "/exercises/" + stem + ".cu"; }
};

/// Whether `id` is a number and then lower-case letters.
bool is_exercise_id(const std::string& id);

/// What a file's name has in the place of an id: "3a" for my-work/3a-add.cu, or for 3A.cu.
std::string id_in_name(const fs::path& file);

/// In the order of the course. Throws for a file without an id, or with one that is taken.
std::vector<ExerciseName> list_exercises(const Course& course);

/// Null if there is none.
const ExerciseName* exercise_with_id(const std::vector<ExerciseName>& names, const std::string& id);

/// Throws unless `wanted` is an exercise's id, or a name or path with that id.
ExerciseName find_exercise(const std::vector<ExerciseName>& names, const std::string& wanted);

/// The exercises with these ids, or all if none is given. "3" selects all of chapter 3.
std::vector<ExerciseName> select_exercises(const Course& course,
                                           const std::vector<std::string>& ids);

/// Where what is made from a course's exercises is kept.
fs::path exercise_build_folder(const Course& course);

}  // namespace workbook
