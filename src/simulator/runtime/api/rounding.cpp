// Arithmetic in a chosen rounding mode. Operands and results pass through volatile variables, which
// keeps each operation between the two changes of mode.
#include <cfenv>
#include <cmath>

#include "simulator/device/calls.h"

namespace wbsim {
namespace {

template <class Result, class Compute>
Result rounded(Rounding mode, Compute compute) {
  constexpr int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  if (mode == Rounding::rn) return static_cast<Result>(compute());
  std::fesetround(modes[static_cast<int>(mode)]);
  const volatile auto result = static_cast<Result>(compute());
  std::fesetround(FE_TONEAREST);
  return result;
}

template <class T>
T arithmetic(RoundedOp op, Rounding mode, T first, T second, T third) {
  const volatile T a = first, b = second, c = third;
  return rounded<T>(mode, [&]() -> T {
    if (op == RoundedOp::add) return a + b;
    if (op == RoundedOp::multiply) return a * b;
    if (op == RoundedOp::divide) return a / b;
    return op == RoundedOp::square_root ? std::sqrt(a) : std::fma(a, b, c);
  });
}

/// A long double holds every 64-bit integer and every double, so there is only one rounding.
template <class T>
T narrowed(Rounding mode, long double exact) {
  const volatile long double value = exact;
  return rounded<T>(mode, [&] { return value; });
}

long double exact_value(Bits bits, int is_signed) {
  if (is_signed != 0) return from_bits<long long>(bits);
  return bits;
}

}  // namespace

float wbsim_round_float(RoundedOp op, Rounding mode, float a, float b, float c) {
  return arithmetic(op, mode, a, b, c);
}

double wbsim_round_double(RoundedOp op, Rounding mode, double a, double b, double c) {
  return arithmetic(op, mode, a, b, c);
}

float wbsim_narrow(Rounding mode, double value) {
  return narrowed<float>(mode, value);
}

float wbsim_integer_to_float(Rounding mode, Bits value, int is_signed) {
  return narrowed<float>(mode, exact_value(value, is_signed));
}

double wbsim_integer_to_double(Rounding mode, Bits value, int is_signed) {
  return narrowed<double>(mode, exact_value(value, is_signed));
}

}  // namespace wbsim
