// One function for each command, with a type that holds just its options. main.cpp alone knows the
// option parser, which is slow to compile.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "driver/formats.hpp"
#include "driver/regenerate.hpp"
#include "driver/sandbox_options.hpp"
#include "support/backend.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace workbook {

struct CheckOptions;

/// What stands before the command's name.
struct Invocation {
  fs::path course;
  std::string as_typed;                ///< For suggesting the next command.
  std::size_t words_after_dashes = 0;  ///< How many follow `--`, which the parser does not tell.
  std::string language{};  ///< Empty for no translation, as always for an author's command.
};

/// Where a site's results come from.
struct SourceOptions {
  bool recorded = false;
  WantedBackend backend;
  bool no_browser = false;
  bool no_translations = false;
};

/// How answers to exercises are run.
struct JudgingOptions {
  std::optional<std::uint64_t> seed;
  WantedBackend backend;
};

struct BorrowOptions {
  std::vector<std::string> chapters;
  std::string lender;  ///< Empty for the course that this program was built in.
};
Exit borrow_command(const Invocation& invocation, const BorrowOptions& options);

struct BuildOptions {
  SourceOptions source;
  bool strict = false;
  bool no_solutions = false;
  Formats formats;
};
Exit build_command(const Invocation& invocation, const BuildOptions& options);

struct CompareOptions {
  std::vector<std::string> machines;
  bool json = false;
};
Exit compare_command(const Invocation& invocation, const CompareOptions& options);

struct ExportOptions {
  std::string folder;
  std::optional<int> last_chapter;
  std::optional<std::string> gradescope;  ///< The assignment, if the export is an autograder.
};
Exit export_command(const Invocation& invocation, const ExportOptions& options);

struct GradeOptions {
  std::string folder;
  std::string assignment;
  std::string roster;
  std::string column;
  std::string output;
  unsigned jobs = 0;  ///< 0 is one for each core.
  JudgingOptions judging;
  SandboxOptions sandbox;
};
Exit grade_command(const Invocation& invocation, const GradeOptions& options);

struct InitOptions {
  std::string folder;
  std::string title;
};
Exit init_command(const Invocation& invocation, const InitOptions& options);

struct NewOptions {
  std::string id;
  std::string title;
  bool exercise = false;
};
Exit new_command(const Invocation& invocation, const NewOptions& options);

struct PruneOptions {};
Exit prune_command(const Invocation& invocation, const PruneOptions& options);

struct RegenerateOptions {
  std::vector<std::string> ids;
  bool all = false;
  WantedBackend backend;
  Recording recording;
};
Exit regenerate_command(const Invocation& invocation, const RegenerateOptions& options);

struct RunOptions {
  std::vector<std::string> words;  ///< An id or some files, and then the program's arguments.
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;
  std::string architecture;
  std::optional<double> time_limit;
  bool profile = false;
  bool unchecked = false;
  bool replay = false;
  bool leaks = false;
  bool debug = false;
  WantedBackend backend;

  bool needs_simulator() const { return profile || unchecked || replay || leaks || debug; }
  WantedBackend backend_to_use() const { return needs_simulator() ? Backend::sim : backend; }
};
Exit run_command(const Invocation& invocation, const RunOptions& options);

struct ServeOptions {
  SourceOptions source;
  int port = 8000;
};
Exit serve_command(const Invocation& invocation, const ServeOptions& options);

struct StatusOptions {
  bool json = false;
};
Exit status_command(const Invocation& invocation, const StatusOptions& options);

struct TestOptions {
  std::vector<std::string> ctest_arguments;
  WantedBackend backend;
};
Exit test_command(const Invocation& invocation, const TestOptions& options);

struct TranslateOptions {
  std::string language;  ///< Empty for those that the course has.
};
Exit translate_command(const Invocation& invocation, const TranslateOptions& options);

/// For the commands that take an exercise and nothing else.
struct ExerciseOptions {
  std::string id;  ///< Empty to let the command choose.
};
Exit exercise_hint_command(const Invocation& invocation, const ExerciseOptions& options);
Exit exercise_reset_command(const Invocation& invocation, const ExerciseOptions& options);
Exit exercise_solution_command(const Invocation& invocation, const ExerciseOptions& options);
Exit exercise_start_command(const Invocation& invocation, const ExerciseOptions& options);

struct ExerciseCheckOptions {
  std::string id;
  bool threads = false;
  std::optional<std::size_t> only_case;
  bool verbose = false;
  bool profile = false;
  bool replay = false;
  JudgingOptions judging;
};
/// Throws if they contradict each other.
CheckOptions check_options_for(const ExerciseCheckOptions& options);
Exit exercise_check_command(const Invocation& invocation, const ExerciseCheckOptions& options);
Exit exercise_watch_command(const Invocation& invocation, const ExerciseCheckOptions& options);

struct ExerciseListOptions {
  std::string assignment;
  bool json = false;
};
Exit exercise_list_command(const Invocation& invocation, const ExerciseListOptions& options);

struct ExercisePackOptions {
  std::string assignment;
  std::string student;
};
Exit exercise_pack_command(const Invocation& invocation, const ExercisePackOptions& options);

struct ExerciseVerifyOptions {
  std::vector<std::string> ids;
  bool verbose = false;
  unsigned jobs = 0;  ///< 0 is one for each core.
  JudgingOptions judging;
};
Exit exercise_verify_command(const Invocation& invocation, const ExerciseVerifyOptions& options);

/// What CMake's rules call. It returns any exit code, because CTest has one for a skipped test.
struct StepOptions {
  std::string name;
  std::vector<std::string> operands;
};
int step_command(const Invocation& invocation, const StepOptions& options);

}  // namespace workbook
