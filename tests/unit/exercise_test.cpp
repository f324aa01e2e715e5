#include <gmock/gmock.h>

#include <cmath>

#include "exercise/program.hpp"

namespace workbook {
namespace {

template <class T>
std::string bytes_of(T element) {
  return {reinterpret_cast<const char*>(&element), sizeof element};
}

/// An output of one element, read as a checker prints it.
template <class T>
Operand output_of(char type, T expected, int tolerance = 0) {
  return read_cases(std::string("case\noutput ") + type + " 0 1 " + std::to_string(tolerance) +
                        " 0 0 out\nafter " + std::to_string(sizeof expected) + '\n' +
                        bytes_of(expected),
                    {"checker"})[0]
      .operands[0];
}

std::string verdict_on(const Operand& output, const std::string& bytes) {
  const auto difference = compare_elements(output, {output.after.type, bytes});
  return difference ? describe_difference(*difference) : "right";
}

TEST(Poison, NeverLiesWithinTheTolerance) {
  for (int expected = 1; expected < 255; ++expected) {
    const Operand output = output_of<unsigned char>('b', expected, 1);
    EXPECT_NE(verdict_on(output, output.before.bytes), "right") << expected;
    for (const int actual : {expected - 1, expected, expected + 1}) {
      EXPECT_EQ(verdict_on(output, bytes_of<unsigned char>(actual)), "right") << expected;
    }
  }
}

TEST(Difference, ClaimsOnlyWhatTheValueShows) {
  using testing::HasSubstr;
  using testing::Not;
  const Operand real = output_of('f', 0.5F);
  EXPECT_THAT(verdict_on(real, real.before.bytes), HasSubstr("was never written"));
  EXPECT_THAT(verdict_on(real, bytes_of(NAN)), AllOf(HasSubstr("inf/inf"), HasSubstr("reading")));
  EXPECT_THAT(verdict_on(real, bytes_of(2.0F)), HasSubstr("but is 2.\nWrong"));

  const Operand count = output_of('i', 3);
  EXPECT_THAT(verdict_on(count, bytes_of<int>(count.before.at(0) + 3)), HasSubstr("read before"));
  EXPECT_THAT(verdict_on(count, bytes_of(-4)), HasSubstr("but is -4.\nWrong"));

  const Operand level = output_of<unsigned char>('b', 7);
  EXPECT_THAT(verdict_on(level, level.before.bytes), Not(HasSubstr("never")));
}

TEST(CompilerLog, BlamesTheHarnessOnlyForAFirstErrorThere) {
  for (const char* log : {"harness:3:3: error: no add\na.cu:9:1: error: later",
                          "harness(3): error: no add", "harness:3: undefined reference to `add'"}) {
    EXPECT_TRUE(fails_in_harness(log)) << log;
  }
  for (const char* log :
       {"a.cu:1:1: warning: unused\n  error == 2;\na.cu:2:2: error: no x\nharness:1:1: error: y",
        "a.cu:4: undefined reference to `f'", "workbook-simcc: error: cannot run 'clang'", ""}) {
    EXPECT_FALSE(fails_in_harness(log)) << log;
  }
}

}  // namespace
}  // namespace workbook
