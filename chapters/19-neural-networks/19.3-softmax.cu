// %%
// # Softmax
// The last layer of a network gives each possible answer a score, which may be any number.
// **Softmax** turns a row of scores $x$ into probabilities, which are positive and add up to 1.
// A higher score gets a larger share:
//
// $$p_i = \frac{e^{x_i - m}}{\sum_j e^{x_j - m}}, \qquad m = \max_j x_j$$
//
// Subtracting the maximum $m$ does not change the fraction. It keeps every exponential at or below
// 1, so that none overflows ({lesson}`7.3`).
//
// :::{diagram} softmax
// Softmax of four scores. Each of the two reductions needs the whole row, and must finish before
// the next stage can begin.
// :::
//
// A language model computes softmax for thousands of rows, each with thousands of scores
// ({lesson}`20.1`). There is little arithmetic, and the output is as large as the input. So can
// softmax be as fast as a copy, although it goes through each row three times?

// %% fold: Includes, and softmax on the host in double precision
#include <algorithm>
#include <cmath>
#include <vector>

#include "row_parts.cuh"
#include "row_test.cuh"

/// The softmax of one row.
std::vector<double> softmax_on_host(const std::vector<float>& scores) {
  const double highest = *std::max_element(scores.begin(), scores.end());
  std::vector<double> shares;
  double sum = 0;
  for (const float score : scores) sum += shares.emplace_back(std::exp(score - highest));
  for (double& share : shares) share /= sum;
  return shares;
}

// %%
// ## Step 1: a thread for each row
// The rows are independent, so the simplest kernel gives each to one thread. All our kernels use
// `__expf`, which is faster than `expf` and a little less accurate.

/// Computes the softmax of one row in each thread.
__global__ void softmax_by_thread(const float* in, float* out, int rows, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const int first = row * width;
  const int end = first + width;
  float highest = -INFINITY;
  for (int i = first; i < end; ++i) highest = fmaxf(highest, in[i]);
  float sum = 0;
  for (int i = first; i < end; ++i) sum += __expf(in[i] - highest);
  const float scale = 1 / sum;
  for (int i = first; i < end; ++i) out[i] = __expf(in[i] - highest) * scale;
}

// %%
// ::::{predict} A copy moves 8 bytes for each element. How many does this kernel ask for?
// The simulator counts {value}`thread_bytes`. Each element is read three times and written once.
// The lanes of a warp are in different rows, so each access asks for a whole sector of 32 bytes
// ({lesson}`6.2a`). The caches absorb some of this, but the kernel reaches only
// {value}`thread_ratio` of a copy's speed.
// ::::
//
// ## Step 2: a block for each row
// Now neighbouring threads take neighbouring scores, so the accesses are coalesced. Each thread
// finds the maximum of its own scores, and a reduction ({lesson}`6.1b`) combines those. This time
// *every* thread needs the result. `block_max` and `block_sum` provide it. They are in
// `row_parts.cuh`, at the foot of the page.
//
// :::{diagram} block-reduce
// `block_max` with two warps of four lanes. Each warp finds its own maximum with shuffles, and
// stores it in a slot. After one barrier, each warp combines all the slots.
// :::

/// Computes the softmax of one row in each block, in three passes over global memory.
template <int Threads>
__global__ void softmax_by_block(const float* in, float* out, int width) {
  __shared__ float maxima[Threads / 32];
  __shared__ float sums[Threads / 32];
  const float* const scores = block_row(in, width);
  float* const shares = block_row(out, width);

  float highest = -INFINITY;
  for (int i = threadIdx.x; i < width; i += Threads) highest = fmaxf(highest, scores[i]);
  highest = block_max<Threads>(highest, maxima);

  float sum = 0;
  for (int i = threadIdx.x; i < width; i += Threads) sum += __expf(scores[i] - highest);
  const float scale = 1 / block_sum<Threads>(sum, sums);

  for (int i = threadIdx.x; i < width; i += Threads) {
    shares[i] = __expf(scores[i] - highest) * scale;
  }
}

// %% fold: Recording a replay with one row of 40 scores
/// Replays `softmax_by_block` with two warps.
void replay_one_row() {
  std::vector<float> scores;
  for (const int score : wb::random_ints(40, 0, 4)) scores.push_back(static_cast<float>(score));
  scores[35] = 6;
  const wb::DeviceBuffer<float> in(scores);
  const wb::DeviceBuffer<float> out(scores.size());
  wb::show(wb::Replay{.name = "one_row"},
           [&] { softmax_by_block<64><<<1, 64>>>(in.data(), out.data(), 40); });
  wb::check_close("the replayed softmax", out.to_host(), softmax_on_host(scores),
                  {.relative = 1e-5});
}

// %%
// :::{replay} one_row
// Two warps share 40 scores. Only warp 1 reads the highest score, 6, and warp 0 learns it from
// `maxima`. Choose a cell of `scores` to see its three reads.
// :::
//
// :::{claim} block_gain > 2
// A block for each row is {value}`block_gain` times as fast as a thread for each row.
// :::
//
// It asks for {value}`block_bytes` bytes for each element, and reaches {value}`block_ratio` of a
// copy's speed. The second and third reads can come from a cache, but the threads still wait for
// them.
//
// ## Step 3: keep the row in registers
// A row of 4,096 floats fits in the registers of one block: 512 threads hold eight each. Then the
// block reads its row only once, and computes each exponential only once. A `RowPart` holds one
// thread's eight `values`, and loads them as two `float4`s.
//
// :::{diagram} row-part
// Four threads hold a row of 24 scores. Thread 2 has columns 8 to 11. Its second `float4` would lie
// beyond the row, so those four registers are filled with a padding value.
// :::
//
// The padding must change neither reduction. For softmax that value is $-\infty$: it is never the
// maximum, and its exponential is 0.

