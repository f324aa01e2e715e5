// %%
// # Which numbers can a float hold?
// Thirty-two bits give about four billion patterns, and they must cover everything from $10^{-45}$
// to $10^{38}$. The numbers that have a pattern are called *representable*. Nearly every real
// number is not. This lesson shows how large the gaps between floats are, and what happens close to
// zero.

// %% fold: Includes
#include <bit>
#include <cfloat>
#include <cmath>
#include <wb/lesson.cuh>

#include "spelling.cuh"

// %%
// ## Counting until it stops
// The kernel counts upwards in a `float`, and stops when adding one makes no difference.

/// Adds one until the number no longer changes.
__global__ void count_until_stuck(float number, float* last) {
  while (number + 1 != number) number += 1;
  *last = number;
}

// %%
// ::::{predict} Does it get as far as an `int` would, to about two billion?
// No. It stops at {value}`stuck_at`, which is $2^{24}$. The next integer needs 25 significant bits,
// and a float has 24: the 23 of its fraction and the leading 1. A large photograph has more pixels
// than that, so never keep an index or a count in a `float`. (To save time, our counter starts at
// sixteen million.)
// ::::
//
// ## The gap to the next float
// The pattern is easiest to see in a much smaller format. With only two fraction bits, the
// significand can be 1, 1.25, 1.5 or 1.75. Each exponent multiplies those four values by another
// power of two.
//
// :::{diagram} number-line
// The representable numbers up to 8, in a format with two fraction bits whose powers of two start
// at $2^0$. The gap doubles at 2 and again at 4. The *subnormal* numbers on the left are explained
// below.
// :::
//
// Now we measure the gaps of real floats. Positive floats are in the same order as their bits
// ({lesson}`7.1`), so adding one to the bits gives the next float up. The distance between the two
// is one **unit in the last place**, or ULP.

/// Measures the distance from each positive number to the next float.
__global__ void measure_gaps(const float* numbers, float* gaps, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float next = __uint_as_float(__float_as_uint(numbers[i]) + 1);
  gaps[i] = next - numbers[i];
}

// %% fold: Charting the gaps
std::vector<float> gaps_above(const std::vector<float>& numbers) {
  const int count = static_cast<int>(numbers.size());
  const wb::DeviceBuffer<float> input(numbers), output(count);
  measure_gaps<<<wb::blocks_for(count, 128), 128>>>(input.data(), output.data(), count);
  std::vector<float> expected;
  for (float number : numbers) expected.push_back(std::nextafter(number, INFINITY) - number);
  std::vector<float> gaps = output.to_host();
  wb::check_equal("the gaps agree with the host's nextafter", gaps, expected);
  return gaps;
}

void chart_ordinary_gaps() {
  std::vector<float> numbers;
  for (int eighths = 4; eighths < 128; ++eighths) numbers.push_back(0.125f * eighths);
  const std::vector<float> gaps = gaps_above(numbers);
  wb::Chart chart{.name = "gaps",
                  .draw = wb::Draw::lines,
                  .x_label = "Number",
                  .y_label = "Gap to the next float (millionths)",
                  .alt = "A staircase whose height doubles at 1, 2, 4 and 8."};
  for (std::size_t i = 0; i < gaps.size(); ++i) chart.add(numbers[i], 1e6 * gaps[i]);
  wb::show(chart);
}

void chart_tiny_gaps() {
  std::vector<float> numbers;
  for (int power = -149; power <= -105; ++power) numbers.push_back(std::ldexp(1.0f, power));
  const std::vector<float> gaps = gaps_above(numbers);
  wb::Chart chart{.name = "tiny_gaps",
                  .draw = wb::Draw::lines,
                  .x_label = "Number (power of two)",
                  .y_label = "Gap to the next float (power of two)",
                  .alt = "The gap shrinks with the number down to the power -126, then is level."};
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    chart.add(std::ilogb(numbers[i]), std::ilogb(gaps[i]));
  }
  wb::show(chart);
  wb::value("smallest_gap", decimal(gaps.front()));
  wb::value("smallest_normal", decimal(FLT_MIN));
}

