#include "driver/run_program.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <set>

#include "capture/clock_notice.hpp"
#include "capture/execute.hpp"
#include "capture/stage.hpp"
#include "driver/debugger.hpp"
#include "driver/engine.hpp"
#include "driver/installation.hpp"
#include "judge/words.hpp"
#include "messages/run_phrases.hpp"
#include "messages/site_phrases.hpp"
#include "record/anchors.hpp"
#include "study/replay_file.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

Command watched(Command command, const RunRequest& request) {
  if (!request.arguments.empty()) command.arguments.resize(1);  // They replace a lesson's own.
  command.arguments.insert(command.arguments.end(), request.arguments.begin(),
                           request.arguments.end());
  if (request.profile) command.environment["WORKBOOK_SIM_PROFILE"] = "1";
  if (request.leaks) command.environment["WORKBOOK_SIM_LEAKS"] = "1";
  if (const char* terminal = ttyname(STDERR_FILENO)) {
    command.environment["WORKBOOK_SIM_TERMINAL"] = terminal;  // For a long launch's progress.
  }
  command.time_limit = request.time_limit.value_or(command.time_limit);
  command.on_out = to_stdout;
  command.on_err = to_stderr;
  return command;
}

/// Asks a program for its trace, and makes a page of that.
class ReplayRequest {
 public:
  ReplayRequest(const RunRequest& request, Command& command) {
    if (!request.replay) return;
    scratch_.emplace();
    command.environment["WORKBOOK_SIM_REPLAY"] = trace();
  }

  /// `read` gives each source as it was compiled.
  void save(const fs::path& root, const fs::path& source, const ReadFile& read) const {
    if (!scratch_) return;
    const Replay replay = read_replay(fs::exists(trace()) ? read_file(trace()) : "", read);
    to_stderr(save_replay(replay, {phrase::replay_of_file, {{"file", source.string()}}},
                          root / "build/replays" / source.filename().replace_extension("html"),
                          installation().site / "static"));
  }

 private:
  fs::path trace() const { return scratch_->path() / "trace.json"; }

  std::optional<ScratchFolder> scratch_;  ///< Only if a replay is wanted.
};

std::optional<std::string> read_source(const std::string& file) {
  if (std::error_code absent; !fs::is_regular_file(file, absent)) return std::nullopt;
  return source_text(file, read_file(file));
}

void warn_of_clock(const std::string& file) {
  fmt::print(stderr, "{}: note: {}\n", file, in_words(phrase::simulated_clock));
}

std::string unseen_lines(const std::string& text, const std::string& shown) {
  const std::vector<std::string> lines = split_lines(shown);
  const std::set<std::string> seen(lines.begin(), lines.end());
  std::string unseen;
  for (const std::string& line : split_lines(text)) {
    if (!seen.contains(line)) unseen += line + '\n';
  }
  return unseen;
}

/// A bad file is refused before anything is set up.
void vet_sources(const std::vector<fs::path>& files) {
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    if (std::error_code fault; !fs::exists(file, fault) && !fault) {
      throw Error({file}, in_words(phrase::no_such_source));
    }
    source_text(file, read_file(file));
    if (!seen.insert(fs::canonical(file)).second)
      throw Error({file}, in_words(phrase::source_named_twice));
  }
}

/// The lesson whose own file this is, if it is one of the course at `root`.
std::optional<LessonName> lesson_at(const fs::path& root, const fs::path& file) {
  const auto is_chapter = [&](const fs::path& folder) {
    std::error_code absent;
    return fs::equivalent(folder.parent_path(), root / "chapters", absent);
  };
  const fs::path folder = file.parent_path();
  if (is_chapter(folder)) return name_lesson(folder.filename(), file.stem());
  if (file.filename() != "main.cu" || !is_chapter(folder.parent_path())) return std::nullopt;
  for (const LessonName& name : open_course(root).lessons) {
    if (fs::equivalent(root / name.path(), file)) return name;
  }
  return std::nullopt;
}

fs::path build_folder_for(const fs::path& root, const std::vector<fs::path>& files,
                          Backend backend) {
  std::vector<std::string> paths;
  for (const fs::path& file : files) paths.push_back(fs::canonical(file));
  return fs::absolute(root) / "build/run" /
         (name_of(backend) + "-" + hash_of(join(paths, "\n")).substr(0, 10));
}

/// As src/cmake/course takes them.
std::vector<std::string> definitions_for(const StagedFiles& staged,
                                         const CompileOptions& compilation) {
  std::vector<std::string> flags;
  for (const std::string& definition : compilation.definitions) flags.push_back("-D" + definition);
  if (compilation.unchecked || compilation.debug) flags.emplace_back("--unchecked");
  if (compilation.debug) flags.insert(flags.end(), {"-g", "-G", "-O0"});
  return {"-DWORKBOOK_FILE_FOLDER=" + join(staged.include_folders, ";"),
          "-DWORKBOOK_FILE_SOURCES=" + join(staged.other_sources, ";"),
          "-DWORKBOOK_FILE_FLAGS=" + join(flags, ";"),
          "-DWORKBOOK_FILE_ARCHITECTURE=" + compilation.architecture};
}

