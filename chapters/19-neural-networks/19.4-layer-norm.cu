// %%
// # Layer norm
// A network may have a hundred layers. If each made its numbers just twice as large, the last would
// get numbers near $10^{30}$, and training would fail. **Layer normalisation**, or **layer norm**,
// prevents that. It stands between other layers, and brings each row back to a standard size.
//
// In a language model, a row holds the numbers that describe one word. Layer norm subtracts the
// row's mean $\mu$. Then it divides by the standard deviation, which is the square root of the
// **variance** $\sigma^2$, the mean of the squared distances from $\mu$:
//
// $$y_i = \frac{x_i - \mu}{\sqrt{\sigma^2 + \varepsilon}} \, g_i + s_i$$
//
// The small constant $\varepsilon$ avoids a division by zero. The **gain** $g$ and the **shift**
// $s$ are weights, one of each for every column. With them, training can choose each column's size.
// All rows use the same ones. The formula looks unlike softmax. Can the same kernels compute it?
//
// :::{diagram} layer-norm
// Layer norm of four numbers, before the gain and the shift. As in softmax, there are two
// reductions, and the second needs the result of the first.
// :::

// %% fold: Includes
#include <cmath>
#include <vector>

#include "layer_norm_on_host.hpp"
#include "row_parts.cuh"
#include "row_test.cuh"

// %%
// ## Steps 1 and 2: a thread, then a block, for each row
// We follow the steps of lesson {lesson}`19.3`. `rsqrtf(x)` computes $1 / \sqrt{x}$.

constexpr float epsilon = 1e-5f;

/// The layer's weights, with one element for each column.
struct Weights {
  const float* gain;   ///< Multiplies each normalised number.
  const float* shift;  ///< Is added afterwards.
};

/// Normalises one row in each thread.
__global__ void layer_norm_by_thread(const float* in, float* out, Weights weights, int rows,
                                     int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const float* const x = &in[row * width];
  float* const y = &out[row * width];
  float sum = 0;
  for (int i = 0; i < width; ++i) sum += x[i];
  const float mean = sum / width;
  float square_sum = 0;
  for (int i = 0; i < width; ++i) square_sum += (x[i] - mean) * (x[i] - mean);
  const float scale = rsqrtf(square_sum / width + epsilon);
  for (int i = 0; i < width; ++i) y[i] = (x[i] - mean) * scale * weights.gain[i] + weights.shift[i];
}

// %%
// With a block for each row, the accesses are coalesced, and each sum becomes a `block_sum`.

/// Normalises one row in each block, in three passes over global memory.
template <int Threads>
__global__ void layer_norm_by_block(const float* in, float* out, Weights weights, int width) {
  __shared__ float sums[Threads / 32];
  __shared__ float square_sums[Threads / 32];
  const float* const x = block_row(in, width);
  float* const y = block_row(out, width);

  float sum = 0;
  for (int i = threadIdx.x; i < width; i += Threads) sum += x[i];
  const float mean = block_sum<Threads>(sum, sums) / width;

  float square_sum = 0;
  for (int i = threadIdx.x; i < width; i += Threads) square_sum += (x[i] - mean) * (x[i] - mean);
  const float scale = rsqrtf(block_sum<Threads>(square_sum, square_sums) / width + epsilon);

  for (int i = threadIdx.x; i < width; i += Threads) {
    y[i] = (x[i] - mean) * scale * weights.gain[i] + weights.shift[i];
  }
}

// %%
// :::{claim} block_gain > 2
// The block kernel is {value}`block_gain` times as fast as the thread kernel.
// :::
//
// The simulator counts {value}`thread_bytes` bytes for each element in the thread kernel, and
// {value}`block_bytes` in the block kernel.
//
// ## Step 3: keep the row in registers
// We could save one pass with the formula "mean of the squares, minus square of the mean". But that
// subtracts two nearly equal numbers when the mean is large, and can lose every digit
// ({lesson}`7.4`). With the row in registers, a second pass reads no memory, so we keep the
// accurate formula.
//
// The padding needs more care than in softmax. Zeros do not change the first sum. But after we
// subtract the mean they are no longer zero, so the second sum must leave them out.
//
// :::{diagram} padded-variance
// A row of four numbers in six registers. If the padding were counted, the sum of the squares would
// be 66 instead of 16.
// :::