// %%
// :::{output} gaps
// :::
// Each interval from one power of two to the next holds the same number of floats, $2^{23}$, evenly
// spaced. Each interval is twice as long as the one before, so its gaps are twice as large. A float
// therefore has a nearly constant *relative* precision: the gap is always about one ten-millionth
// of the number. At $2^{24}$ the gap reaches 2, which is what stopped the counter.
//
// ## The last gap before zero
// If the significand always began with 1, no float could be zero. So the exponent field 0 is
// special: the leading digit becomes 0, and the number is $f \times 2^{-149}$, where $f$ is the
// fraction field. Apart from zero itself, these numbers are called **subnormal**, or *denormal*.
// Floats with the leading 1 are called *normal*.
//
// :::{output} tiny_gaps
// :::
// Below the smallest normal float, {value}`smallest_normal`, the gap stops shrinking and stays at
// {value}`smallest_gap`. So subnormals go down to zero in equal steps, and lose one significant bit
// each time that the number is halved. This is called *gradual underflow*. It guarantees that two
// different floats never have a difference of zero. After `if (a != b)`, you can be sure that
// dividing by `a - b` does not divide by zero.
//
// The alternative is to replace every subnormal result by zero, which is called *flushing to zero*.
// The kernel subtracts two tiny normal numbers, and shows the result both ways.

/// Subtracts with subnormals, and with an imitation of flushing them to zero.
__global__ void subtract_tiny(float a, float b, float* differences) {
  const float difference = a - b;
  differences[0] = difference;
  differences[1] = fabsf(difference) < FLT_MIN ? 0.0f : difference;
}

// %%
// The difference is {value}`gradual_difference`; flushed, it is {value}`flushed_difference`. CUDA
// keeps subnormals unless you compile with `-ftz=true`, which `--use_fast_math` also turns on.
//
// ## Do subnormals cost time?
// Many CPUs are much slower on subnormals. To test the GPU, we time the same chain of
// multiplications and additions twice. With a `factor` of 0.5, the number approaches twice
// `offset`. So an `offset` of 1 keeps it normal, and a subnormal `offset` keeps it subnormal.

/// Repeats `number = number * factor + offset`.
__global__ void settle(float factor, float offset, int steps, float* results) {
  float number = offset * threadIdx.x;
  for (int step = 0; step < steps; ++step) number = number * factor + offset;
  results[blockIdx.x * blockDim.x + threadIdx.x] = number;
}

// %% fold: Running the experiments
wb::Measurement time_settling(float offset) {
  const int blocks = wb::size({.full = 4096, .sanitized = 2, .simulated = 2});
  const int steps = wb::size({.full = 10'000, .sanitized = 100, .simulated = 100});
  const wb::DeviceBuffer<float> results(blocks * 256);
  const wb::Measurement time =
      wb::time_ms([&] { settle<<<blocks, 256>>>(0.5f, offset, steps, results.data()); });
  wb::check_close("the chain settles at twice " + decimal(offset), results.to_host(),
                  std::vector<float>(results.size(), 2 * offset), {.relative = 1e-3});
  return time;
}

int main() {
  const wb::DeviceBuffer<float> last(1), differences(2);
  count_until_stuck<<<1, 1>>>(16e6f, last.data());
  wb::check_equal("counting stops at 2 to the 24", last.to_host(), {std::ldexp(1.0f, 24)});
  wb::value("stuck_at", decimal(last.to_host()[0]));
  chart_ordinary_gaps();
  chart_tiny_gaps();

  subtract_tiny<<<1, 1>>>(1.75f * FLT_MIN, 1.5f * FLT_MIN, differences.data());
  const std::vector<float> difference = differences.to_host();
  wb::check("the subnormal difference is exact", difference[0] == 0.25f * FLT_MIN);
  wb::value("gradual_difference", decimal(difference[0]));
  wb::value("flushed_difference", decimal(difference[1]));

  const wb::Measurement normal = time_settling(1.0f);
  const wb::Measurement subnormal = time_settling(1e-40f);
  wb::value("normal_ms", normal, "ms");
  wb::value("subnormal_ms", subnormal, "ms");
}

// %%
// :::{claim} 0.8 <= subnormal_ms / normal_ms <= 1.25
// The GPU multiplies and adds subnormals at full speed: {value}`subnormal_ms`, against
// {value}`normal_ms` for normal numbers.
// :::
//
// ## Try it
// 1. A program keeps the time in seconds in a `float`. Print `gaps_above({86400, 31536000})` to
//    find the smallest step of its clock after a day, and after a year.
// 2. Make the counter add 0.25, in both the test and the body of its loop. Predict where it stops.
//    Start it a little below that, and update the check in `main`.
