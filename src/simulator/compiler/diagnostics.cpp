#include "simulator/compiler/diagnostics.hpp"

#include <algorithm>

#include "simulator/abi.hpp"
#include "simulator/compiler/missing_features.hpp"
#include "support/cccl.hpp"
#include "support/text.hpp"

namespace wbsim {
namespace {

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// What precedes the first `mark`, or all of the text if there is none.
std::string_view before(std::string_view text, std::string_view mark) {
  return text.substr(0, text.find(mark));
}

/// What follows the first `mark`, or nothing if there is none.
std::string_view after(std::string_view text, std::string_view mark) {
  return contains(text, mark) ? text.substr(text.find(mark) + mark.size()) : std::string_view();
}

bool opens_message(std::string_view line) {
  return !line.starts_with(' ') && (contains(line, "error: ") || contains(line, "warning: "));
}

/// The feature whose absence is the real cause of one of clang's errors, if any is.
Message feature_behind(std::string_view error) {
  if (contains(error, "long double' type support")) return phrase::feature_long_double;
  if (contains(error, "no template named 'texture'")) return phrase::feature_texture_references;
  if (error.starts_with("reference to __global__ function") ||
      contains(error, "kernel launch from __device__")) {
    return phrase::feature_device_launch;
  }
  for (const char* symptom : {"file not found", "undeclared", "unknown type", "no member named"}) {
    if (contains(error, symptom)) return missing_feature(before(after(error, "'"), "'"));
  }
  return {};
}

/// What to say in place of one of clang's errors, if anything.
Message cause_of(std::string_view error) {
  if (error.starts_with("'omp.h' file not found")) return phrase::openmp_is_missing;
  if (workbook::is_cccl_header(after(error, "'")) && contains(error, hidden_header_mark))
    return phrase::cccl_is_missing;
  const Message feature = feature_behind(error);
  return feature.empty() ? Message() : Message{phrase::needs_gpu, {{"feature", feature}}};
}

std::string explain(std::string_view line) {
  const Message cause = cause_of(after(line, "error: "));
  if (cause.empty()) return workbook::replace_all(line, "__syncthreads_simulated", "__syncthreads");
  return messages::in_words(
      {phrase::compiler_error,
       {{"place", before(before(line, ": fatal error: "), ": error: ")}, {"text", cause}}});
}

/// The built-in variable that the excerpt uses whole, where a number is needed; or nothing.
std::string_view index_without_axis(std::string_view excerpt) {
  for (const std::string_view name : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
    for (std::string_view rest = excerpt; contains(rest, name);) {
      rest = after(rest, name);
      if (!workbook::trim(rest).starts_with('.')) return name;
    }
  }
  return {};
}

/// For the errors that nearly always have one cause, which clang's words do not name.
Message likely_fix(std::string_view error, std::string_view excerpt) {
  const std::string_view name = before(after(error, "'"), "'");
  for (const std::string& old :
       workbook::split("__shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all", " ")) {
    if (name == old) return {phrase::add_sync_and_mask, {{"name", name}}};
  }
  const std::string_view index = index_without_axis(excerpt);
  if (index.empty() || (!contains(error, "uint3'") && !contains(error, "dim3'"))) return {};
  return {phrase::name_an_axis, {{"name", index}}};
}

/// Its notes on what else the name could have meant would only distract.
void add_likely_fix(std::string& message) {
  const std::vector<std::string> lines = workbook::split_lines(message);
  const auto error = std::ranges::find_if(lines, opens_message);
  if (lines.end() - error < 3) return;
  const Message fix = likely_fix(after(*error, "error: "), error[1]);
  if (fix.empty()) return;
  const Message note{phrase::compiler_note,
                     {{"place", before(*error, ": error: ")}, {"text", fix}}};
  message = workbook::join({lines.begin(), error + 3}, "\n") + '\n' + in_words(note) + '\n';
}

/// A message is an error or warning with the include stack before it and the notes after it.
void collect_messages(std::string_view output, std::vector<std::string>& messages) {
  std::vector<std::string> found{""};
  std::string include_stack, includer;
  for (const std::string& line : workbook::split_lines(output)) {
    if (contains(line, " generated when compiling for ")) continue;
    if (line.starts_with("In file included from ")) {
      include_stack += line + '\n';
      includer = after(line, " from ");
      continue;
    }
    if (contains(line, hidden_header_mark) && opens_message(line) && !include_stack.empty()) {
      found.push_back(explain(includer.append(" error: ").append(after(line, "error: "))) + '\n');
      break;  // The error is fatal, and only its excerpt follows.
    }
    if (opens_message(line)) found.emplace_back();
    found.back() += include_stack + (opens_message(line) ? explain(line) : line) + '\n';
    include_stack.clear();
  }
  for (std::string& message : found) {
    add_likely_fix(message);
    if (std::ranges::find(messages, message) == messages.end())
      messages.push_back(std::move(message));
  }
}

}  // namespace

FrontEndLog read_front_end_log(std::string_view output) {
  constexpr std::string_view opening = "clang -cc1 version ", closing = "End of search list.\n";
  const std::string_view verbose = after(output, opening);
  if (!contains(verbose, closing)) return {{}, std::string(output)};
  return {workbook::split(after(before(verbose, closing), "<...> search starts here:\n"), "\n"),
          std::string(before(output, opening)).append(after(verbose, closing))};
}

std::string merge_diagnostics(std::string_view host, std::string_view device) {
  std::vector<std::string> messages;
  collect_messages(host, messages);
  collect_messages(device, messages);
  return workbook::join(messages, "");
}

bool may_be_due_to_cpp20(std::string_view messages) {
  // "requires" is also an ordinary word of clang's, so only the quoted source counts for it.
  const auto names_a_newcomer = [](const std::string& line) {
    const bool is_source = !contains(line, "note: ") && !opens_message(line);
    return (is_source && contains(line, "requires")) ||
           std::ranges::any_of(workbook::split("lerp midpoint concept char8_t", " "),
                               [&](const std::string& name) { return contains(line, name); });
  };
  return std::ranges::any_of(workbook::split(messages, "\n"), names_a_newcomer);
}

std::string explain_link_failure(std::string_view output) {
  if (contains(output, "-lomp"))
    return CompileError(phrase::openmp_is_missing).what() + std::string("\n");
  const std::string text = workbook::replace_all(output, "__device_stub__", "");
  return workbook::replace_all(text, std::string(working_directory_mark) + '/', "");
}

}  // namespace wbsim
