// %%
// # How fast can a GPU add up an array?
//
// A *reduction* turns many numbers into one: a sum, a maximum, a count. It does one addition for
// every four bytes that it reads, so it ought to run at the speed of memory. Yet threads must
// combine their results, and the obvious way to do that is far slower than the reading. We climb a
// ladder of five kernels, one idea a rung, towards NVIDIA's library CUB.

// %% fold: Includes and input
#include <string>
#include <utility>
#include <vector>

#ifdef WB_HAVE_CUB
#include <cub/device/device_reduce.cuh>
#endif

#include <wb/lesson.cuh>
#include <wb/profile.cuh>

#include "device_memory.cuh"
#include "ladder.cuh"

constexpr int block_size = 256;
constexpr int warp_size = 32;

/// Whole numbers from -4 to 4, without 0. Their sums are exact in a float whatever the order, so
/// the check notices a single element that is lost or counted twice.
struct SmallNumbers {
  __host__ __device__ float operator()(int index) const {
    const int number = static_cast<int>(noise(index) >> 29) - 4;
    return static_cast<float>(number < 0 ? number : number + 1);
  }
};

// %%
// ## Rung 1: a tree in shared memory
//
// Each block of 256 threads adds up its own part of the array, as in a knock-out tournament.
// Neighbours are added in pairs, then pairs of pairs, until `partial[0]` holds the block's sum. A
// barrier separates the rounds, because each reads what the last one wrote.

/// Sums each block's numbers by adding neighbours, then neighbours of neighbours.
__global__ void sum_interleaved(const float* numbers, float* block_sums, int count) {
  __shared__ float partial[block_size];
  const int thread = threadIdx.x;
  const int index = blockIdx.x * block_size + thread;
  partial[thread] = index < count ? numbers[index] : 0.0f;
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    if (thread % (2 * stride) == 0) partial[thread] += partial[thread + stride];
  }
  if (thread == 0) block_sums[blockIdx.x] = partial[0];
}

// %%
// ## Rung 2: keep the working threads together
//
// The threads that work in rung 1 are spread over all the warps, which therefore diverge
// ({lesson}`6.1a`). Fold the upper half of the array onto the lower half instead. The additions are
// as many, but whole warps now fall idle together, and the costly `%` is gone.

/// Returns, in thread 0, the sum of every thread's `number`.
__device__ float fold_block(float number) {
  __shared__ float partial[block_size];
  const int thread = threadIdx.x;
  partial[thread] = number;
  for (int stride = block_size / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (thread < stride) partial[thread] += partial[thread + stride];
  }
  return partial[thread];
}

/// Sums each block's numbers by folding them in half repeatedly.
__global__ void sum_folded(const float* numbers, float* block_sums, int count) {
  const int index = blockIdx.x * block_size + threadIdx.x;
  const float sum = fold_block(index < count ? numbers[index] : 0.0f);
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

// %%
// The simulator traced the first block of each kernel. Here is how many additions each thread made.
//
// :::{output} interleaved_work
// :::
//
// :::{output} folded_work
// :::
//
// ## Rung 3: add in a register first
//
// A thread still goes through eight barriers for the sake of one load. Let it first add up 64
// numbers by itself, which needs no cooperation at all. It takes every 256th number of the block's
// part, so that a warp reads neighbouring addresses ({lesson}`6.2a`).

constexpr int per_thread = 64;

/// The sum of the calling thread's share of its block's numbers.
__device__ float sum_own_share(const float* numbers, int count) {
  const int first = blockIdx.x * block_size * per_thread + threadIdx.x;
  float sum = 0;
  for (int step = 0; step < per_thread; ++step) {
    const int index = first + step * block_size;
    sum += index < count ? numbers[index] : 0.0f;
  }
  return sum;
}

/// Sums 64 numbers in each thread before the block cooperates.
__global__ void sum_coarsened(const float* numbers, float* block_sums, int count) {
  const float sum = fold_block(sum_own_share(numbers, count));
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

// %%
// ## Rung 4: shuffle within a warp
//
// `__shfl_down_sync(mask, x, d)` returns the `x` of the thread `d` lanes further along the warp,
// straight from its register. The mask names the lanes that take part, and the call waits for them.
// Five shuffles sum a warp, so only one number from each warp need pass through shared memory.

/// Returns, in lane 0, the sum of `number` over the warp.
__device__ float shuffle_warp(float number) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    number += __shfl_down_sync(0xffffffff, number, distance);
  }
  return number;
}

