// What ../workers/engine.js calls.
#include <emscripten/bind.h>

#include "web/engine/respond.hpp"
#include "web/glue/page_computer.hpp"

namespace workbook::web {
namespace {

/// Either {response}, or the {need} whose answer must be added before the request is made again.
val respond_or_ask(const std::string& request, const val& answers) {
  val result = val::object();
  try {
    PageComputer computer(answers);
    result.set("response", respond(request, computer));
  } catch (const Unanswered& unanswered) {
    result.set("need", unanswered.need);
  }
  return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(engine) {
  emscripten::function("respond", respond_or_ask);
}

}  // namespace workbook::web
