// A lesson as the reader has edited it, held to its checks and `// expect:` marks as `workbook run`
// holds it. The record that is made here is shown and thrown away.
#include <algorithm>
#include <cmath>

#include "capture/events.hpp"
#include "capture/findings.hpp"
#include "judge/feedback.hpp"
#include "record/anchors.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "web/engine/desk.hpp"
#include "web/engine/free_run.hpp"
#include "web/engine/lesson_results.hpp"
#include "web/engine/pictures.hpp"
#include "web/engine/requests.hpp"

namespace workbook::web {
namespace {

std::optional<std::string> compile_lesson(const Lesson& lesson, std::vector<std::string> flags,
                                          Computer& computer, Annotator& annotator,
                                          Response& response) {
  Files files;
  for (const Source& source : lesson.sources) {
    files[source.path] = under_name(source.path, source.text);
  }
  flags.insert(flags.begin(), "-O1");
  if (lesson.options.architecture) flags.push_back(lesson.options.architecture->flag());
  flags.insert(flags.end(), {"-Wall", "-Wextra", "-Ichapters"});
  return compile_and_report(computer, flags, lesson.name.path(), files, annotator, response);
}

Job job_for(const Lesson& lesson, const std::string& program, const std::string& tag) {
  constexpr double longest_seconds = 3600;
  Job job{
      .program = program,
      .arguments = lesson.options.arguments,
      .environment = {{event_tag_variable, tag}},
      .seconds = static_cast<int>(std::ceil(std::min(lesson.options.time_limit, longest_seconds))),
      .output_limit = lesson_output_limit};
  for (const DataFile& file : lesson.data) job.files[file.name] = file.bytes;
  return job;
}

/// Returns whether the findings are just those that the lesson marks. A run that was cut short is not
/// blamed for the marks that it never reached.
bool report_findings(const Lesson& lesson, const Simulation& run, Annotator& annotator,
                     Response& response) {
  const std::vector<Expectation> marks = expectations_for(lesson, Backend::sim);
  std::vector<Finding> findings;
  bool as_marked = true;
  for (const messages::Finding& found : findings_of(run)) {
    findings.push_back(
        {found.kind,
         in_words(found),
         {{found.place.file, found.place.line}, {found.other.file, found.other.line}}});
    const bool is_marked = is_expected(findings.back(), marks);
    as_marked = as_marked && is_marked;
    if (findings.size() > most_findings) continue;
    if (is_marked) response.add_text(in_words(phrase::finding_is_expected));
    annotator.add_finding(found, is_marked ? Severity::note : Severity::error);
  }
  if (!run.result.ending.is_clean()) return as_marked;
  const std::vector<std::string> unmet =
      unmet_expectations(findings, marks, in_words(phrase::the_simulator));
  annotator.add_log(join(unmet, "\n"));
  return as_marked && unmet.empty();
}

void add_replays(const Record& record, const Lesson& lesson, Response& response) {
  for (const Output& output : record.outputs) {
    if (const auto* trace = std::get_if<Trace>(&output.content))
      response.add_replay(output.caption, replay_of(*trace, lesson));
  }
}

}  // namespace

Response run_edited_lesson(const Json& request, Computer& computer) {
  const PublishedLesson published = fetch_lesson(request.at("lesson"), fetch_from(computer));
  const std::string file = published.name.path();
  const std::string code = request.at("code");
  const Lesson lesson = load_lesson(published.name, published.flags, [&](const std::string& path) {
    return path == file ? code : published.read(path);
  });
  if (const Message obstacle = why_not_in_a_page(lesson); !obstacle.empty())
    throw Refusal(obstacle);

  Response response;
  Annotator annotator(response, file);
  const std::optional<std::string> program =
      compile_lesson(lesson, published.flags, computer, annotator, response);
  if (!program) return response;

  // The page repeats a request, so the tag cannot be random. No text holds its own hash.
  const std::string tag = "@" + hash_of(code) + " ";
  const bool wants_replay = request.value("replay", false);
  Job job = job_for(lesson, *program, tag);
  if (wants_replay) ask_for_replay(job);
  const Simulation run = simulate(computer, job, steps_in_a_free_run);
  const Ending& ending = run.result.ending;
  const bool as_marked = report_findings(lesson, run, annotator, response);
  Record record;
  const std::vector<std::string> mistakes =
      read_events(settled_output(run.result.out), tag, record);
  for (std::size_t i = 0; i < std::min(mistakes.size(), most_findings); ++i) {
    annotator.add_log(error_at({file}, mistakes[i]));
  }
  // A failed check names its line there.
  const std::string errors = settled_output(run.result.err);
  if (!ending.is_clean()) annotator.add_log(first_lines(errors, most_printed_lines));
  if (ending.is_clean()) record.outputs.push_back({"stderr", Console{errors}});
  add_warnings_of(run, annotator, response);
  add_lesson_results(record, response);
  add_replays(record, lesson, response);
  if (wants_replay) {
    response.add_replay(in_words({phrase::replay_of_file, {{"file", file}}}),
                        replay_of({{run.trace}}, lesson));
  }
  add_written_pictures(run.result.files, response);

  if (!ending.is_clean()) {
    response.conclude(Outcome::bad, describe_ending(ending));
  } else if (!as_marked || !mistakes.empty()) {
    response.conclude(Outcome::bad, as_marked ? phrase::lesson_in_error : phrase::lesson_differs);
  } else {
    response.conclude(Outcome::good, {phrase::lesson_ran, {{"checks", record.checks.size()}}});
  }
  return response;
}

}  // namespace workbook::web
