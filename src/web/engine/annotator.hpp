// A fault is shown twice: in the result, as the terminal words it, and as a mark at its line in the
// editor. Only the file that the reader edits has marks; a fault elsewhere is shown without one.
#pragma once

#include <string>

#include "judge/judge.hpp"
#include "web/engine/response.hpp"

namespace workbook::web {

enum class Severity { error, warning, note };

class Annotator {
 public:
  /// `file` is the reader's, as messages spell it. The editor's old marks will be cleared.
  Annotator(Response& response, std::string file);

  /// Messages in the form that compilers share, `file:line: error: text`. What stands between them
  /// belongs to the one before.
  void add_log(const std::string& log);

  void add_finding(const messages::Finding& finding, Severity severity = Severity::error);
  void add_fault(const Fault& fault);

  /// Takes what `read_warnings` gives.
  void add_warnings(const Sentences& warnings, std::size_t most);

 private:
  /// Returns the line, or 0 if the place is not in the reader's file.
  int mark(const messages::SourceLine& place, Severity severity, const std::string& text);

  void show(Severity severity, const std::string& text, int line);

  Response& response_;
  std::string file_;
};

}  // namespace workbook::web
