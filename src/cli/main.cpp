#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>

#include "cli/commands.hpp"
#include "cli/needs.hpp"
#include "driver/installation.hpp"
#include "driver/workbook_copy.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

std::string for_a_shell(const std::string& word) {
  const bool is_plain = word.find_first_of(" \t\n!\"#$&'()*;<>?[\\]`{|}") == std::string::npos;
  return is_plain ? word : "'" + replace_all(word, "'", "'\\''") + "'";
}

CLI::Option* add_backend(CLI::App& command, WantedBackend& backend) {
  const auto read = [&backend](const std::string& name) { backend = wanted_backend(name); };
  return command
      .add_option_function<std::string>("--backend", read,
                                        "auto takes a usable GPU, else the simulator")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
}

void add_source(CLI::App& command, SourceOptions& source) {
  command.add_flag("--recorded", source.recorded, "Run nothing: use figures/ alone")
      ->excludes(add_backend(command, source.backend));
  command.add_flag("--no-browser", source.no_browser, "Leave out running code in the pages")
      ->envname("WORKBOOK_NO_BROWSER");
  command.add_flag("--no-translations", source.no_translations,
                   "Leave out the translated editions");
}

void add_judging(CLI::App& command, JudgingOptions& judging) {
  command.add_option("--seed", judging.seed, "For the random input; by default a new one");
  add_backend(command, judging.backend)->description("auto takes the simulator, if it is built");
}

void add_json(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print the list as JSON");
}

void add_jobs(CLI::App& command, unsigned& jobs) {
  command.add_option("-j,--jobs", jobs, "How many at once; by default one for each core");
}

void add_sandbox(CLI::App& command, SandboxOptions& sandbox) {
  using enum SandboxOptions::Kind;
  static const std::map<std::string, SandboxOptions::Kind> kinds{
      {"auto", if_possible}, {"require", required}, {"user", other_user}, {"none", none}};
  const auto read = [&sandbox](const std::string& name) { sandbox.kind = kinds.at(name); };
  command
      .add_option_function<std::string>("--sandbox", read,
                                        "Where none works, auto warns and require stops")
      ->check(CLI::IsMember({"auto", "require", "user", "none"}));
  command.add_option("--memory", sandbox.memory_mib, "For each answer in the sandbox, in MiB")
      ->check(CLI::Range(std::size_t{256}, sandbox.memory_mib))
      ->capture_default_str();
}

constexpr const char* or_next = "; by default the next to do";
constexpr const char* or_last = "; by default the one saved last";

/// The id is required unless `otherwise` says what is taken without one.
void add_exercise_id(CLI::App& command, std::string& id, const std::string& otherwise) {
  command.add_option("id", id, "Such as 3a" + otherwise)->required(otherwise.empty());
}

// Each `declare` ties one type of options to its words on the command line.

void declare(CLI::App& command, BuildOptions& options) {
  add_source(command, options.source);
  command.add_flag("--strict", options.strict, "Fail on whatever `status` would list");
  command.add_flag("--no-solutions", options.no_solutions, "Leave out the exercises' solutions");
  command.add_flag("--pdf", options.formats.pdf, "Also write the book and a hand-out per chapter");
  command.add_flag("--slides", options.formats.slides, "Also write a deck for each chapter");
  command.add_option("--machine", options.formats.machine, "Whose results those two show")
      ->type_name("NAME");
}

void declare(CLI::App& command, RunOptions& options) {
  command.add_option("program", options.words, "An id such as 4.4, or files: a.cu b.cu c.cpp")
      ->required();
  // The list above takes these too. Without one that is still open, `--` would end the command.
  command.add_option("arguments", "For the program; put -- before them")->expected(1, -1);
  command.add_option("-I", options.include_folders, "Look for headers there too")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command.add_option("-D", options.definitions, "Define a macro")
      ->type_name("NAME[=VALUE]")
      ->allow_extra_args(false);
  command.add_option("--arch", options.architecture, "Compile for this compute capability")
      ->type_name("sm_NN");
  command.add_option("--time-limit", options.time_limit, "By default 60, or the lesson's own")
      ->type_name("SECONDS");
  command.add_flag("--unchecked", options.unchecked, "Simulate on all cores, and check nothing");
  command.add_flag("--profile", options.profile, "Print the simulator's counters for each line");
  command.add_flag("--replay", options.replay,
                   "Write a page that replays the kernels step by step");
  command.add_flag("--leaks", options.leaks, "Warn of memory that is never freed");
  command.add_flag("--debug", options.debug, "Open the program in gdb, on the simulator");
  add_backend(command, options.backend);
}

void declare(CLI::App& command, ExerciseListOptions& options) {
  command.add_option("assignment", options.assignment, "Only its exercises, with their points");
  add_json(command, options.json);
}

void declare(CLI::App& command, ExerciseOptions& options, const char* otherwise) {
  add_exercise_id(command, options.id, otherwise);
}

