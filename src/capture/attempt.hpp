#pragma once

#include <string>
#include <vector>

#include "capture/build_config.hpp"
#include "capture/findings.hpp"
#include "support/process.hpp"

namespace workbook {

/// One lesson on one back end, with the record that is being made of it.
struct Attempt {
  Attempt(const BuildConfig& config, const LessonName& name);

  const BuildConfig& config;
  const Lesson lesson;  ///< As it was compiled.
  Record record;

  /// Adds complete messages to the record's failure.
  void fail(const std::vector<std::string>& messages);

  /// Adds a message that names the lesson, then `cause`.
  void fail_because(const std::string& cause);

  /// Cleans a program's text and takes this computer's folders out of it.
  std::string portable(std::string_view text, const fs::path& working_folder = {}) const;

  /// Keeps a checker's findings as outputs, one for each kind, and fails on any mismatch with the
  /// lesson's marks. A run that was cut short is not blamed for the marks it never reached.
  void add_findings(const std::vector<Finding>& findings, const std::string& tool, bool finished);

  /// Notes for each marked kind of fault that has no report why it has none.
  void excuse_reports(const std::string& reason);

  /// A command for the program within its limits, in a `folder` that is given the data files.
  Command program_in(const fs::path& folder) const;
};

}  // namespace workbook
