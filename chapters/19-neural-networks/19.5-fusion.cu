// %%
// # Fusing small layers
// Between two large matrix products, a network often has several small layers. Each does a few
// operations on every number. It is natural to write one kernel for each layer, and that is how
// libraries such as PyTorch normally run them. What does that cost?
//
// We take four common layers, and apply them to each row of a product's result.
//
// | Layer | What it computes | What it is for |
// |---|---|---|
// | **Bias** | Adds a weight to each column. | Training can move a column's numbers up or down. |
// | **GELU** | Multiplies $x$ by a factor that rises from 0 to 1. | A smooth form of ReLU. |
// | **Residual** | Adds the input of an earlier layer. | The layers between learn only a change. |
// | Layer norm | See lesson {lesson}`19.4`. | It keeps the numbers at a standard size. |
//
// GELU, the Gaussian error linear unit, is an activation function ({lesson}`19.1`). It leaves large
// positive numbers almost unchanged, and makes large negative ones almost zero. Its formula uses
// the error function, which is `erff` in C++.

// %% fold: Includes, and the parts of a row kernel
#include <cmath>
#include <string>
#include <vector>

#include "layer_norm_on_host.hpp"
#include "row_parts.cuh"
#include "row_test.cuh"

constexpr int block_size = 512;

/// A thread's share of a row. The width must be a multiple of 4, and at most 4,096.
using Part = RowPart<block_size, 4>;

/// The layers' weights, with one element for each column.
struct Weights {
  const float* bias;   ///< Is added first.
  const float* gain;   ///< Layer norm's factor.
  const float* shift;  ///< Layer norm's term.
};

/// Applies layer norm to the block's row, whose padding must be zero. A kernel may call it once.
__device__ void normalise(Part& part, Weights weights, int width) {
  __shared__ float sums[block_size / 32];
  __shared__ float square_sums[block_size / 32];
  float sum = 0;
  for (const float value : part.values) sum += value;
  const float mean = block_sum<block_size>(sum, sums) / width;
  float square_sum = 0;
#pragma unroll
  for (int i = 0; i < part_size; ++i) {
    part.values[i] -= mean;
    if (Part::in_row(i, width)) square_sum += part.values[i] * part.values[i];
  }
  const float scale = rsqrtf(block_sum<block_size>(square_sum, square_sums) / width + 1e-5f);
  for (float& value : part.values) value *= scale;
  part.multiply_add(weights.gain, weights.shift, width);
}

// %%
// ## Each layer as a function
// As in lesson {lesson}`19.3`, a block holds one row in registers, and `Part` is one thread's share
// of it. We write each layer as a function that changes those registers. `normalise` is the layer
// norm of the previous lesson.

/// Adds another row, element by element. It serves for both the bias and the residual.
__device__ void add(Part& part, const Part& other) {
#pragma unroll
  for (int i = 0; i < part_size; ++i) part.values[i] += other.values[i];
}

/// Applies GELU to each element. Zero stays zero, so the padding is not changed.
__device__ void gelu(Part& part) {
  constexpr float root_of_half = 0.70710678f;
#pragma unroll
  for (float& x : part.values) x *= 0.5f * (1 + erff(x * root_of_half));
}

// %%
// ## Four kernels
// Each kernel loads a row, applies one layer, and stores the row. All of them use coalesced
// `float4` accesses, so none has an obvious fault. The last three work in place.

/// Adds the bias to each row.
__global__ void bias_kernel(const float* in, float* out, Weights weights, int width) {
  Part part(block_row(in, width), width);
  add(part, Part(weights.bias, width));
  part.store(block_row(out, width), width);
}

/// Applies GELU to each row.
__global__ void gelu_kernel(float* rows, int width) {
  Part part(block_row(rows, width), width);
  gelu(part);
  part.store(block_row(rows, width), width);
}

