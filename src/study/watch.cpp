#include "study/watch.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "exercise/briefing.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// Lines from standard input, which may be closed or belong to another job of the shell.
class Keyboard {
 public:
  /// Waits for a moment at most.
  std::optional<std::string> read_line() {
    constexpr int moment_ms = 60;
    const bool is_ours = isatty(STDIN_FILENO) == 0 || tcgetpgrp(STDIN_FILENO) == getpgrp();
    pollfd input{is_open_ && is_ours ? STDIN_FILENO : -1, POLLIN, 0};
    while (poll(&input, 1, moment_ms) > 0) {
      char key = 0;
      is_open_ = read(STDIN_FILENO, &key, 1) == 1;
      if (!is_open_) break;
      if (key == '\n') return std::string(trim(std::exchange(typed_, "")));
      typed_ += key;
    }
    return std::nullopt;
  }

 private:
  bool is_open_ = true;
  std::string typed_;
};

void clear_screen() {
  const char* const terminal = std::getenv("TERM");
  const bool can_clear =
      isatty(STDOUT_FILENO) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb";
  to_stdout(can_clear ? "\x1b[H\x1b[2J" : "\n");
}

class Watch {
 public:
  Watch(Tutor& tutor, const Runner& runner, const CheckOptions& options)
      : tutor_(tutor), runner_(runner), options_(options), seen_(stamps()) {}

  void run(const Exercise& first) {
    clear_screen();
    open(first);
    Stamps before = seen_;
    while (current_ != nullptr) {
      if (const std::optional<std::string> line = keyboard_.read_line()) {
        obey(*line);
        continue;
      }
      // An editor may save in several steps, so a file counts once it has stood still for a turn.
      const Stamps now = stamps();
      for (std::size_t i = 0; i < now.size(); ++i) {
        if (!now[i] || now[i] == seen_[i] || now[i] != before[i]) continue;
        seen_[i] = now[i];
        current_ = &tutor_.exercises()[i];
        check();
        break;
      }
      before = now;
    }
  }

 private:
  /// The content tells of a save that kept the date, and the date of one that changed nothing.
  /// Nothing for a file that is not there.
  using Stamp = std::optional<std::pair<fs::file_time_type, std::string>>;
  using Stamps = std::vector<Stamp>;

  Stamp stamp(const Exercise& exercise) const {
    const fs::path file = tutor_.workspace().file(exercise.name);
    std::error_code absent;
    const fs::file_time_type date = fs::last_write_time(file, absent);
    if (absent) return std::nullopt;
    try {
      return std::pair(date, hash_of(read_file(file, largest_answer)));
    } catch (const Error& error) {
      return std::pair(date, error.what());  // The check will report it.
    }
  }

  Stamps stamps() const {
    Stamps all;
    for (const Exercise& exercise : tutor_.exercises()) all.push_back(stamp(exercise));
    return all;
  }

  void open(const Exercise& exercise) {
    current_ = &exercise;
    // Only our own writing counts as seen: the student may have saved during the last check.
    if (tutor_.workspace().start(exercise)) {
      seen_[current_ - tutor_.exercises().data()] = stamp(exercise);
    }
    to_stdout(tutor_.describe_task(exercise));
    prompt();
    runner_.run_checker(exercise, 0);  // Compiles the checker while the student reads.
  }

  void prompt() const {
    const std::string file = tutor_.pen()(Ink::bold, tutor_.file_of(*current_));
    to_stdout(fmt::format("\n{}{}\n{}\n", tutor_.describe_progress(tutor_.exercises()),
                          in_words({phrase::watch_prompt, {{"file", file}}}),
                          in_words(phrase::watch_keys)));
  }

  void check() {
    clear_screen();
    try {
      const CheckReport report = tutor_.check(*current_, runner_, options_);
      to_stdout(report.text);
      if (report.done) return move_on();
    } catch (const Error& error) {
      to_stdout(std::string(error.what()) + '\n');
    }
    prompt();
  }

  void move_on() {
    current_ = tutor_.next_to_do(current_);
    if (current_ == nullptr) return to_stdout(tutor_.describe_progress(tutor_.exercises()));
    to_stdout('\n' + in_words(phrase::next_exercise) + ' ');
    open(*current_);
  }

  void obey(const std::string& line) {
    const std::vector<Exercise>& all = tutor_.exercises();
    if (line.empty()) return check();
    if (line == "q") {
      current_ = nullptr;
      return;
    }
    try {
      if (line == "h") {
        to_stdout('\n' + tutor_.hint(*current_));
        return prompt();
      }
      const Exercise* wanted = current_;
      if (line == "n") wanted = tutor_.next_to_do(&all[(current_ - all.data() + 1) % all.size()]);
      if (line != "n" && line != "t") wanted = &tutor_.choose(line);
      clear_screen();
      open(wanted != nullptr ? *wanted : *current_);
    } catch (const Error& error) {
      to_stdout(std::string(error.what()) + '\n');
      prompt();
    }
  }

  Tutor& tutor_;
  const Runner& runner_;
  const CheckOptions& options_;
  Keyboard keyboard_;
  Stamps seen_;
  const Exercise* current_ = nullptr;  ///< Null once the watch is over.
};

}  // namespace

void watch_exercises(Tutor& tutor, const Exercise& first, const Runner& runner,
                     const CheckOptions& options) {
  Watch(tutor, runner, options).run(first);
}

}  // namespace workbook
