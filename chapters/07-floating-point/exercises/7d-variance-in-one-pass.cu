// %% kind: optimise
// # Variance in one pass
//
// Barometers measure the air pressure in pascals: about 101,325 at sea level, and less in the
// hills. The readings of one barometer vary by up to 20 in each direction. `spread` finds their
// *variance*, which is their mean squared distance from their mean. It reads them all to find the
// mean, and then reads them all again.
//
// Do it with **one load for each reading**, and keep the answer right to 1%. Statistics books have
// a formula for the purpose:
//
// ```text
//   variance = (mean of the squares) - (square of the mean)
// ```
//
// The formula is exact on paper. Try it in floats. Lessons {lesson}`7.2` and {lesson}`7.4` will
// help you to explain the result.

/// `readings` has `count` rows, each with one reading from every barometer.
__global__ void spread(const float* readings, float* variances, int barometers, int count) {
  const int barometer = blockIdx.x * blockDim.x + threadIdx.x;
  if (barometer >= barometers) return;
  // %% solution:
  // The squares of the readings are near ten billion, where floats are 1,024 apart, so a variance
  // of about 100 is lost before the subtraction. But subtracting the same amount from every reading
  // does not change the variance. If we subtract the first reading, the numbers are small, and
  // there is little cancellation. Sums and products in `double` also pass, though most GPUs are far
  // slower at them.
  const float origin = readings[barometer];
  float sum = 0;
  float sum_of_squares = 0;
  for (int k = 1; k < count; ++k) {
    const float offset = readings[k * barometers + barometer] - origin;
    sum += offset;
    sum_of_squares += offset * offset;
  }
  const float mean = sum / count;
  variances[barometer] = sum_of_squares / count - mean * mean;
  // %% starter:
  // float sum = 0;
  // for (int k = 0; k < count; ++k) sum += readings[k * barometers + barometer];
  // const float mean = sum / count;
  //
  // float sum_of_squares = 0;
  // for (int k = 0; k < count; ++k) {
  //   const float distance = readings[k * barometers + barometer] - mean;
  //   sum_of_squares += distance * distance;
  // }
  // variances[barometer] = sum_of_squares / count;
  // %%
}

// %% hint:
// How large is the square of a reading, and how far apart are floats of that size? Compare that gap
// with the variance that you expect.

// %% hint:
// Subtracting the same amount from every reading does not change the variance. The amount does not
// have to be the mean, but it must be near the mean. Remember that not every barometer is at sea
// level.

// %% hint:
// Keep the first reading in a variable. Subtract it from each reading, and use the formula on those
// differences.

// %% wrong: wrong-element
// Uses the formula on the readings themselves.
// - const float origin = readings[barometer];
// + const float origin = 0;
// - int k = 1;
// + int k = 0;

// %% wrong: wrong-element
// Measures every barometer from the pressure at sea level.
// - const float origin = readings[barometer];
// + const float origin = 101325;
// - int k = 1;
// + int k = 0;

// %% harness:
void run(const float* readings, float* variances, int barometers, int count) {
  spread<<<(barometers + 63) / 64, 64>>>(readings, variances, barometers, count);
}

// %% checker:
#include <wb/exercise/checker.hpp>

void check(wb::Checker& checker) {
  checker.require_shared_work();
  const int cases[][3] = {{4, 8, 101'325}, {1, 100, 101'325}, {65, 30, 64'000}, {100, 200, 85'000}};
  for (const auto& [barometers, count, pressure] : cases) {
    const int size = barometers * count;
    const std::vector<float> readings = checker.floats(size, pressure - 20, pressure + 20);
    std::vector<double> means(barometers);
    for (int i = 0; i < size; ++i) means[i % barometers] += double{readings[i]} / count;
    std::vector<float> variances(barometers);
    for (int i = 0; i < size; ++i) {
      variances[i % barometers] += std::pow(readings[i] - means[i % barometers], 2) / count;
    }
    checker.add_case()
        .input("readings", readings, {.width = barometers})
        .output("variances", variances, {.absolute = 0.01, .relative = 0.01})
        .number("barometers", barometers)
        .number("count", count)
        .at_most("global_loads", size + barometers);  // The first row may be read twice.
  }
}