void declare(CLI::App& command, ExerciseCheckOptions& options, const char* otherwise) {
  add_exercise_id(command, options.id, otherwise);
  command.add_flag("--threads", options.threads, "Draw which thread touches which element");
  command.add_option("--case", options.only_case, "Run only this case; the first is 1")
      ->type_name("N");
  command.add_flag("--verbose", options.verbose,
                   "Print the inputs, and all that the program printed");
  command.add_flag("--profile", options.profile, "Print the simulator's counters for each line");
  command.add_flag("--replay", options.replay,
                   "Write a page that replays your kernel step by step");
  add_judging(command, options.judging);
}

void declare(CLI::App& command, ExercisePackOptions& options) {
  command.add_option("assignment", options.assignment, "By default, all that you have started");
  command.add_option("--name", options.student, "Yours; by default your login name");
}

void declare(CLI::App& command, ExerciseVerifyOptions& options) {
  command.add_option("ids", options.ids, "Exercises or chapters; by default all");
  command.add_flag("--verbose", options.verbose, "Print the verdict on each answer");
  add_jobs(command, options.jobs);
  add_judging(command, options.judging);
}

void declare(CLI::App& command, ExportOptions& options) {
  command.add_option("folder", options.folder, "Empty, or an earlier export")->required();
  command.add_option("--through", options.last_chapter, "The last chapter; by default all")
      ->type_name("CHAPTER");
  command
      .add_option("--gradescope", options.gradescope, "Write a .zip that grades it on Gradescope")
      ->type_name("ASSIGNMENT");
}

void declare(CLI::App& command, GradeOptions& options) {
  command.add_option("folder", options.folder, "The submissions: a folder, or a platform's zip")
      ->required();
  command.add_option("--assignment", options.assignment, "Its name in assignments/, or its file");
  command.add_option("--roster", options.roster, "Canvas's or Moodle's CSV, to fill in for import")
      ->needs("--assignment");
  command.add_option("--column", options.column, "The roster's column for the marks")
      ->needs("--roster");
  command.add_option("--out", options.output, "By default build/grades/FOLDER");
  add_jobs(command, options.jobs);
  add_judging(command, options.judging);
  add_sandbox(command, options.sandbox);
}

void declare(CLI::App& command, TranslateOptions& options) {
  command.add_option("language", options.language,
                     "Such as zh or pt-br; by default each that the course has");
}

void declare(CLI::App& command, StatusOptions& options) {
  add_json(command, options.json);
}

void declare(CLI::App& command, RegenerateOptions& options) {
  Recording& recording = options.recording;
  CLI::Option* ids = command.add_option(
      "ids", options.ids, "Lessons or exercises to record; by default those that need it");
  command.add_flag("--all", options.all, "Record every lesson again")->excludes(ids);
  command.add_option("--machine", recording.machine, "Its folder; by default named after the GPU");
  CLI::Option* launcher = command.add_option(
      "--launcher", recording.launcher, "Run lessons through this, such as 'srun --gres=gpu:1'");
  command.add_option("--jobs", recording.jobs, "How many at a time through the launcher")
      ->check(CLI::Range(1, 1000))
      ->needs(launcher)
      ->capture_default_str();
  command.add_option("--device", recording.device, "Which of several GPUs, counting from 0")
      ->excludes(launcher);
  add_backend(command, options.backend);
}

void declare(CLI::App& command, CompareOptions& options) {
  command.add_option("machines", options.machines, "Two folders of figures/, or their beginnings")
      ->required()
      ->expected(2);
  add_json(command, options.json);
}

void declare(CLI::App& /*command*/, PruneOptions& /*options*/) {}

void declare(CLI::App& command, InitOptions& options) {
  command.add_option("folder", options.folder, "Where to make it")->required();
  command.add_option("--title", options.title, "By default the folder's name");
}

void declare(CLI::App& command, NewOptions& options) {
  command.add_option("id", options.id, "Such as 4.8, which goes into chapter 4")->required();
  command.add_option("title", options.title, "The title of its page")->required();
  command.add_flag("--exercise", options.exercise, "Add an exercise, with an id such as 4e");
}

void declare(CLI::App& command, BorrowOptions& options) {
  command.add_option("chapters", options.chapters, "Their numbers or folders' names")->required();
  command.add_option("--from", options.lender, "By default the workbook's own course")
      ->type_name("COURSE_DIR");
}

void declare(CLI::App& command, ServeOptions& options) {
  add_source(command, options.source);
  command.add_option("--port", options.port, "On 127.0.0.1")
      ->check(CLI::Range(1, 65535))
      ->capture_default_str();
}

void declare(CLI::App& command, TestOptions& options) {
  command.add_option("options", options.ctest_arguments,
                     "For CTest, such as: -- -L 04-execution-model");
  add_backend(command, options.backend);
}

void declare(CLI::App& command, StepOptions& options) {
  command.group("");  // Hides it from the help.
  command.add_option("name", options.name)->required();
  command.add_option("operands", options.operands);
}

/// The current folder, or else the course that this program was built in.
fs::path default_course() {
  if (fs::is_directory("chapters") || installation().build.empty()) return ".";
  const fs::path& project = installation().project;
  return project.filename() == workbook_copy_folder ? project.parent_path() : project;
}

