// What my-work/ is to the terminal: the course's exercises, with the reader's answers and progress.
// It is made anew for each request from what the page sent, and changes only through the response.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "record/published_wording.hpp"
#include "study/progress.hpp"
#include "web/engine/computer.hpp"
#include "web/engine/response.hpp"

namespace workbook::web {

FetchFile fetch_from(Computer& computer);

/// Of the page that made the request; empty for English.
std::string language_of(const Json& request);

/// The answer's file, as messages name it.
std::string file_of(const Exercise& exercise);

class Desk {
 public:
  Desk(const Json& request, Computer& computer);

  const PublishedCourse& course() const { return course_; }

  /// Null if the course has none of this id.
  const PublishedExercise* find(const std::string& id) const;

  /// Refuses the request if the course has none of this id.
  Exercise exercise(const std::string& id) const;
  std::vector<Exercise> exercises() const;

  /// As it is stored; nothing until the reader has begun.
  std::optional<std::string> code(const Exercise& exercise) const;

  /// The code, or else the starter, normalised. Throws if a file could not hold it.
  std::string answer(const Exercise& exercise) const;

  Progress progress(const Exercise& exercise) const;
  Standing standing(const Exercise& exercise) const;

  void save(const Exercise& exercise, const Progress& progress, Response& response);

  /// Returns whether the code that it replaces was worth a backup.
  bool replace(const Exercise& exercise, const std::string& code, Response& response);

  /// Adds each exercise's standing, and the next to do from `current` on. Returns how many passed.
  std::size_t describe(const std::string& current, Response& response) const;

  /// The ids of stored answers that the course has no exercise for.
  std::vector<std::string> strays() const;

 private:
  std::optional<std::string> stored(const Exercise& exercise, const char* member) const;
  Exercise read(const PublishedExercise& published) const;

  PublishedCourse course_;
  PublishedWording wording_;
  Json work_;
};

}  // namespace workbook::web