/// Adds to each row the same row of `residual`.
__global__ void residual_kernel(float* rows, const float* residual, int width) {
  Part part(block_row(rows, width), width);
  add(part, Part(block_row(residual, width), width));
  part.store(block_row(rows, width), width);
}

/// Applies layer norm to each row.
__global__ void norm_kernel(float* rows, Weights weights, int width) {
  Part part(block_row(rows, width), width);
  normalise(part, weights, width);
  part.store(block_row(rows, width), width);
}

// %%
// ## One kernel
// Each of those kernels stores numbers that the next one loads again. The matrix is much larger
// than the L2 cache, so they travel to DRAM and back. **Kernel fusion** joins the kernels into one,
// and the results between the layers stay in registers.
//
// :::{diagram} fusion
// Each arrow to or from global memory moves the whole matrix. The fused kernel does the same
// arithmetic, but needs fewer of these arrows.
// :::

/// Applies all four layers to each row.
__global__ void __launch_bounds__(block_size)
    fused_kernel(const float* in, const float* residual, float* out, Weights weights, int width) {
  Part part(block_row(in, width), width);
  // We ask for the residual now, so that both rows are on their way from DRAM together.
  const Part earlier(block_row(residual, width), width);
  add(part, Part(weights.bias, width));
  gelu(part);
  add(part, earlier);
  normalise(part, weights, width);
  part.store(block_row(out, width), width);
}

// %% fold: The input, and a check against double precision
/// Random matrices and weights.
struct Problem {
  /// Makes the arrays.
  explicit Problem(Shape size)
      : shape(size),
        biases(wb::random_floats(size.width, -1, 1, 1)),
        gains(wb::random_floats(size.width, 0.5f, 1.5f, 2)),
        shifts(wb::random_floats(size.width, -1, 1, 3)),
        bias(biases),
        gain(gains),
        shift(shifts),
        in(generate(size.count(), RandomInput{})),
        residual(generate(size.count(), Fractions{.first = 1U << 30})),
        out(size.count()) {
    wb::check("a row fits in a block, as whole float4s",
              size.width % 4 == 0 && size.width <= block_size * part_size);
  }

  /// Runs `work` once, and checks some whole rows of its output.
  template <class Work>
  void check(const std::string& who, Work work) {
    out.fill_bytes(0xff);
    work();
    std::vector<float> actual;
    std::vector<double> expected;
    for (const int row : rows_to_check(shape.rows)) {
      const std::vector<float> input = fetch_row(in.data(), row, shape.width);
      const std::vector<float> earlier = fetch_row(residual.data(), row, shape.width);
      std::vector<double> sums(shape.width);
      for (int i = 0; i < shape.width; ++i) {
        const double x = double{input[i]} + biases[i];
        sums[i] = x * std::erfc(-x / std::sqrt(2.0)) / 2 + earlier[i];
      }
      for (const double y : layer_norm_on_host(sums, gains, shifts)) expected.push_back(y);
      for (const float y : fetch_row(out.data(), row, shape.width)) actual.push_back(y);
    }
    wb::check_close(who + " match the host on " + shape.label(), actual, expected,
                    {.absolute = 1e-5, .relative = 1e-5});
  }

  Shape shape;                                ///< The size of each matrix.
  std::vector<float> biases, gains, shifts;   ///< The weights on the host.
  wb::DeviceBuffer<float> bias, gain, shift;  ///< The weights on the device.
  wb::DeviceBuffer<float> in, residual, out;  ///< The matrices.
};

// %%
// ## Counting and timing
// The simulator counts the sectors that each version asks for. Both versions also read the same
// three short arrays of weights, which stay in the caches. These add 12 bytes to the count for each
// element of the matrix. We subtract those, so that only the large matrices are left.