class CommandLine {
 public:
  /// The help lists the commands in this order.
  CommandLine() {
    app_.require_subcommand(1)->fallthrough();
    app_.add_option("-C", course_, "The course: a folder with chapters/")->type_name("COURSE_DIR");
    app_.add_flag("--needs")->group("");  // The launcher's question: see needs.hpp.
    add(app_, "build", build_command, "Run every lesson here, and write the site");
    add(app_, "run", run_command, "Compile and run one lesson, or any CUDA program");
    add_exercise_commands(*app_.add_subcommand("exercise", "Work on the exercises"));
    add(app_, "export", export_command, "Write a students' copy, without solutions");
    add(app_, "grade", grade_command, "Run and mark students' code, in a sandbox");
    add(app_, "status", status_command,
        "List stale records, failed claims and untranslated passages");
    add(app_, "regenerate", regenerate_command, "Record this machine into figures/");
    add(app_, "compare", compare_command, "List what differs between two machines");
    add(app_, "prune", prune_command,
        "Remove the records of lessons and exercises that no longer exist");
    add(app_, "translate", translate_command, "Make or update the PO files of a translation");
    add(app_, "init", init_command, "Make a small course of your own");
    add(app_, "new", new_command, "Add a working lesson, for you to edit");
    add(app_, "borrow", borrow_command, "Copy chapters of another course, with their records");
    add(app_, "serve", serve_command, "Preview the site, rebuilt as you edit");
    add(app_, "test", test_command, "Run all tests");
    app_.add_subcommand("doctor", "Say what is installed, and how to get the rest")
        ->add_flag("--json")
        ->description("Print the list as JSON");
    app_.add_subcommand("setup", "Install now what building a course and its site will need")
        ->add_flag("--conda")
        ->description("From conda-forge into build/conda, which needs no root");
    add(app_, "step", step_command, "");
  }

  int dispatch(int count, char** words) {
    try {
      app_.parse(count, words);
    } catch (const CLI::ParseError& error) {
      if (app_.count("--needs") > 0) return 0;  // The help, or a complaint, needs nothing.
      return app_.exit(error) == 0 ? 0 : static_cast<int>(Exit::bad_input);
    }
    Invocation invocation{course_, for_a_shell(words[0])};
    if (app_.count("-C") > 0) invocation.as_typed += " -C " + for_a_shell(course_);
    char** const end = words + count;
    if (char** dashes = std::find(words, end, std::string_view("--")); dashes != end) {
      invocation.words_after_dashes = end - dashes - 1;
    }
    const CLI::App* chosen = &app_;
    while (!chosen->get_subcommands().empty()) chosen = chosen->get_subcommands()[0];
    if (!actions_.contains(chosen)) {
      throw Error("the launcher does this itself: run ./workbook " + chosen->get_name());
    }
    const Action& action = actions_.at(chosen);
    if (app_.count("--needs") == 0) return action.run(invocation);
    std::puts(join(action.needs(invocation), " ").c_str());
    return 0;
  }

 private:
  struct Action {
    std::function<int(const Invocation&)> run;
    std::function<Needs(const Invocation&)> needs;
  };

  /// `details` are passed on to the `declare` of the command's options.
  template <class Result, class Options, class... Details>
  void add(CLI::App& parent, const char* name, Result (*action)(const Invocation&, const Options&),
           const char* help, Details... details) {
    const auto options = std::make_shared<Options>();
    CLI::App* const command = parent.add_subcommand(name, help);
    declare(*command, *options, details...);
    actions_[command] = {
        [=](const Invocation& invocation) {
          return static_cast<int>(action(invocation, *options));
        },
        [=](const Invocation& invocation) { return needs_of(invocation, *options); }};
  }

  void add_exercise_commands(CLI::App& parent) {
    parent.require_subcommand(1);
    add(parent, "list", exercise_list_command, "Show your progress");
    add(parent, "start", exercise_start_command, "Put the starter in my-work/", or_next);
    add(parent, "check", exercise_check_command, "Check your answer", or_last);
    add(parent, "watch", exercise_watch_command, "Check on each save, and move on after a pass",
        or_next);
    add(parent, "hint", exercise_hint_command, "Show one more hint", or_last);
    add(parent, "solution", exercise_solution_command, "Show a solution", or_last);
    add(parent, "reset", exercise_reset_command, "Start again, keeping a backup", "");
    add(parent, "pack", exercise_pack_command, "Make one file to hand in");
    add(parent, "verify", exercise_verify_command,
        "For authors: prove that exercises judge rightly");
  }

  CLI::App app_{"Turns annotated CUDA lessons into an HTML workbook of what they really did.",
                "workbook"};
  std::string course_ = default_course();
  std::map<const CLI::App*, Action> actions_;
};

}  // namespace
}  // namespace workbook

int main(int count, char** words) {
  try {
    return workbook::CommandLine().dispatch(count, words);
  } catch (const workbook::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "workbook: error: %s\n", error.what());
  }
  return static_cast<int>(workbook::Exit::bad_input);
}
