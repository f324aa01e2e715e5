#include <csignal>

#include "capture/events.hpp"
#include "capture/findings.hpp"
#include "capture/resources.hpp"
#include "lessons.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

std::string text_of(const Record& record, const std::string& name) {
  return std::get<Console>(record.find_output(name)->content).text;
}

TEST(Events, SplitTheOutputIntoSections) {
  Record record;
  EXPECT_THAT(
      read_events(
          "a@T section {\"name\":\"s\"}\nb\n@X value {}\n@T section {\"name\":\"console\"}\nc\n"
          "@T value {\"name\":\"v\",\"value\":2,\"unit\":\"ms\"}\n",
          "@T ", record),
      IsEmpty());
  EXPECT_EQ(text_of(record, "console"), "ac\n");
  EXPECT_EQ(text_of(record, "s"), "b\n@X value {}\n");
  EXPECT_EQ(std::get<Number>(record.datum("v")).value, 2);
}

TEST(Events, RefuseBadAndRepeatedNames) {
  Record record;
  const std::string value = "@T value {\"name\":\"v\",\"value\":2,\"unit\":\"\"}\n";
  EXPECT_THAT(
      read_events(value + value + "@T section {\"name\":\"a b\"}\n@T value {\n", "@T ", record),
      ElementsAre(HasSubstr("twice"), HasSubstr("no name"), HasSubstr("garbled")));
}

TEST(Output, IsCleanedToText) {
  EXPECT_EQ(clean_output("\x1b[1;31mred\x1b[0m\r\n\xff\a线程"), "red\n\uFFFD线程");
}

TEST(Findings, OfTheSanitizerAreHeldAgainstTheMarks) {
  const Lesson lesson = lesson_of(
      "a();\nb();  // expect: race\nc();\nd();  // expect: misaligned\n"
      "e();  // expect: hang on sim\n");
  const auto invalid_write = [](const std::string& thread) {
    return "========= Invalid __global__ write of size 4 bytes\n=========     at k(int *)+0x50 in "
           "1.1-y.cu:3\n"
           "=========     by thread (" +
           thread +
           ",0,0) in block (0,0,0)\n=========     Access to 0x7f00 is out of bounds\n========= \n";
  };
  const auto findings = read_sanitizer_log(
      "========= COMPUTE-SANITIZER\n========= Error: Race reported between Write access at "
      "k()+0x70 in 1.1-y.cu:1\n"
      "=========     and Read access at k()+0x90 in 1.1-y.cu:2 [256 hazards]\n========= \n" +
          invalid_write("64") + invalid_write("65") + "========= ERROR SUMMARY: 3 errors\n",
      lesson);
  ASSERT_EQ(findings.size(), 2U);
  const auto marks = expectations_for(lesson, Backend::gpu);
  EXPECT_THAT(unexpected_findings(findings, marks, "it", lesson),
              ElementsAre(StartsWith(lesson_path + ":3: error: out-of-bounds:")));
  EXPECT_THAT(unmet_expectations(findings, marks, "it"),
              ElementsAre(StartsWith(lesson_path + ":4: error: this line expects misaligned")));
}

TEST(Findings, OfTheCompilerMustSayWhatTheMarkQuotes) {
  const Lesson lesson = lesson_of("a b;  // expect: compile-error \"undefined\"\n");
  const auto is_met_by = [&](const std::string& message) {
    return unmet_expectations(read_compiler_log(lesson_path + message, lesson),
                              compiler_expectations(lesson), "nvcc")
        .empty();
  };
  EXPECT_TRUE(is_met_by("(1): error: identifier \"a\" is undefined"));
  EXPECT_FALSE(is_met_by("(1): error: expected a \";\""));
  EXPECT_FALSE(is_met_by("(1): warning #1-D: undefined"));
}

TEST(Resources, AreReadForEachKernel) {
  const auto kernels = read_resource_report(R"(ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function '_Z6mirrorILi32EEvPi' for 'sm_90'
ptxas info    : Function properties for _Z6mirrorILi32EEvPi
    64 bytes stack frame, 8 bytes spill stores, 4 bytes spill loads
ptxas info    : Used 10 registers, used 0 barriers, 256 bytes smem
ptxas info    : Function properties for _Z6helperv
    16 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads)");
  ASSERT_EQ(kernels.size(), 1U);
  const KernelResources& kernel = kernels[0];
  EXPECT_EQ(kernel.kernel, "mirror<32>");
  EXPECT_THAT(
      (std::vector{kernel.registers, kernel.stack_bytes, kernel.spill_bytes, kernel.shared_bytes}),
      ElementsAre(10, 64, 8, 256));
}

TEST(Processes, EndInEachWay) {
  const Outcome plain = run(
      {.arguments = {"sh", "-c", "cat; echo $A; echo e >&2; exit 3"}, .environment = {{"A", "b"}}});
  EXPECT_EQ(plain.out + plain.err + std::to_string(plain.code), "b\ne\n3");
  EXPECT_EQ(run({{"sh", "-c", "kill -SEGV $$"}}).end, Outcome::End::signalled);
  EXPECT_EQ(run({.arguments = {"sleep", "600"}, .time_limit = 0.1}).end, Outcome::End::timed_out);
  EXPECT_EQ(run({.arguments = {"yes"}, .output_limit = mebibyte}).end, Outcome::End::flooded);
  EXPECT_THAT(error_of([] { run({{"no-such-program"}}); }),
              HasSubstr("cannot run no-such-program"));
}

// A survivor would hold the lock, and the test would run into its time limit.
TEST(Processes, LeaveNoChildBehind) {
  const ScratchFolder scratch;
  const fs::path lock = scratch.path() / "lock";
  EXPECT_TRUE(run({{"sh", "-c", "exec 9>\"$0\"; flock 9; sleep 3600 &", lock}}).succeeded());
  const FileLock taken(lock);
}

TEST(Processes, EndWhenTheirParentIsKilled) {
  const ScratchFolder scratch;
  const fs::path lock = scratch.path() / "lock";
  EXPECT_EXIT(run({{"sh", "-c", "exec 9>\"$0\"; flock 9; kill -KILL $PPID; sleep 3600", lock}}),
              testing::KilledBySignal(SIGKILL), "");
  const FileLock taken(lock);
}

TEST(ScratchFolder, GoesEvenIfItsOwnerIsKilled) {
  const ScratchFolder temporary;
  const auto fill_one_and_die = [&] {
    setenv("TMPDIR", temporary.path().c_str(), 1);
    const ScratchFolder scratch;
    write_file(scratch.path() / "a/b", "");
    raise(SIGKILL);
  };
  EXPECT_EXIT(fill_one_and_die(), testing::KilledBySignal(SIGKILL), "");
  while (!fs::is_empty(temporary.path())) usleep(1000);  // Or runs into the test's time limit.
}

}  // namespace
}  // namespace workbook