/// Normalises one row in each block, with one read and one write of each element.
template <int Threads, int Pack>
__global__ void __launch_bounds__(Threads)
    layer_norm_in_registers(const float* in, float* out, Weights weights, int width) {
  __shared__ float sums[Threads / 32];
  __shared__ float square_sums[Threads / 32];
  RowPart<Threads, Pack> part(block_row(in, width), width);

  float sum = 0;
  for (const float value : part.values) sum += value;
  const float mean = block_sum<Threads>(sum, sums) / width;

  float square_sum = 0;
#pragma unroll
  for (int i = 0; i < part_size; ++i) {
    part.values[i] -= mean;
    if (part.in_row(i, width)) square_sum += part.values[i] * part.values[i];
  }
  const float scale = rsqrtf(block_sum<Threads>(square_sum, square_sums) / width + epsilon);

  for (float& value : part.values) value *= scale;
  part.multiply_add(weights.gain, weights.shift, width);
  part.store(block_row(out, width), width);
}

// %%
// `multiply_add` loads the gains and shifts of this thread's columns, and applies them. The host
// chooses the block size and the `Pack` just as it did for softmax.

// %% fold: Choosing a kernel, a replay, and four small rows
/// Launches the best of our kernels for the shape.
template <int Threads = 64>
void layer_norm(const float* in, float* out, Weights weights, Shape shape) {
  const auto [rows, width] = shape;
  if (width <= Threads * part_size && width % 4 == 0) {
    layer_norm_in_registers<Threads, 4><<<rows, Threads>>>(in, out, weights, width);
  } else if (width <= Threads * part_size) {
    layer_norm_in_registers<Threads, 1><<<rows, Threads>>>(in, out, weights, width);
  } else if constexpr (Threads < 1024) {
    layer_norm<2 * Threads>(in, out, weights, shape);
  } else {
    layer_norm_by_block<256><<<rows, 256>>>(in, out, weights, width);
  }
}

/// Replays the kernel on one row of 37 numbers, with two warps.
void replay_one_row() {
  constexpr int width = 37;
  std::vector<float> row(width);
  for (int i = 0; i < width; ++i) row[i] = static_cast<float>((i * 10 + 3) % width);
  const std::vector<float> gains(width, 2.0f);
  const std::vector<float> shifts(width, 5.0f);
  const wb::DeviceBuffer<float> in(row), gain(gains), shift(shifts), out(width);
  wb::show(wb::Replay{.name = "one_row"}, [&] {
    layer_norm(in.data(), out.data(), {gain.data(), shift.data()}, {1, width});
  });
  wb::check_close("the replayed row", out.to_host(), layer_norm_on_host(row, gains, shifts),
                  {.absolute = 1e-5});
}

/// Shows four rows before and after, with a gain of 1 and a shift of 0.
void show_four_rows() {
  const std::vector<float> rows{1,  4,  2,  8,  5,  7,  3,  2,   //
                                10, 40, 20, 80, 50, 70, 30, 20,  //
                                51, 54, 52, 58, 55, 57, 53, 52,  //
                                30, 30, 30, 30, 30, 30, 30, 30};
  const wb::DeviceBuffer<float> in(rows), out(rows.size());
  const wb::DeviceBuffer<float> ones(std::vector<float>(8, 1.0f));
  const wb::DeviceBuffer<float> zeros(std::vector<float>(8, 0.0f));
  layer_norm(in.data(), out.data(), {ones.data(), zeros.data()}, {4, 8});
  wb::Heatmap map{.name = "before",
                  .width = 8,
                  .x_label = "Column",
                  .y_label = "Row",
                  .value_label = "Input",
                  .alt = "A row, the same row times 10, the same row plus 50, and a constant row."};
  wb::show(map, rows);
  map.name = "after";
  map.value_label = "Output, to one decimal";
  map.alt = "Three equal rows with numbers from -1.3 to 1.7, and a row of zeros.";
  std::vector<double> rounded;
  for (const double y : out.to_host()) rounded.push_back(std::round(10 * y) / 10);
  wb::show(map, rounded);
}

