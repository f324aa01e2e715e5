// The engine's Computer in a page. It does nothing itself: it hands out the answers that client.js has
// collected for this request, in order, and throws the first need that has none yet.
#pragma once

#include <utility>

#include "web/engine/computer.hpp"
#include "web/glue/values.hpp"

namespace workbook::web {

/// No std::exception, so that the engine's handlers let it pass.
struct Unanswered {
  val need;  ///< As in ../workers/messages.js.
};

class PageComputer : public Computer {
 public:
  explicit PageComputer(val answers) : answers_(std::move(answers)) {}

  std::string fetch(const std::string& path) override;
  Build compile(const std::vector<std::string>& arguments, const Files& files) override;
  JobResult run(const Job& job) override;
  std::string lesson_library() const override;

 private:
  /// `describe` fills in the need. It is called only if there is no answer, as it copies much.
  template <class Describe>
  val answer_to(const char* action, Describe describe);

  val answers_;
  int calls_ = 0;
};

}  // namespace workbook::web
