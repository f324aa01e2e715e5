// %%
// # How do you find a bug that gives the right answer?
//
// A faulty kernel seldom crashes. It reads memory that happens to hold zero, or wins a race on your
// GPU and loses it on another. Tests of the output can pass for months. This lesson has three
// common mistakes, and two tools that watch *how* the answer was reached.
//
// - **compute-sanitizer** comes with the CUDA Toolkit, and runs your real program on a GPU.
// - **The simulator** of this workbook runs the same source on the CPU, and needs no GPU.
//
// The reports below come from compute-sanitizer if this page shows a GPU's run, and otherwise from
// the simulator. To run the tools on a program of your own:
//
// ```console
// $ nvcc -lineinfo program.cu -o program
// $ compute-sanitizer --tool memcheck ./program
// $ ./workbook run program.cu --backend sim
// ```
//
// `-lineinfo` lets a report name a line of source, and does not slow the code.

// %% fold: Includes
#include <vector>

#include <wb/lesson.cuh>

constexpr int block_size = 256;

/// 1 where the vectors differ, and 0 where they agree.
std::vector<int> differences(const std::vector<int>& actual, const std::vector<int>& expected) {
  std::vector<int> wrong;
  for (std::size_t i = 0; i < actual.size(); ++i) wrong.push_back(actual[i] != expected[i] ? 1 : 0);
  return wrong;
}

int count_wrong(const std::vector<int>& actual, const std::vector<int>& expected) {
  int count = 0;
  for (const int wrong : differences(actual, expected)) count += wrong;
  return count;
}

// %%
// ## The first suspect
//
// Each fault comes with its repair, chosen by a parameter, so that we can run both. A
// comment that begins `expect:` tells the workbook that the fault is deliberate.

/// Reverses each block's 256 numbers. `in` and `out` hold a whole number of blocks.
template <bool Repaired>
__global__ void reverse_blocks(const int* in, int* out) {
  __shared__ int tile[block_size];
  const int index = blockIdx.x * block_size + threadIdx.x;
  tile[threadIdx.x] = in[index];
  if (Repaired) __syncthreads();
  out[index] = tile[block_size - 1 - threadIdx.x];  // expect: race
}

// %% fold: Running both versions
void try_reversing() {
  constexpr int blocks = 4;
  constexpr int count = blocks * block_size;
  const std::vector<int> numbers = wb::random_ints(count, 1, 1'000'000);
  std::vector<int> expected(count);
  for (int i = 0; i < count; ++i) {
    expected[i] = numbers[i / block_size * block_size + block_size - 1 - i % block_size];
  }
  const wb::DeviceBuffer<int> in(numbers);
  wb::DeviceBuffer<int> out(count);
  reverse_blocks<false><<<blocks, block_size>>>(in.data(), out.data());
  const std::vector<int> actual = out.to_host();
  wb::value("race_wrong", count_wrong(actual, expected));
  wb::value("race_count", count);
  wb::show(wb::Heatmap{.name = "race_map",
                       .width = 32,
                       .x_label = "Lane",
                       .y_label = "Warp, eight to a block",
                       .value_label = "Wrong (1) or right (0)",
                       .caption = "The results of the faulty kernel in this run.",
                       .alt = "A map of which threads wrote a wrong result."},
           differences(actual, expected));
  out.fill_bytes(0xff);
  reverse_blocks<true><<<blocks, block_size>>>(in.data(), out.data());
  wb::check_equal("the repaired kernel reverses each block", out.to_host(), expected);
}

// %%
// ::::{predict} Without the barrier, will every result be wrong?
// :::{output} race_map
// :::
// In this run {value}`race_wrong` of {value}`race_count` were. A thread gets the right number
// whenever its partner's warp happens to have stored it already. The next run may differ.
// ::::
//
// `--tool racecheck` does not depend on that luck. It reports a write and a read of one place in
// shared memory that no barrier separates, whichever came first. Look for the *two* line numbers in
// the report: the repair goes between them.
//
// :::{output} race_report
// :::
//
// ## The second suspect
//
// This kernel adds to running totals. There is nothing wrong with it: the mistake is in its caller.

/// Adds each number to its own total.
__global__ void add_to_totals(const int* numbers, int* totals, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) totals[index] += numbers[index];  // expect: uninitialized-read
}

