// Arithmetic in a chosen rounding mode. WebAssembly only rounds to nearest, so this does that, finds
// out exactly on which side the true result lies, and moves to the neighbour if the mode wants it.
#include <array>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "simulator/device/calls.h"

namespace wbsim {
namespace {

struct Product {
  double left, right;
};

/// A sum of products of finite doubles without any rounding: one long number in fixed point.
class ExactSum {
 public:
  ExactSum(std::initializer_list<Product> products) {
    for (const auto& [left, right] : products) {
      for (const Piece& one : pieces_of(left)) {
        for (const Piece& other : pieces_of(right)) {
          const int position = one.exponent + other.exponent - 2 * least_exponent;
          limbs_[position / 64] += Limb{one.whole * other.whole} * (Limb{1} << position % 64);
        }
      }
    }
  }

  int sign() const {
    Limb carry = 0;
    bool has_bits = false;
    for (const Limb limb : limbs_) {
      carry += limb;
      has_bits |= static_cast<unsigned long long>(carry) != 0;
      carry >>= 64;
    }
    return carry < 0 ? -1 : has_bits || carry > 0 ? 1 : 0;
  }

 private:
  using Limb = __int128_t;  // Stands for 64 bits, and has room for what they carry.
  struct Piece {
    long long whole;  ///< Of at most 27 bits, so that two can be multiplied.
    int exponent;
  };
  static constexpr int digits = std::numeric_limits<double>::digits;
  static constexpr int least_exponent = std::numeric_limits<double>::min_exponent - 2 * digits;
  static constexpr int exponents = std::numeric_limits<double>::max_exponent - least_exponent;

  static std::array<Piece, 2> pieces_of(double number) {
    int exponent = 0;
    const auto whole = static_cast<long long>(std::ldexp(std::frexp(number, &exponent), digits));
    constexpr int half = 27;
    return {{{whole % (1 << half), exponent - digits},
             {whole / (1 << half), exponent - digits + half}}};
  }

  std::array<Limb, 2 * exponents / 64 + 1> limbs_{};
};

/// `error` has the sign of the true result minus `nearest`.
template <class T>
T redirected(Rounding mode, T nearest, int error) {
  const bool goes_up = mode == Rounding::ru || (mode == Rounding::rz && nearest < 0);
  const bool goes_down = mode == Rounding::rd || (mode == Rounding::rz && nearest > 0);
  constexpr T infinity = std::numeric_limits<T>::infinity();
  if (goes_up && error > 0) return std::nextafter(nearest, infinity);
  return goes_down && error < 0 ? std::nextafter(nearest, -infinity) : nearest;
}

template <class T>
T to_nearest(RoundedOp op, T a, T b, T c) {
  if (op == RoundedOp::add) return a + b;
  if (op == RoundedOp::multiply) return a * b;
  if (op == RoundedOp::divide) return a / b;
  return op == RoundedOp::square_root ? std::sqrt(a) : std::fma(a, b, c);
}

int error_of(RoundedOp op, double a, double b, double c, double nearest) {
  const bool is_exact = !std::isfinite(a) || !std::isfinite(b) || !std::isfinite(c) ||
                        std::isnan(nearest) || (op == RoundedOp::divide && b == 0);
  if (is_exact) return 0;
  if (std::isinf(nearest)) return nearest > 0 ? -1 : 1;
  if (op == RoundedOp::add) return ExactSum{{a, 1}, {b, 1}, {nearest, -1}}.sign();
  if (op == RoundedOp::divide) return ExactSum{{a, 1}, {-nearest, b}}.sign() * (b > 0 ? 1 : -1);
  if (op == RoundedOp::square_root) return ExactSum{{a, 1}, {-nearest, nearest}}.sign();
  return ExactSum{{a, b}, {op == RoundedOp::fma ? c : 0, 1}, {nearest, -1}}.sign();
}

template <class T>
T arithmetic(RoundedOp op, Rounding mode, T a, T b, T c) {
  const T nearest = to_nearest(op, a, b, c);
  if (mode == Rounding::rn) return nearest;
  const int error = error_of(op, a, b, c, nearest);
  // Terms that cancel exactly give -0 when rounding down, and +0 in every other mode.
  if (mode == Rounding::rd && nearest == 0 && error == 0) {
    const auto zero = [](bool has_negative_term) { return has_negative_term ? -T{0} : T{0}; };
    if (op == RoundedOp::add) return zero(std::signbit(a) || std::signbit(b));
    if (op == RoundedOp::fma) return zero(std::signbit(a) != std::signbit(b) || std::signbit(c));
  }
  return redirected(mode, nearest, error);
}

/// A long double holds every 64-bit integer and every double, so it compares them exactly.
template <class T>
T narrowed(Rounding mode, long double exact) {
  const auto nearest = static_cast<T>(exact);
  return redirected(mode, nearest, exact > nearest ? 1 : exact < nearest ? -1 : 0);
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
