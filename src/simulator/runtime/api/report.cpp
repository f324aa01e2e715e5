#include "runtime/api/report.hpp"

#include "runtime/platform/process.hpp"

namespace wbsim {
namespace {

/// Returns whether the variable names a file.
bool append_line(const char* variable, const std::string& line) {
  const std::string path = platform::setting(variable);
  if (!path.empty()) platform::append_to_file(path, line + '\n');
  return !path.empty();
}

}  // namespace

void write_finding(const Finding& finding) {
  if (platform::setting("WORKBOOK_SIM_QUIET") != "1") {
    platform::print_error(in_words(finding) + '\n');
  }
  append_line("WORKBOOK_SIM_FINDINGS", to_json(finding));
}

void write_warning(const Warning& warning) {
  if (append_line("WORKBOOK_SIM_WARNINGS", to_json(warning))) return;
  platform::print_error(in_words(as_message(warning)) + '\n');
}

void write_profile(const Profile& profile) {
  if (append_line("WORKBOOK_SIM_COUNTERS", as_data(profile))) return;
  platform::print_error(as_table(profile));
}

bool findings_decide_exit_code() {
  return platform::setting("WORKBOOK_SIM_FINDINGS").empty();
}

void write_note(const Message& message) {
  platform::print_error(in_words(Message{phrase::simulator_note, {{"text", message}}}) + '\n');
}

void stop_program(const Message& reason) {
  platform::flush_output();
  platform::print_error(in_words(Message{phrase::simulator_error, {{"text", reason}}}) + '\n');
  platform::exit_now(1);
}

void write_clock_notice() {
  append_line("WORKBOOK_SIM_CLOCK", "read");
}

}  // namespace wbsim