// %%
// :::{replay} one_row
// One row with the numbers 0 to 36, in two warps. The two `sums` add up to 666, so the mean is 18.
// The gains are `factors`, and the shifts are `terms`. Each cell of `input` is read only once.
// :::
//
// ## What it does to a row
// Row 1 below is row 0 times 10, and row 2 is row 0 plus 50. The gains are 1, and the shifts are 0.
//
// :::{output} before
// :::
//
// ::::{predict} Which rows are equal after layer norm? And what becomes of row 3?
// :::{output} after
// :::
//
// The first three are equal, apart from the tiny effect of $\varepsilon$. Subtracting the mean
// removes the 50, and dividing by the standard deviation removes the factor of 10. Only the pattern
// within the row remains. Row 3 has no pattern, and becomes zeros. Without $\varepsilon$ it would
// be 0 divided by 0, which is NaN.
// ::::
//
// ## Checking and timing
// An output can be near zero although the numbers that made it are not. Its error is then large
// compared with the output itself, so a relative tolerance alone would not work. The terms are near
// 1, and go through fewer than 170 roundings of $2^{-24}$. We therefore allow an absolute error of
// $10^{-5}$, plus the same relative error. The thread kernel's long sums get more, as in lesson
// {lesson}`19.3`.

int main() {
  replay_one_row();
  show_four_rows();
  const std::vector<float> gains = wb::random_floats(RowLadder::widest, 0.5f, 1.5f, 2);
  const std::vector<float> shifts = wb::random_floats(RowLadder::widest, -1, 1, 3);
  const wb::DeviceBuffer<float> gain(gains), shift(shifts);
  const Weights weights{gain.data(), shift.data()};

  // %% fold: Running the three steps
  const auto by_thread = [&](const float* in, float* out, Shape shape) {
    const int blocks = wb::blocks_for(shape.rows, 128);
    layer_norm_by_thread<<<blocks, 128>>>(in, out, weights, shape.rows, shape.width);
  };
  const auto by_block = [&](const float* in, float* out, Shape shape) {
    layer_norm_by_block<256><<<shape.rows, 256>>>(in, out, weights, shape.width);
  };
  const auto in_registers = [&](const float* in, float* out, Shape shape) {
    layer_norm(in, out, weights, shape);
  };
  const auto on_host = [&](const std::vector<float>& row) {
    return layer_norm_on_host(row, gains, shifts);
  };
  RowLadder ladder({{.label = "a thread for each row", .launch = by_thread, .one_long_sum = true},
                    {.label = "a block for each row", .launch = by_block},
                    {.label = "the row in registers", .launch = in_registers}},
                   on_host, {.absolute = 1e-5, .relative = 1e-5});
  ladder.check_awkward_rows();
  ladder.compare();
  ladder.compare_other_shapes();
}

// %%
// :::{output} rates
// :::
//
// :::{claim} top_gain > 1.05
// :capability: == 9.0
// With the row in registers, layer norm is {value}`top_gain` times as fast as in step 2.
// :::
//
// :::{claim} top_ratio >= 0.93
// :capability: == 9.0
// It runs at {value}`top_ratio` times the speed of a copy.
// :::
//
// The simulator counts {value}`top_bytes` bytes for each element, twice as many as a copy needs.
// The other half are the gains and the shifts. Every block reads the same 32 KB of them, so they
// stay in the caches and cost almost no DRAM traffic.
//
// ## Where it loses
// :::{output} shapes
// :::
//
// The width 768 is that of the language model GPT-2 ({lesson}`20.6`). We did not tune for it, and
// reach {value}`second_ratio` of a copy's speed. At the odd width, 4,001, the ratio is
// {value}`odd_ratio`.
//
// :::{claim} narrow_ratio < 0.5 and wide_ratio < 0.8
// :capability: == 9.0
// The losses are those of softmax. Rows of 16 reach only {value}`narrow_ratio` of a copy's speed.
// Rows of 16,384, which are too wide for step 3, reach {value}`wide_ratio`.
// :::
//
// ## Try it
// 1. Remove the test `part.in_row(i, width)`. Which check fails? At which widths would the mistake
//    stay hidden?
// 2. Set `epsilon` to 0. Which check fails, and with what number?
// 3. Many language models use **RMS norm**, for "root mean square", which subtracts no mean and
//    adds no shift. Change the last kernel to compute it. How many barriers are left, and does the
//    padding still need a test?
// 4. (Needs a GPU.) A width of 768 gets 128 threads, so a quarter of the `values` are padding. Try
//    96 threads. What must change in `block_reduce`?
