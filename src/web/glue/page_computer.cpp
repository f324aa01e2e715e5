#include "web/glue/page_computer.hpp"

#include "messages/catalogue_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "web/glue/folders.hpp"

namespace workbook::web {
namespace {

constexpr int compile_seconds = 60;
constexpr std::size_t compiler_output_limit = mebibyte;

struct Limits {
  Ending::Kind out_of_time;
  int seconds;
  std::size_t output;
};

/// A crash is named as Linux would name it, so that a verdict reads as it does in the terminal.
std::string name_of_crash(const std::string& cause, const std::string& detail) {
  if (cause == "abort") return "Aborted";
  if (cause == "bad_address" || cause == "stack_overflow") return "Segmentation fault";
  if (cause == "arithmetic") return "Floating point exception";
  if (cause == "memory_limit") return "Out of memory";
  return detail.empty() ? cause : detail;
}

Ending ending_of(const val& ending, const Limits& limits) {
  using enum Ending::Kind;
  const std::string cause = string_of(ending["cause"]);
  if (cause == "exit") return {.code = ending["code"].as<int>()};
  if (cause == "time_limit") return {.kind = limits.out_of_time, .limit = limits.seconds};
  if (cause == "output_limit") {
    return {.kind = flooded, .limit = static_cast<int>(limits.output / mebibyte)};
  }
  if (cause == "file_limit")
    return {.kind = overfilled_a_file, .cause = "File size limit exceeded"};
  return {.kind = crashed, .cause = name_of_crash(cause, string_of(ending["detail"]))};
}

val with_phrases(Files files) {
  const messages::Catalogue& catalogue = messages::catalogue_in_use();
  if (!catalogue.empty()) files[folder::phrases] = messages::pack_catalogue(catalogue);
  return js_record(files, js_bytes);
}

void set_limits(val& need, const Limits& limits) {
  need.set("seconds", limits.seconds);
  need.set("outputLimit", limits.output);
}

}  // namespace

template <class Describe>
val PageComputer::answer_to(const char* action, Describe describe) {
  val answer = answers_[calls_++];
  if (answer.isUndefined()) {
    val need = val::object();
    need.set("do", action);
    describe(need);
    throw Unanswered{need};
  }
  if (!answer["failure"].isUndefined()) throw Error(string_of(answer["failure"]));
  return answer;
}

std::string PageComputer::fetch(const std::string& path) {
  return string_of(answer_to("fetch", [&](val& need) { need.set("path", path); })["bytes"]);
}

Build PageComputer::compile(const std::vector<std::string>& arguments, const Files& files) {
  const Limits limits{Ending::Kind::timed_out, compile_seconds, compiler_output_limit};
  const val answer = answer_to("compile", [&](val& need) {
    need.set("arguments", js_list(arguments));
    need.set("files", with_phrases(files));
    set_limits(need, limits);
  });
  return {ending_of(answer["ending"], limits), string_of(answer["log"]),
          string_of(answer["program"])};
}

JobResult PageComputer::run(const Job& job) {
  const Limits limits{Ending::Kind::used_its_time, job.seconds, job.output_limit};
  const val answer = answer_to("run", [&](val& need) {
    need.set("program", js_bytes(job.program));
    need.set("arguments", js_list(job.arguments));
    val environment = js_record(job.environment, js_text);
    environment.set(messages::catalogue_variable, js_text(folder::phrases));
    need.set("environment", environment);
    need.set("files", with_phrases(job.files));
    set_limits(need, limits);
  });
  return {ending_of(answer["ending"], limits), string_of(answer["out"]), string_of(answer["err"]),
          string_of(answer["printed"]), files_of(answer["files"])};
}

std::string PageComputer::lesson_library() const {
  return folder::lesson_library;
}

}  // namespace workbook::web