Message describe_end(const Outcome& outcome, const Command& command, bool is_checked) {
  switch (outcome.end) {
    case Outcome::End::exited:
      return {phrase::run_exited, {{"code", outcome.code}}};
    case Outcome::End::signalled:
      return {phrase::run_crashed, {{"cause", strsignal(outcome.code)}}};
    case Outcome::End::timed_out:
      return {is_checked ? phrase::checked_run_timed_out : phrase::run_timed_out,
              {{"limit", fmt::format("{:g}", command.time_limit)}}};
    case Outcome::End::flooded:
      break;
  }
  return {phrase::run_flooded, {{"limit", command.output_limit / mebibyte}}};
}

}  // namespace

Exit run_lesson(const Course& course, const LessonName& name, const RunRequest& request) {
  if (request.compilation != CompileOptions{}) {
    throw Error({name.path()}, in_words(phrase::lesson_takes_no_flags));
  }
  Engine engine(course, choose_target(request.backend));
  if (engine.build_each("lesson", {name}) != Exit::ok) return Exit::bad_input;
  const BuildConfig config = engine.config();
  Attempt attempt(config, name);
  if (!attempt.record.skipped.empty()) {
    throw Error({name.path()}, in_words({phrase::lesson_cannot_run,
                                         {{"id", name.id}, {"reason", attempt.record.skipped}}}));
  }
  const fs::path folder = config.folder(name) / "run";
  fs::remove_all(folder);
  Command command = watched(attempt.program_in(folder), request);
  const Lesson now = load_lesson(name, course.flags, read_from(course.root));
  // The program knows the lines that it was compiled with; the prose may have moved them since.
  std::string pending;
  std::string shown;
  command.on_err = [&](std::string_view piece) {
    pending += piece;
    const std::size_t whole = pending.find_last_of("\r\n") + 1;
    const std::string lines =
        with_current_lines(anchor_lines(pending.substr(0, whole), attempt.lesson), now);
    to_stderr(lines);
    shown += lines;
    pending.erase(0, whole);
  };
  const ReplayRequest replay(request, command);
  run_checked(attempt, command);
  to_stderr(pending);
  replay.save(course.root, name.path(), [&](const std::string& file) {
    const Source* source = attempt.lesson.find_source(file);
    return source != nullptr ? std::optional(source->text) : std::nullopt;
  });
  if (attempt.record.read_clock.value_or(false)) warn_of_clock(name.path());
  if (list_files_below(folder).size() > attempt.lesson.data.size()) {
    fmt::print(stderr, "{}\n",
               in_words({phrase::lesson_left_files, {{"folder", folder.string()}}}));
  }
  if (!attempt.record.failure) return Exit::ok;
  // The simulator has told of its findings already, though perhaps in another language.
  for (const Output& output : attempt.record.outputs) {
    if (const auto* report = std::get_if<Console>(&output.content))
      shown += with_current_lines(*report, now);
  }
  const std::string news = unseen_lines(with_current_lines(*attempt.record.failure, now), shown);
  const std::string unmarked = in_words({phrase::finding_is_unmarked, {{"id", name.id}}});
  to_stderr(news.empty() ? error_at({name.path()}, unmarked) + '\n' : news);
  return Exit::failed;
}

Exit run_files(const fs::path& root, const std::vector<fs::path>& files,
               const RunRequest& request) {
  vet_sources(files);
  const fs::path& file = files.front();
  if (const auto lesson = files.size() == 1 ? lesson_at(root, fs::canonical(file)) : std::nullopt) {
    return run_lesson(open_course(root), *lesson, request);
  }

  const Target target = choose_target(request.backend);
  const fs::path build = build_folder_for(root, files, target.backend);
  const StagedFiles staged = stage_files(files, request.compilation.include_folders, build);
  Engine engine(build, target, definitions_for(staged, request.compilation));
  if (engine.build({"all"}) != Exit::ok) return Exit::bad_input;

  if (request.compilation.debug) open_debugger(build / "program", request.arguments);

  Command command = watched({.arguments = {build / "program"},
                             .time_limit = Options{}.time_limit,
                             .output_limit = 1024 * mebibyte},
                            request);
  const ScratchFolder scratch;
  const ClockNotice clock(command, scratch.path());
  const ReplayRequest replay(request, command);
  const Outcome outcome = run(command);
  replay.save(root, file, read_source);
  if (clock.was_read()) warn_of_clock(file);
  if (outcome.succeeded()) return Exit::ok;
  // Exit code 1 follows a finding or failed check, which has had its say.
  if (outcome.end != Outcome::End::exited || outcome.code != 1) {
    const bool is_checked = target.backend == Backend::sim && !request.compilation.unchecked;
    to_stderr(error_at({file}, in_words(describe_end(outcome, command, is_checked))) + '\n');
  }
  return Exit::failed;
}

}  // namespace workbook