/// Computes the softmax of one row in each block, with one read and one write of each element.
template <int Threads, int Pack>
__global__ void __launch_bounds__(Threads)
    softmax_in_registers(const float* in, float* out, int width) {
  __shared__ float maxima[Threads / 32];
  __shared__ float sums[Threads / 32];
  RowPart<Threads, Pack> part(block_row(in, width), width, -INFINITY);

  float highest = -INFINITY;
  for (const float score : part.values) highest = fmaxf(highest, score);
  highest = block_max<Threads>(highest, maxima);

  float sum = 0;
  for (float& value : part.values) {
    value = __expf(value - highest);
    sum += value;
  }
  const float scale = 1 / block_sum<Threads>(sum, sums);

  for (float& value : part.values) value *= scale;
  part.store(block_row(out, width), width);
}

// %%
// The host chooses the smallest block that can hold the row. If the width is no multiple of 4, most
// rows are not aligned for a `float4`, so we load single floats. A row that is too wide for 1,024
// threads goes to the kernel of step 2.

/// Launches the best of our kernels for the shape.
template <int Threads = 64>
void softmax(const float* in, float* out, Shape shape) {
  const auto [rows, width] = shape;
  if (width <= Threads * part_size && width % 4 == 0) {
    softmax_in_registers<Threads, 4><<<rows, Threads>>>(in, out, width);
  } else if (width <= Threads * part_size) {
    softmax_in_registers<Threads, 1><<<rows, Threads>>>(in, out, width);
  } else if constexpr (Threads < 1024) {
    softmax<2 * Threads>(in, out, shape);
  } else {
    softmax_by_block<256><<<rows, 256>>>(in, out, width);
  }
}

// %%
// ## Checking and timing
// We compare with double precision, and allow a relative error of $10^{-5}$. One rounding of a
// float costs at most $2^{-24}$, so we allow as much as about 170 roundings. With our scores, the
// error of `__expf` can equal about 30 roundings in the numerator, and 30 more in the denominator.
// A block's sum adds at most 72 roundings, for the widest row. Step 1 adds a whole row in one chain
// ({lesson}`7.5`), so it is allowed one more rounding for each column.

int main() {
  replay_one_row();
  const auto by_thread = [](const float* in, float* out, Shape shape) {
    softmax_by_thread<<<wb::blocks_for(shape.rows, 128), 128>>>(in, out, shape.rows, shape.width);
  };
  const auto by_block = [](const float* in, float* out, Shape shape) {
    softmax_by_block<256><<<shape.rows, 256>>>(in, out, shape.width);
  };
  // The tiny absolute tolerance is for probabilities that are too small for a float.
  RowLadder ladder({{.label = "a thread for each row", .launch = by_thread, .one_long_sum = true},
                    {.label = "a block for each row", .launch = by_block},
                    {.label = "the row in registers", .launch = softmax<>}},
                   softmax_on_host, {.absolute = 1e-30, .relative = 1e-5});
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
// With the row in registers, softmax is {value}`top_gain` times as fast as in step 2.
// :::
//
// :::{claim} top_ratio >= 0.93
// :capability: == 9.0
// It asks for {value}`top_bytes` bytes for each element, as a copy does, and runs at
// {value}`top_ratio` times a copy's speed.
// :::
//
// An SM holds several blocks. While one of them computes, the others keep the memory busy.
//
// ## Where it loses
// We chose eight values for each thread by timing rows of 4,096. Here are five other shapes.
//
// :::{output} shapes
// :::
//
// At a width of 768, step 3's speed relative to a copy is {value}`second_ratio`, and at 4,001,
// without `float4`, it is {value}`odd_ratio`. With only 16 rows, most SMs have no block, and the
// times are mostly the cost of a launch. The other two shapes are real losses.
//
// :::{claim} narrow_ratio < 0.5 and wide_ratio < 0.8
// :capability: == 9.0
// Rows of 16 scores reach only {value}`narrow_ratio` of a copy's speed, and rows of 16,384 reach
// {value}`wide_ratio`.
// :::
//
// With 16 scores, four of a block's 64 threads hold them all, and even the kernel of step 1 is
// faster. Narrow rows need several rows in a warp. A row of 16,384 is too wide for step 3, so it
// goes to the kernel of step 2. The rows of all the running blocks then probably no longer fit in
// the caches, so each is read from DRAM three times.
//
// ## Try it
// 1. Pad with 0 instead of `-INFINITY`. Which check fails, and are the results too large or too
//    small?
// 2. Pass `maxima` to `block_sum` too, and run on the simulator. Which two lines race?
// 3. Always use a `Pack` of 4. What does the simulator report for the width 601?
// 4. (Needs a GPU.) Set `part_size` to 4, and then to 16. How many blocks fit on an SM in each
//    case, and what happens to the ratio?
