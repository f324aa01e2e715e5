/// @file
/// A product y = Ax on the device, and the means to time and check a kernel that computes it.
#pragma once

#include <cmath>
#include <string>
#include <vector>
#include <wb/lesson.cuh>

#include "matrices.cuh"

/// What a kernel sees of a CSR matrix.
struct CsrView {
  int rows;
  const int* row_start;
  const int* column;
  const float* value;
};

/// A test matrix with a random x, room for y, and the host's answer in double precision.
class Problem {
 public:
  explicit Problem(const std::string& matrix_name)
      : Problem(matrix_name, test_matrix(matrix_name)) {}

  Problem(std::string matrix_name, Csr matrix)
      : name(std::move(matrix_name)),
        host(std::move(matrix)),
        row_start_(host.row_start),
        column_(host.column),
        value_(host.value),
        x_(wb::random_floats(host.rows(), -1, 1)),
        y_(host.rows()),
        expected_(host.rows()),
        tolerance_(host.rows()) {
    const std::vector<float> host_x = x_.to_host();
    for (int row = 0; row < host.rows(); ++row) {
      double sum = 0;
      double magnitude = 0;
      for (int i = host.row_start[row]; i < host.row_start[row + 1]; ++i) {
        const double term = static_cast<double>(host.value[i]) * host_x[host.column[i]];
        sum += term;
        magnitude += std::fabs(term);
      }
      expected_[row] = sum;
      // Terms cancel, so the rounding error scales with their size, and not with their sum.
      tolerance_[row] = static_cast<float>(4e-6 * magnitude);
    }
  }

  CsrView csr() const { return {host.rows(), row_start_.data(), column_.data(), value_.data()}; }
  const float* x() const { return x_.data(); }
  float* y() const { return y_.data(); }

  /// Times `multiply`, checks every row of the y that it leaves, and returns useful GFLOP/s.
  template <class Multiply>
  wb::Measurement measure(const std::string& method, Multiply multiply) {
    y_.fill_bytes(0x7f);  // Enormous floats, so that a row which is not written fails the check.
    const wb::Measurement time = wb::time_ms(multiply, wb::Repeats{.warm_ups = 2, .samples = 9});
    const std::vector<float> result = y_.to_host();
    bool correct = true;
    for (std::size_t row = 0; row < result.size(); ++row) {
      correct &= std::fabs(result[row] - expected_[row]) <= tolerance_[row];
    }
    wb::check(method + " agrees with the host on the " + name + " matrix", correct);
    return wb::gigaflops(2.0 * host.entries(), time);
  }

  /// Adds a bar to `chart`, and records the rate as the value MATRIX_KEY.
  void report(wb::Chart& chart, const std::string& key, const std::string& label,
              const wb::Measurement& rate) const {
    chart.add(label, name, rate);
    wb::value(name + "_" + key, rate, "GFLOP/s");
  }

  const std::string name;
  const Csr host;

 private:
  wb::DeviceBuffer<int> row_start_, column_;
  wb::DeviceBuffer<float> value_, x_, y_;
  std::vector<double> expected_;
  std::vector<float> tolerance_;
};

/// An empty chart for `Problem::report`.
inline wb::Chart speed_chart(const std::string& methods) {
  return {.name = "speeds",
          .x_label = "Matrix",
          .y_label = "Useful arithmetic (GFLOP/s)",
          .alt = "The speed on each matrix of " + methods + "."};
}
