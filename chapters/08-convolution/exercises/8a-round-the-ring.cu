// %% kind: write
// # Round the ring
//
// A radar takes `n` readings in a full circle, so the last one lies next to the first. Convolve
// them with a mask. There are no ghost cells this time: where the mask reaches past one end, it
// continues at the other.
//
// ```text
//   in       4  7  5  3  6  2
//   mask     2  3  .  .  .  1     the mask 1 2 3, centred on element 0
//
//   out[0] = 1*2 + 2*4 + 3*7 = 31
// ```
//
// On a very small ring, the mask may go round more than once. Lesson {lesson}`8.2` convolves a
// straight line.

/// The mask has `2 * radius + 1` taps, and is not mirrored. There is a thread for each reading.
__global__ void convolve_ring(const float* in, const float* mask, float* out, int n, int radius) {
  // %% solution:
  // The remainder after dividing by `n` brings any index back to the ring, with one problem: in C++
  // the remainder of a negative number is negative or zero. Adding `n` to a negative remainder
  // corrects it.
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int tap = 0; tap <= 2 * radius; ++tap) {
    int source = (i + tap - radius) % n;
    if (source < 0) source += n;
    sum += mask[tap] * in[source];
  }
  out[i] = sum;
  // %% starter:
  // // TODO: lay the mask over this thread's reading, and store the weighted sum.
  // %%
}

// %% hint:
// On a straight line, tap number `tap` lies over element `i + tap - radius`. Which element of the
// ring is number -1? Which is number `n`?

// %% hint:
// `%` wraps an index that is too large. But in C++, `-1 % 6` is -1.

// %% hint:
// Take the signed index `% n`, and add `n` if the result is negative.

// %% wrong: out-of-bounds
// Expects `%` to wrap a negative index.
// - if (source < 0) source += n;

// %% wrong: out-of-bounds
// Wraps only once, which is too little for a mask that is longer than the ring.
// - (i + tap - radius) % n;
// + i + tap - radius;
// + if (source >= n) source -= n;

// %% harness:
void run(const float* in, const float* mask, float* out, int n, int radius) {
  const int block_size = n < 32 ? 4 : 128;
  convolve_ring<<<(n + block_size - 1) / block_size, block_size>>>(in, mask, out, n, radius);
}

// %% checker:
#include <wb/exercise/checker.hpp>

void check(wb::Checker& checker) {
  checker.require_shared_work();
  const int sizes[][2] = {{10, 1}, {1, 0}, {129, 2}, {360, 7}, {3, 5}};
  for (const auto& [n, radius] : sizes) {
    const std::vector<float> in = checker.ints<float>(n, 1, 9);
    const std::vector<float> mask = checker.ints<float>(2 * radius + 1, 1, 5);
    std::vector<float> unrolled;
    for (int turn = 0; turn <= 2 * radius; ++turn) {
      unrolled.insert(unrolled.end(), in.begin(), in.end());
    }
    std::vector<float> out(n);
    for (int i = 0; i < n; ++i) {
      const int first = radius * n + i - radius;
      for (int tap = 0; tap <= 2 * radius; ++tap) out[i] += mask[tap] * unrolled[first + tap];
    }
    checker.add_case()
        .input("in", in)
        .input("mask", mask)
        .output("out", out)
        .number("n", n)
        .number("radius", radius);
  }
}