/// Checks both versions. If `report` is true, it also counts and times them.
void compare(Shape shape, bool report) {
  Problem problem(shape);
  const int rows = shape.rows;
  const int width = shape.width;
  const Weights weights{problem.bias.data(), problem.gain.data(), problem.shift.data()};
  const float* const in = problem.in.data();
  const float* const residual = problem.residual.data();
  float* const out = problem.out.data();
  const auto separate = [&] {
    bias_kernel<<<rows, block_size>>>(in, out, weights, width);
    gelu_kernel<<<rows, block_size>>>(out, width);
    residual_kernel<<<rows, block_size>>>(out, residual, width);
    norm_kernel<<<rows, block_size>>>(out, weights, width);
  };
  const auto fused = [&] { fused_kernel<<<rows, block_size>>>(in, residual, out, weights, width); };
  problem.check("the separate layers", separate);
  problem.check("the fused layers", fused);
  if (!report) return;

  const auto matrix_bytes = [&](const wb::Counts& counts) {
    return 32 * (counts.global_load_sectors + counts.global_store_sectors) / shape.count() - 12;
  };
  wb::value("separate_bytes", matrix_bytes(wb::count(separate)));
  wb::value("fused_bytes", matrix_bytes(wb::count(fused)));
  const SideBySide times = time_side_by_side(fused, separate);

  // %% fold: Reporting
  wb::Chart chart{.name = "times",
                  .x_label = "Version",
                  .y_label = "Time (ms)",
                  .caption = "Matrices of " + shape.label() + " floats.",
                  .alt = "The time of four separate kernels, and that of one fused kernel."};
  chart.add("four kernels", times.baseline);
  chart.add("one fused kernel", times.ours);
  wb::show(chart);
  wb::value("speedup", times.baseline / times.ours);
  wb::value("separate_rate", wb::gigabytes_per_second(36.0 * shape.count(), times.baseline),
            "GB/s");
  wb::value("fused_rate", wb::gigabytes_per_second(12.0 * shape.count(), times.ours), "GB/s");
}

int main() {
  compare({3, 2'500}, false);
  compare({wb::size({.full = 16'384, .sanitized = 3, .simulated = 3}), 4'096}, true);
}

// %%
// ::::{predict} Four kernels become one. Is the result four times as fast?
// No. Count the arrows to and from global memory in the drawing. The four kernels have nine. The
// fused kernel has three, since it must still read *two* matrices and write one. The simulator
// agrees. It counts {value}`separate_bytes` bytes for each element in the four kernels, and
// {value}`fused_bytes` in the fused one. So we can hope for about three times the speed.
//
// :::{output} times
// :::
//
// :::{claim} 2 < speedup < 3.6
// The fused kernel is {value}`speedup` times as fast.
// :::
//
// The four kernels move their bytes at {value}`separate_rate`, and the fused one moves its own at
// {value}`fused_rate`. Fusion does not make the memory faster. It gives the memory less to do.
// ::::
//
// ## What can be fused?
// A layer that treats each element alone can join almost any kernel. For example, libraries apply
// the bias and the activation at the end of the matrix product, while the sums are still in
// registers. That last part of a kernel is called its **epilogue**.
//
// A reduction can join if one block holds everything that it needs, as our block holds a row. A
// layer that needs results from *other* blocks usually needs a new kernel. Fusion also has costs.
// The fused kernel needs more registers, so fewer blocks may fit on an SM ({lesson}`5.5`), and each
// combination of layers needs its own kernel.
//
// ## Try it
// 1. Fuse only the bias and GELU. Predict the bytes for each element, then count them.
// 2. Change `gelu` to the sigmoid function, `x = 1 / (1 + expf(-x))`, and change the host's formula
//    to match. Why does the fused kernel now fail at the width 2,500, while the four kernels pass?
// 3. Training needs the input of GELU again later ({lesson}`19.7`). Suppose that the fused kernel
//    stores it in a second matrix. How many bytes does it then move for each element?
// 4. (Needs a GPU.) Use 256 rows, so that the matrices fit in the L2 cache. How does the gain
//    change?