/// Returns, in thread 0, the sum of `number` over the block, with a single barrier.
__device__ float shuffle_block(float number) {
  constexpr int warps = block_size / warp_size;
  __shared__ float warp_sums[warps];
  const float warp_sum = shuffle_warp(number);
  if (threadIdx.x % warp_size == 0) warp_sums[threadIdx.x / warp_size] = warp_sum;
  __syncthreads();
  if (threadIdx.x >= warp_size) return 0;
  return shuffle_warp(threadIdx.x < warps ? warp_sums[threadIdx.x] : 0.0f);
}

// %%
// Older tutorials drop the last barriers and mark the array `volatile`, trusting a warp to move in
// lockstep. Since compute capability 7.0 that is a race. A shuffle says what is meant.

/// As `sum_coarsened`, with shuffles in place of the tree.
__global__ void sum_shuffled(const float* numbers, float* block_sums, int count) {
  const float sum = shuffle_block(sum_own_share(numbers, count));
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

// %%
// ## Rung 5: sixteen bytes a load
//
// One instruction can load a `float4`, provided that its address is a multiple of 16, as one from
// `cudaMalloc` is. That quarters the load instructions and keeps more bytes on their way from
// memory. Up to three numbers are left over at the end, and the first block collects them.

/// As `sum_shuffled`, loading four numbers at a time. `numbers` must be aligned to 16 bytes.
__global__ void sum_vectorised(const float* numbers, float* block_sums, int count) {
  const auto* quads = reinterpret_cast<const float4*>(numbers);
  const int quad_count = count / 4;
  const int first = blockIdx.x * block_size * (per_thread / 4) + threadIdx.x;
  float sum = 0;
#pragma unroll
  for (int step = 0; step < per_thread / 4; ++step) {
    const int index = first + step * block_size;
    const float4 quad = index < quad_count ? quads[index] : make_float4(0, 0, 0, 0);
    sum += (quad.x + quad.y) + (quad.z + quad.w);
  }
  const int leftover = 4 * quad_count + threadIdx.x;
  if (blockIdx.x == 0 && leftover < count) sum += numbers[leftover];
  sum = shuffle_block(sum);
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

// %%
// ## From block sums to one sum
//
// Blocks cannot wait for one another, but a launch waits for the one before it. So we run the same
// kernel on the block sums, and again, until one number is left. Every pass is timed.

using SumKernel = void (*)(const float*, float*, int);

/// Sums `numbers` into `*total`, alternating between two scratch arrays.
void sum_all(SumKernel kernel, int per_block, const float* numbers, int count, float* scratch,
             float* spare, float* total) {
  while (count > per_block) {
    const int blocks = wb::blocks_for(count, per_block);
    kernel<<<blocks, block_size>>>(numbers, scratch, count);
    numbers = scratch;
    count = blocks;
    std::swap(scratch, spare);
  }
  kernel<<<1, block_size>>>(numbers, total, count);
}

// %% fold: CUB, and the pictures of the two trees
wb::Measurement time_cub([[maybe_unused]] const wb::DeviceBuffer<float>& numbers,
                         [[maybe_unused]] double expected) {
  if (wb::this_run() != wb::Run::full) return wb::unmeasured("only a GPU can measure this");
#ifdef WB_HAVE_CUB
  const int count = static_cast<int>(numbers.size());
  const wb::DeviceBuffer<float> total(1);
  std::size_t bytes = 0;
  WB_CUDA(cub::DeviceReduce::Sum(nullptr, bytes, numbers.data(), total.data(), count));
  const wb::DeviceBuffer<char> scratch(bytes);
  const wb::Measurement time = wb::time_ms([&] {
    WB_CUDA(cub::DeviceReduce::Sum(scratch.data(), bytes, numbers.data(), total.data(), count));
  });
  wb::check_close("CUB's sum is exact", total.to_host()[0], expected, {});
  return time;
#else
  return wb::unmeasured("CUB is not installed");
#endif
}

void draw_additions(const std::string& name, SumKernel kernel, const float* numbers) {
  const wb::DeviceBuffer<float> total(1);
  const auto launch = [&] { kernel<<<1, block_size>>>(numbers, total.data(), block_size); };
  std::vector<int> additions(block_size, -1);  // A thread's first store is no addition.
  for (const wb::Touch& touch : wb::trace_shared<float>("partial", launch)) {
    if (touch.is_store) ++additions[touch.thread];
  }
  wb::show_traced(wb::Heatmap{.name = name + "_work",
                              .width = warp_size,
                              .x_label = "Lane",
                              .y_label = "Warp",
                              .value_label = "Additions",
                              .caption = "The " + name + " tree.",
                              .alt = "The additions made by each thread of the " + name + " tree."},
                  additions);
}

// %% fold: Timing, checking and counting every rung
struct Rung {
  std::string name;
  std::string label;
  SumKernel kernel;
  int per_block;
};

double sum_on_host(int count) {
  long long sum = 0;
  for (int i = 0; i < count; ++i) sum += static_cast<int>(SmallNumbers{}(i));
  return static_cast<double>(sum);
}

int main() {
  const int count = halve_to_fit(
      wb::size({.full = 1 << 28, .sanitized = 70'003, .simulated = 33'003}), sizeof(float));
  const int awkward = wb::size({.full = 1'000'003, .sanitized = 1'001, .simulated = 1'001});
  const wb::DeviceBuffer<float> numbers = generate(count, SmallNumbers{});
  const double expected = sum_on_host(count);
  const wb::DeviceBuffer<float> scratch(wb::blocks_for(count, block_size));
  const wb::DeviceBuffer<float> spare(scratch.size());
  wb::DeviceBuffer<float> total(1);

  Ladder ladder{.chart = {.name = "ladder",
                          .x_label = "Kernel",
                          .y_label = "Input read (GB/s)",
                          .caption = "All passes of each sum, on the same array.",
                          .alt = "The rates of five reduction kernels and of CUB."},
                .work = static_cast<double>(numbers.bytes()),
                .unit = "GB/s"};
  wb::Table counters{.name = "counters",
                     .columns = {"Kernel", "Load requests", "Barriers", "Divergent branches"}};
  constexpr int coarse = block_size * per_thread;
  const Rung rungs[] = {{"interleaved", "1 Interleaved tree", sum_interleaved, block_size},
                        {"folded", "2 Folded tree", sum_folded, block_size},
                        {"coarsened", "3 Registers first", sum_coarsened, coarse},
                        {"shuffled", "4 Shuffles", sum_shuffled, coarse},
                        {"vectorised", "5 float4 loads", sum_vectorised, coarse}};
  wb::Measurement top_rate;
  for (const Rung& rung : rungs) {
    const auto sum_first = [&](int length) {
      sum_all(rung.kernel, rung.per_block, numbers.data(), length, scratch.data(), spare.data(),
              total.data());
    };
    sum_first(awkward);
    wb::check_close("the " + rung.name + " sum is exact at an awkward length", total.to_host()[0],
                    sum_on_host(awkward), {});
    const auto run = [&] { sum_first(count); };
    total.fill_bytes(0xff);
    top_rate = ladder.add(rung.name, rung.label, wb::time_ms(run));
    wb::check_close("the " + rung.name + " sum is exact", total.to_host()[0], expected, {});
    const wb::Counts counts = wb::count(run);
    counters.add(
        {rung.label, counts.global_load_requests, counts.barriers, counts.divergent_branches});
  }
  const wb::Measurement cub_rate = ladder.add("cub", "CUB", time_cub(numbers, expected));
  wb::value("count", count);
  wb::value("top_ratio", top_rate / cub_rate);
  wb::show(ladder.chart);
  wb::show(counters);
  draw_additions("interleaved", sum_interleaved, numbers.data());
  draw_additions("folded", sum_folded, numbers.data());
}

// %%
// ## The ladder
//
// ::::{predict} Which rung is the first to come near the library?
// :::{output} ladder
// :::
// :::{claim} interleaved_ms > folded_ms >= 1.5 * coarsened_ms and cub_ms >= 0.7 * coarsened_ms
// Rung 3: less of the tree beats a tidier tree. On the first three rungs, {value}`count` numbers
// take {value}`interleaved_ms`, then {value}`folded_ms`, then {value}`coarsened_ms`.
// :::
// ::::
//
// :::{output} counters
// :::
//
// The simulator counts these for each warp, on a small array. Rung 2 removes most of the divergence
// and none of the barriers. Rung 3 removes nearly all of both, by running far fewer trees, and
// leaves a kernel that mostly waits for memory. Rung 4 saves more barriers and rung 5 saves load
// requests, but there is little left to win: once memory is the limit, saving instructions hardly
// shows.
//
// :::{claim} top_ratio >= 0.85
// The top rung reads {value}`vectorised_rate`, which is {value}`top_ratio` times CUB's rate.
// :::
//
// :::{claim} top_ratio >= 0.99
// :capability: == 9.0
// It meets [our goal for H100-class GPUs](../ladders.md): 99% of CUB's rate.
// :::
//
// In your own programs, call `cub::DeviceReduce`. Write the reduction yourself when it can be part
// of a kernel that already has the numbers in registers. Our input is small whole numbers, so that
// every order of addition gives exactly the same sum; lesson {lesson}`7.5` shows what happens
// otherwise.
//
// ## Try it
//
// 1. Find the maximum instead. What must replace the zeros beyond the end of the array?
// 2. Let every thread `atomicAdd` its one number to the total. Then do it once for each block of
//    rung 5, which saves the second launch. Remember to clear the total.
// 3. Remove the barrier from `shuffle_block`, and run the lesson on the simulator.
