#include "driver/test_suites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <thread>

#include "capture/toolkit.hpp"
#include "driver/engine.hpp"
#include "driver/installation.hpp"
#include "support/process.hpp"

namespace workbook {
namespace {

/// Empty if the options select none of a suite's tests.
using Result = std::optional<Exit>;

bool selects_a_test(const fs::path& build, const std::vector<std::string>& options) {
  Command command{{"ctest", "--test-dir", build, "--show-only"}};
  command.arguments.insert(command.arguments.end(), options.begin(), options.end());
  return options.empty() || run(command).out.find("Total Tests: 0\n") == std::string::npos;
}

Exit run_ctest(const fs::path& build, const std::vector<std::string>& options) {
  Command command{.arguments = {"ctest", "--test-dir", build, "--output-on-failure", "--parallel",
                                std::to_string(std::max(1U, std::thread::hardware_concurrency()))},
                  .on_out = to_stdout,
                  .on_err = to_stderr};
  command.arguments.insert(command.arguments.end(), options.begin(), options.end());
  return run(command).succeeded() ? Exit::ok : Exit::failed;
}

Result test_tool(const std::vector<std::string>& options) {
  const Command build{.arguments = {"cmake", "--build", installation().build, "--target", "tests"},
                      .on_out = to_stderr,
                      .on_err = to_stderr};
  if (!run(build).succeeded()) return Exit::bad_input;
  if (!selects_a_test(installation().build, options)) return std::nullopt;
  fmt::print(stderr, "Testing the workbook's own code.\n");
  return run_ctest(installation().build, options);
}

Result test_lessons(const Course& course, const Target& target,
                    const std::vector<std::string>& options) {
  const Hardware& hardware = target.hardware;
  if (!hardware.machine && (target.backend != Backend::gpu || hardware.nvcc.empty())) {
    const bool nvcc_is_unfit =
        target.backend == Backend::gpu && hardware.why_no_nvcc != nvcc_is_absent;
    fmt::print(stderr, "Skipping the {} back end: {}.\n", name_of(target.backend),
               nvcc_is_unfit ? hardware.why_no_nvcc : hardware.obstacle);
    return std::nullopt;
  }
  Engine engine(course, target);
  if (!selects_a_test(engine.folder(), options)) return std::nullopt;
  if (hardware.machine) {
    fmt::print(stderr, "Testing the lessons on: {}.\n", hardware.machine->name);
  } else {
    fmt::print(stderr, "Compiling the lessons with nvcc. Their runs are skipped: {}.\n",
               hardware.obstacle);
  }
  const Exit compiled = engine.build({"all"});
  return std::max(compiled, run_ctest(engine.folder(), options));
}

Exit worst_of(std::initializer_list<Result> results) {
  const Result worst = std::max(results);
  if (!worst) throw Error("these options select no test");
  return *worst;
}

}  // namespace

bool has_tests_of_the_tool(const fs::path& course) {
  std::error_code no_such_folder;
  return !installation().build.empty() &&
         fs::equivalent(course, installation().project, no_such_folder) &&
         fs::exists(course / "tests");
}

Exit run_test_suites(const Course& course, WantedBackend backend,
                     const std::vector<std::string>& ctest_options) {
  if (backend) {
    return worst_of({test_lessons(course, choose_target(backend), ctest_options)});
  }
  const Target gpu{Backend::gpu, probe(Backend::gpu)};
  const Target simulator{Backend::sim, probe(Backend::sim)};
  if (!gpu.hardware.machine && !simulator.hardware.machine) {
    throw Error("no lesson can run: " + gpu.hardware.obstacle + ", and " +
                simulator.hardware.obstacle);
  }
  const bool is_ours = has_tests_of_the_tool(course.root);
  const Exit exit = worst_of({is_ours ? test_tool(ctest_options) : std::nullopt,
                              test_lessons(course, gpu, ctest_options),
                              test_lessons(course, simulator, ctest_options)});
  fmt::print(stderr, "{}\n",
             exit == Exit::ok ? "No test failed." : "Some tests failed: see above.");
  return exit;
}

}  // namespace workbook
