#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>

#include "cli/commands.hpp"
#include "cli/needs.hpp"
#include "driver/installation.hpp"
#include "driver/terminal_language.hpp"
#include "driver/workbook_copy.hpp"
#include "messages/help_phrases.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

using messages::in_words;
using messages::Message;
namespace phrase = messages::phrase;

std::string for_a_shell(const std::string& word) {
  const bool is_plain = word.find_first_of(" \t\n!\"#$&'()*;<>?[\\]`{|}") == std::string::npos;
  return is_plain ? word : "'" + replace_all(word, "'", "'\\''") + "'";
}

CLI::Option* add_backend(CLI::App& command, WantedBackend& backend) {
  const auto read = [&backend](const std::string& name) { backend = wanted_backend(name); };
  return command
      .add_option_function<std::string>("--backend", read, in_words(phrase::help_backend))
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
  command.add_option("--seed", judging.seed, in_words(phrase::help_seed));
  add_backend(command, judging.backend)->description(in_words(phrase::help_judging_backend));
}

void add_json(CLI::App& command, bool& json) {
  command.add_flag("--json", json, in_words(phrase::help_json));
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

/// `help` says what is taken without an id. If it has nothing to say of that, one is required.
void add_exercise_id(CLI::App& command, std::string& id, const Message& help) {
  command.add_option("id", id, in_words(help))->required(help.is(phrase::help_id));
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
  command.add_option("program", options.words, in_words(phrase::help_program))->required();
  // The list above takes these too. Without one that is still open, `--` would end the command.
  command.add_option("arguments")->description(in_words(phrase::help_arguments))->expected(1, -1);
  command.add_option("-I", options.include_folders, in_words(phrase::help_include))
      ->type_name("DIR")
      ->allow_extra_args(false);
  command.add_option("-D", options.definitions, in_words(phrase::help_define))
      ->type_name("NAME[=VALUE]")
      ->allow_extra_args(false);
  command.add_option("--arch", options.architecture, in_words(phrase::help_architecture))
      ->type_name("sm_NN");
  command.add_option("--time-limit", options.time_limit, in_words(phrase::help_time_limit))
      ->type_name("SECONDS");
  command.add_flag("--unchecked", options.unchecked, in_words(phrase::help_unchecked));
  command.add_flag("--profile", options.profile, in_words(phrase::help_profile));
  command.add_flag("--replay", options.replay, in_words(phrase::help_replay));
  command.add_flag("--leaks", options.leaks, in_words(phrase::help_leaks));
  command.add_flag("--debug", options.debug, in_words(phrase::help_debug));
  add_backend(command, options.backend);
}

void declare(CLI::App& command, ExerciseListOptions& options) {
  command.add_option("assignment", options.assignment, in_words(phrase::help_listed_assignment));
  add_json(command, options.json);
}

void declare(CLI::App& command, ExerciseOptions& options, const Message& id_help) {
  add_exercise_id(command, options.id, id_help);
}

void declare(CLI::App& command, ExerciseCheckOptions& options, const Message& id_help) {
  add_exercise_id(command, options.id, id_help);
  command.add_flag("--threads", options.threads, in_words(phrase::help_threads));
  command.add_option("--case", options.only_case, in_words(phrase::help_case))->type_name("N");
  command.add_flag("--verbose", options.verbose, in_words(phrase::help_verbose));
  command.add_flag("--profile", options.profile, in_words(phrase::help_profile));
  command.add_flag("--replay", options.replay, in_words(phrase::help_replay_answer));
  add_judging(command, options.judging);
}

void declare(CLI::App& command, ExercisePackOptions& options) {
  command.add_option("assignment", options.assignment, in_words(phrase::help_packed_assignment));
  command.add_option("--name", options.student, in_words(phrase::help_name));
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
    app_.add_option("--language", language_, "For `exercise` and `run`; by default the locale's")
        ->type_name("CODE");
    app_.add_flag("--needs")->group("");  // The launcher's question: see needs.hpp.
    add(app_, "build", build_command, "Run every lesson here, and write the site");
    add(app_, "run", run_command, in_words(phrase::help_run));
    add_exercise_commands(*app_.add_subcommand("exercise", in_words(phrase::help_exercise)));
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
        ->description(in_words(phrase::help_json));
    app_.add_subcommand("setup", "Install now what building a course and its site will need")
        ->add_flag("--conda")
        ->description("From conda-forge into build/conda, which needs no root");
    add(app_, "step", step_command, "");
  }

  int dispatch(int count, char** words) {
    try {
      app_.parse(count, words);
    } catch (const CLI::ParseError&) {
      if (app_.count("--needs") > 0) return 0;  // The help, or a complaint, needs nothing.
      // The help is worded before any option is read, so it takes a second parser to translate it.
      const TerminalLanguage speaking(course_, chosen_language());
      return CommandLine().explain(count, words);
    }
    Invocation invocation{course_, for_a_shell(words[0])};
    if (app_.count("-C") > 0) invocation.as_typed += " -C " + for_a_shell(course_);
    if (!language_.empty()) invocation.as_typed += " --language " + for_a_shell(language_);
    char** const end = words + count;
    if (char** dashes = std::find(words, end, std::string_view("--")); dashes != end) {
      invocation.words_after_dashes = end - dashes - 1;
    }
    const CLI::App* const chosen = chosen_command();
    if (!actions_.contains(chosen)) {
      throw Error("the launcher does this itself: run ./workbook " + chosen->get_name());
    }
    const Action& action = actions_.at(chosen);
    if (app_.count("--needs") > 0) {
      std::puts(join(action.needs(invocation), " ").c_str());
      return 0;
    }
    invocation.language = chosen_language();
    const TerminalLanguage speaking(course_, invocation.language);
    return action.run(invocation);
  }

 private:
  struct Action {
    std::function<int(const Invocation&)> run;
    std::function<Needs(const Invocation&)> needs;
  };

  const CLI::App* chosen_command() const {
    const CLI::App* chosen = &app_;
    while (!chosen->get_subcommands().empty()) chosen = chosen->get_subcommands()[0];
    return chosen;
  }

  /// An author's command speaks English, but does not pass over a mistake in --language.
  std::string chosen_language() const {
    const bool is_for_students =
        app_.got_subcommand("run") ||
        (app_.got_subcommand("exercise") && chosen_command()->get_name() != "verify");
    if (!is_for_students && language_.empty()) return "";
    const std::string wanted = wanted_language(course_, language_);
    return is_for_students ? wanted : "";
  }

  /// Prints the help or the complaint that these words draw.
  int explain(int count, char** words) {
    try {
      app_.parse(count, words);
    } catch (const CLI::ParseError& error) {
      if (app_.exit(error) == 0) return 0;
    }
    return static_cast<int>(Exit::bad_input);
  }

  /// `details` are passed on to the `declare` of the command's options.
  template <class Result, class Options, class... Details>
  void add(CLI::App& parent, const char* name, Result (*action)(const Invocation&, const Options&),
           const std::string& help, Details... details) {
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
    add(parent, "list", exercise_list_command, in_words(phrase::help_list));
    add(parent, "start", exercise_start_command, in_words(phrase::help_start),
        phrase::help_id_or_next);
    add(parent, "check", exercise_check_command, in_words(phrase::help_check),
        phrase::help_id_or_last);
    add(parent, "watch", exercise_watch_command, in_words(phrase::help_watch),
        phrase::help_id_or_next);
    add(parent, "hint", exercise_hint_command, in_words(phrase::help_hint),
        phrase::help_id_or_last);
    add(parent, "solution", exercise_solution_command, in_words(phrase::help_solution),
        phrase::help_id_or_last);
    add(parent, "reset", exercise_reset_command, in_words(phrase::help_reset), phrase::help_id);
    add(parent, "pack", exercise_pack_command, in_words(phrase::help_pack));
    add(parent, "verify", exercise_verify_command, in_words(phrase::help_verify));
  }

  CLI::App app_{"Turns annotated CUDA lessons into an HTML workbook of what they really did.",
                "workbook"};
  std::string course_ = default_course();
  std::string language_;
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
