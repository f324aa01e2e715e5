// The runtime rounds without the processor's modes, so here the processor is the judge.
#include <gtest/gtest.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "simulator/device/calls.h"

namespace wbsim {
namespace {

constexpr std::pair<Rounding, int> modes[] = {{Rounding::rn, FE_TONEAREST},
                                              {Rounding::rz, FE_TOWARDZERO},
                                              {Rounding::ru, FE_UPWARD},
                                              {Rounding::rd, FE_DOWNWARD}};

template <class T, class Compute>
void expect_as_processor(T ours, int mode, Compute compute) {
  std::fesetround(mode);
  const volatile T theirs = compute();
  std::fesetround(FE_TONEAREST);
  if (std::isnan(ours) && std::isnan(theirs)) return;
  ASSERT_EQ(to_bits(ours), to_bits<T>(theirs)) << "in mode " << mode;
}

template <class T>
std::vector<T> awkward_numbers() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> numbers{0,
                         1,
                         3,
                         T(1) / 3,
                         1 + Limits::epsilon(),
                         Limits::denorm_min(),
                         Limits::min(),
                         Limits::max(),
                         Limits::infinity()};
  std::mt19937_64 random(1);
  for (int i = 0; i < 3; ++i) numbers.push_back(from_bits<T>(random()));
  for (const T number : std::vector(numbers)) numbers.push_back(-number);
  return numbers;
}

template <class T>
void expect_arithmetic(T (*round)(RoundedOp, Rounding, T, T, T)) {
  const std::vector<T> numbers = awkward_numbers<T>();
  for (const auto& [ours, mode] : modes) {
    for (const volatile T a : numbers) {
      expect_as_processor(round(RoundedOp::square_root, ours, a, 0, 0), mode,
                          [&] { return std::sqrt(a); });
      for (const volatile T b : numbers) {
        expect_as_processor(round(RoundedOp::add, ours, a, b, 0), mode, [&] { return a + b; });
        expect_as_processor(round(RoundedOp::multiply, ours, a, b, 0), mode, [&] { return a * b; });
        expect_as_processor(round(RoundedOp::divide, ours, a, b, 0), mode, [&] { return a / b; });
        for (const volatile T c : numbers) {
          expect_as_processor(round(RoundedOp::fma, ours, a, b, c), mode,
                              [&] { return std::fma(a, b, c); });
        }
      }
    }
  }
}

TEST(Rounding, ArithmeticIsTheProcessors) {
  expect_arithmetic(wbsim_round_float);
  expect_arithmetic(wbsim_round_double);
}

TEST(Rounding, ConversionsAreTheProcessors) {
  for (const auto& [ours, mode] : modes) {
    for (const volatile double real : awkward_numbers<double>()) {
      expect_as_processor(wbsim_narrow(ours, real), mode, [&] { return static_cast<float>(real); });
      const volatile auto whole = from_bits<long long>(to_bits<double>(real) | 1);
      expect_as_processor(wbsim_integer_to_float(ours, whole, 1), mode,
                          [&] { return static_cast<float>(whole); });
      expect_as_processor(wbsim_integer_to_double(ours, whole, 1), mode,
                          [&] { return static_cast<double>(whole); });
    }
  }
}

}  // namespace
}  // namespace wbsim