std::vector<int> total_once(const wb::DeviceBuffer<int>& numbers, bool repaired) {
  const int count = static_cast<int>(numbers.size());
  const wb::DeviceBuffer<int> totals(count);
  if (repaired) WB_CUDA(cudaMemset(totals.data(), 0, totals.bytes()));
  add_to_totals<<<wb::blocks_for(count, block_size), block_size>>>(numbers.data(), totals.data(),
                                                                   count);
  return totals.to_host();
}

// %%
// `cudaMalloc` does not clear memory. Fresh pages often hold zeros, which makes the first test
// pass, while recycled ones hold whatever your program left there. Here the faulty version got
// {value}`uncleared_wrong` of {value}`count` totals wrong. `--tool initcheck` reports the read
// whatever it found. Notice that a report names the line that *suffered*, and the cause may be
// elsewhere.
//
// :::{output} uninitialized_read_report
// :::
//
// ## The third suspect
//
// This kernel has a bounds test. Which is the last index that the faulty version lets through?

/// Writes the square of each index.
template <bool Repaired>
__global__ void write_squares(int* squares, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  const int last = Repaired ? count - 1 : count;
  if (index <= last) squares[index] = index * index;  // expect: out-of-bounds
}

// %% fold: Running the second and third suspects
int main() {
  try_reversing();

  constexpr int count = 300;
  wb::value("count", count);
  const std::vector<int> numbers = wb::random_ints(count, 1, 1'000, 2);
  const wb::DeviceBuffer<int> device_numbers(numbers);
  wb::value("uncleared_wrong", count_wrong(total_once(device_numbers, false), numbers));
  wb::check_equal("cleared totals are right", total_once(device_numbers, true), numbers);

  std::vector<int> expected(count);
  for (int i = 1; i < count; ++i) expected[i] = expected[i - 1] + 2 * i - 1;
  wb::DeviceBuffer<int> squares(count);
  const int blocks = wb::blocks_for(count, block_size);
  write_squares<true><<<blocks, block_size>>>(squares.data(), count);
  wb::check_equal("the repaired kernel writes the squares", squares.to_host(), expected);

  // Last of all, because a tool may end the kernel, and a GPU may refuse all later work.
  squares.fill_bytes(0xff);
  write_squares<false><<<blocks, block_size>>>(squares.data(), count);
  wb::value("overrun_status", cudaGetErrorName(cudaDeviceSynchronize()));
  std::vector<int> actual(count, -1);
  const cudaError_t copied =
      cudaMemcpy(actual.data(), squares.data(), squares.bytes(), cudaMemcpyDeviceToHost);
  wb::value("overrun_wrong", copied == cudaSuccess ? count_wrong(actual, expected) : count);
}

// %%
// ::::{predict} One thread writes just beyond the array. What does the runtime report?
// It returned {value}`overrun_status`, and {value}`overrun_wrong` of the results were wrong.
// ::::
//
// The hardware protects memory in large pages, and an allocation seldom ends where a page does. The
// stray write lands in padding, or in another of your arrays. `--tool memcheck` knows the exact
// size of each allocation, and names the thread. Work out its index from the report: one past the
// end points straight at a `<=`.
//
// :::{output} out_of_bounds_report
// :::
//
// ## Which tool sees what
//
// | Mistake | compute-sanitizer | The simulator |
// |---|---|---|
// | Outside an allocation, or misaligned | `memcheck` | Yes |
// | Race in shared memory | `racecheck` | Yes |
// | Race in global memory | No | Yes |
// | Unwritten global memory | `initcheck` | Yes |
// | Misused barrier or warp mask | `synccheck` | Yes |
// | Inside a library, or inline PTX | Yes | Cannot run it |
// | A wrong formula | No | No |
//
// Both slow a program greatly, and see only the paths that it takes. So use a small input whose
// size is no multiple of the block, run `memcheck` first, and mend the first report before you read
// the rest. For the last row of the table, there is only comparison with an independent answer.
//
// ## Try it
//
// 1. Set `count` in `main` to 512, and delete the third fault's `expect` comment. Why does the
//    third fault vanish, and what does that say about test sizes?
// 2. Replace `__syncthreads()` by `__syncwarp()`. Is the race gone? What if blocks have 32 threads?
// 3. Make every thread of `add_to_totals` add to `totals[0]`, and run both tools.
