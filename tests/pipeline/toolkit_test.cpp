// Whether toolkit, host compiler, driver and card fit together. All four are mocks.
#include "capture/hardware_file.hpp"
#include "scratch_course.hpp"

namespace workbook {
namespace {

/// It accepts only the host compiler that $WANTED_HOST ends with, if that is set.
constexpr const char* mock_nvcc = R"(#!/bin/sh
case $* in
  --version) echo "Cuda compilation tools, release 0.0, V$NVCC_VERSION" ;;
  --list-gpu-code) printf 'sm_%s\n' $NVCC_ARCHITECTURES ;;
  *-cubin*) echo 'nvcc fatal   : something else is wrong' && exit 1 ;;
  *"$WANTED_HOST") echo trial >>"$0.trials" ;;
  *) echo 'host_config.h:132:2: error: #error -- unsupported GNU version! More words' && exit 1 ;;
esac
)";

class MockToolkit : public ScratchCourse {
 protected:
  MockToolkit() {
    add_program("nvcc", mock_nvcc);
    environment = {{"WORKBOOK_NO_BROWSER", "1"},
                   {"CUDACXX", programs / "nvcc"},
                   {"CUDAHOSTCXX", ""},
                   {"PATH", programs.string() + ":" + std::getenv("PATH")},
                   {"NVCC_VERSION", "13.0.88"},
                   {"NVCC_ARCHITECTURES", "75 80 86 90 100 120"},
                   {"XDG_CACHE_HOME", scratch.path() / "cache"},
                   {"LD_LIBRARY_PATH", installation().build / "tests/mock"}};
    write("1.1-a.cu", "// %%\n#include <cstdio>\nint main() { std::puts(\"It ran.\"); }\n");
  }

  void add_program(const std::string& name, const std::string& script) const {
    write_file(programs / name, script);
    fs::permissions(programs / name, fs::perms::owner_all);
  }

  Hardware probed() const { return parse_hardware(workbook("step describe gpu", 0)).value(); }

  /// `auto` runs the lesson on the simulator, `gpu` refuses, and both and the doctor give the reason.
  void expect_obstacle(const std::string& reason) const {
    EXPECT_THAT(workbook("run 1.1", 0),
                AllOf(HasSubstr("Using the simulator, because " + reason), HasSubstr("It ran.")));
    EXPECT_THAT(workbook("run 1.1 --backend gpu", 2), HasSubstr("cannot use a GPU: " + reason));
    const Command doctor{.arguments = {installation().project / "workbook", "doctor"},
                         .environment = environment};
    EXPECT_THAT(run(doctor).out, HasSubstr("missing: " + reason));
  }

  const fs::path programs = scratch.path() / "programs";
};

TEST_F(MockToolkit, ACardThatIsTooOldGetsTheSimulator) {
  environment["MOCK_ARCHITECTURE"] = "61";
  expect_obstacle(
      "nvcc 13.0.88 cannot compile for this GPU, whose compute capability is 6.1; install an "
      "older");
}

TEST_F(MockToolkit, ACardThatIsTooNewGetsTheSimulator) {
  environment["MOCK_ARCHITECTURE"] = "120";
  EXPECT_EQ(probed().architecture, "120");
  environment["NVCC_VERSION"] = "12.0.76";
  environment["NVCC_ARCHITECTURES"] = "50 61 75 86 90";
  expect_obstacle(
      "nvcc 12.0.76 cannot compile for this GPU, whose compute capability is 12.0; install the "
      "newest");
  EXPECT_EQ(probed().architecture, "75");
}

TEST_F(MockToolkit, TheDriverMustBeOfTheToolkitsMajorVersionOrLater) {
  environment["MOCK_DRIVER"] = "12040";
  EXPECT_EQ(probed().obstacle,
            "the driver is for CUDA 12.4, and cannot run what nvcc 13.0.88 compiles; update the "
            "driver, or install the CUDA Toolkit 12.x");
  environment["NVCC_VERSION"] = "12.9.86";
  EXPECT_EQ(probed().obstacle, "");
}

TEST_F(MockToolkit, TheFirstReleaseOfCuda12IsUsedWithAWarning) {
  const std::string warning = "warning: nvcc 12.0 drops the designated initialisers";
  // CMake then finds that the mock compiles nothing.
  EXPECT_THAT(workbook("run 1.1", 2), AllOf(HasSubstr("Using the GPU"), Not(HasSubstr(warning))));
  environment["NVCC_VERSION"] = "12.0.76";
  EXPECT_THAT(workbook("run 1.1", 2), AllOf(HasSubstr("Using the GPU"), HasSubstr(warning)));
}

TEST_F(MockToolkit, ACardThatAllowsNoProgramsIsNotUsed) {
  environment["MOCK_COMPUTE_MODE"] = "2";
  EXPECT_THAT(probed().obstacle, HasSubstr("compute mode allows no programs"));
}

TEST_F(MockToolkit, AHostCompilerIsChosenOnceOrItsLackIsExplained) {
  environment["WANTED_HOST"] = "/g++-17";
  EXPECT_THAT(
      probed().obstacle,
      AllOf(HasSubstr("does not work with any g++ here (error: #error -- unsupported GNU version)"),
            HasSubstr("CUDAHOSTCXX")));
  add_program("g++-17", "");
  add_program("g++-18", "");
  EXPECT_EQ(probed().host_compiler, programs / "g++-17");
  EXPECT_EQ(probed().host_compiler, programs / "g++-17");
  EXPECT_EQ(read_file(programs / "nvcc.trials"), "trial\n");

  environment["CUDAHOSTCXX"] = "g++-18";
  EXPECT_THAT(probed().obstacle, HasSubstr("does not work with g++-18"));
}

TEST_F(MockToolkit, AnOldNvccFailsNoLessonOnTheSimulator) {
  write("1.1-a.cu", R"(// %% try-compile: BROKEN
// :::{output} BROKEN
// :::
int main() {
#ifdef BROKEN
  return missing;  // expect: compile-error
#endif
})");
  EXPECT_THAT(workbook("test --backend sim", 1), HasSubstr("something else is wrong"));
  environment["NVCC_VERSION"] = "11.8.89";
  EXPECT_THAT(workbook("test -- --verbose", 0),
              AllOf(HasSubstr("Skipping the gpu back end: nvcc 11.8.89 is too old"),
                    HasSubstr("not measured: BROKEN (nvcc 11.8.89 is too old")));
}

}  // namespace
}  // namespace workbook
