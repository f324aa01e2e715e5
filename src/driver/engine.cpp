#include "driver/engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "capture/hardware_file.hpp"
#include "driver/installation.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

const fs::path& created(const fs::path& folder) {
  fs::create_directories(folder);
  return folder;
}

/// An installed tree has the dates of its archive, which may be older than all that was built here
/// with the release before it.
void forget_other_release(const fs::path& build) {
  if (!installation().build.empty()) return;
  if (!update_file(build / "release", hash_of(read_file(installation().program)))) return;
  for (const char* built : {"configured", "lessons", "program"}) fs::remove_all(build / built);
}

/// Passes Ninja's output on, without the command lines that it echoes, and notes what failed.
class NinjaLog {
 public:
  void add(std::string_view piece) {
    pending_ += piece;
    for (std::size_t end = 0; (end = pending_.find('\n')) != std::string::npos;
         pending_.erase(0, end + 1)) {
      const std::string line = pending_.substr(0, end + 1);
      const bool is_command = std::exchange(command_follows_, line.starts_with("FAILED: "));
      if (command_follows_) failed_outputs.push_back(line);
      const bool is_chatter = line.starts_with("ninja: no work") ||
                              line.starts_with("ninja: build stopped") || line.starts_with("-- ") ||
                              line.ends_with("globbed directories...\n") ||
                              line.ends_with("] Looking for changes\n");
      if (!is_command && !command_follows_ && !is_chatter) to_stderr(line);
    }
  }

  std::vector<std::string> failed_outputs;

 private:
  std::string pending_;
  bool command_follows_ = false;
};

/// Every file of a lesson has `lessons/ID/` in its path. The first output is relative to the build.
std::string lesson_of(const std::string& outputs) {
  constexpr std::string_view folder = "lessons/";
  const std::size_t at = outputs.find(folder);
  if (at == std::string::npos) return "";
  const std::size_t begin = at + folder.size();
  return outputs.substr(begin, outputs.find('/', begin) - begin);
}

}  // namespace

Engine::Engine(const fs::path& build, const Target& target,
               const std::vector<std::string>& definitions)
    : build_(build),
      on_gpu_(target.backend == Backend::gpu),
      jobs_(target.jobs),
      lock_(created(build)) {
  forget_other_release(build);
  Command command{{"cmake", "-G", "Ninja", "-S", installation().course_project, "-B", build,
                   "-DCudaWorkbook_DIR=" + installation().package.string(),
                   "-DWORKBOOK_BACKEND=" + name_of(target.backend), "-DWORKBOOK_PROBED=ON",
                   fmt::format("-DWORKBOOK_JOBS={}", target.jobs)}};
  command.arguments.insert(command.arguments.end(), definitions.begin(), definitions.end());
  const fs::path stamp = build / "configured";
  const std::string arguments = join(command.arguments, "\n");
  const bool hardware_changed = save_hardware(build, target.hardware);
  if (!hardware_changed && fs::exists(stamp) && read_file(stamp) == arguments) return;

  fs::remove(stamp);
  fs::remove(build / "CMakeCache.txt");  // It remembers the compiler, and where the folders were.
  if (const Outcome outcome = run(command); !outcome.succeeded()) {
    throw Error("CMake could not configure the course:\n" + outcome.err);
  }
  write_file(stamp, arguments);
}

Engine::Engine(const Course& course, const Target& target)
    : Engine(course.root / "build" / name_of(target.backend), target,
             {"-DWORKBOOK_COURSE=" + course.root.string()}) {}

Exit Engine::build(const std::vector<std::string>& targets) {
  if (targets.empty()) return Exit::ok;
  NinjaLog log;
  NinjaLog errors;
  Command command{.arguments = {"cmake", "--build", build_, "--", "-k", "0"},
                  .on_out = [&](std::string_view piece) { log.add(piece); },
                  .on_err = [&](std::string_view piece) { errors.add(piece); }};
  if (jobs_ > static_cast<int>(std::thread::hardware_concurrency())) {
    command.arguments.push_back(fmt::format("-j{}", jobs_));
  }
  command.arguments.insert(command.arguments.end(), targets.begin(), targets.end());
  if (run(command).succeeded()) return Exit::ok;
  Exit exit = log.failed_outputs.empty() ? Exit::bad_input : Exit::failed;
  for (const std::string& outputs : log.failed_outputs) {
    failed_.insert(lesson_of(outputs));
    if (outputs.find("/captured") == std::string::npos) exit = Exit::bad_input;
  }
  return exit;
}

Exit Engine::build_each(const std::string& step, const std::vector<LessonName>& lessons) {
  std::vector<std::string> targets;
  for (const LessonName& lesson : lessons) {
    if (!failed_.contains(lesson.id)) targets.push_back(step + "-" + lesson.id);
  }
  return build(targets);
}

void Engine::forget_runs(const std::vector<LessonName>& lessons) const {
  const BuildConfig configured = config();
  for (const LessonName& lesson : lessons) fs::remove_all(configured.inspection(lesson));
}

Exit Engine::run_lessons(const std::vector<LessonName>& lessons, const std::string& last_step) {
  // On a GPU, compilers and sanitizers finish first, so that they disturb no timing.
  const Exit early = on_gpu_ ? build_each("inspect", lessons) : Exit::ok;
  const Exit exit = std::max(early, build_each(last_step, lessons));
  std::vector<std::string> ids;
  for (const LessonName& lesson : lessons) {
    if (failed_.contains(lesson.id)) ids.push_back(lesson.id);
  }
  if (!ids.empty())
    fmt::print(stderr, "{} of {} lessons failed: {}\n", ids.size(), lessons.size(),
               join(ids, ", "));
  return exit;
}

}  // namespace workbook
