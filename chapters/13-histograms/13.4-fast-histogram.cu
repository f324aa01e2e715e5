// %%
// # The fastest histogram: wide loads and a copy for each lane
// The coarsened kernel of lesson {lesson}`13.3` hardly uses global atomics any more. What stops it
// from counting as fast as the memory can deliver? Two things do: its loads are narrow, and its
// shared atomics have bank conflicts. We fix both, and compare with NVIDIA's library, CUB.

// %% fold: Includes
#include "coarsened.cuh"

#ifdef WB_HAVE_CUB
#include <cub/device/device_histogram.cuh>
#endif

// %%
// ## A copy of the bins for each lane
// Shared memory has 32 banks ({lesson}`6.2b`), and bin $b$ lies in bank $b \bmod 32$. The data
// chooses the bins, so two lanes of a warp often need different bins of the same bank. The atomic
// then takes several passes. Padding cannot help, because the addresses are random.
//
// The fix is **replication**: the block keeps 32 copies of the histogram, and lane $l$ of every
// warp uses copy $l$. We store them as `copies[bin][lane]`. A row has 32 counters, so every counter
// of copy $l$ lies in bank $l$. Each lane stays in its own bank, whatever the data is.
//
// :::{diagram} lane-copies
// A small GPU with four banks and four lanes, which hold the bytes 1, 5, 2 and 1. With one copy,
// bins 1 and 5 are both in bank 1. With a copy for each lane, no two lanes can meet in a bank.
// :::
//
// The 32 copies take 32 KiB. All the warps of a block share them, so the additions must still be
// atomic. The number of copies is a template parameter, so that we can measure what they gain.

/// Counts the four bytes of `word` in this lane's copy of the bins.
template <int Copies>
__device__ void count_word(unsigned word, unsigned (&copies)[bin_count][Copies]) {
  const int copy = threadIdx.x % Copies;
#pragma unroll
  for (int byte = 0; byte < 4; ++byte) atomicAdd(&copies[word >> 8 * byte & 0xff][copy], 1);
}

// %%
// In the merge, each thread adds up the copies of one bin. If all began with copy 0, a whole warp
// would read from bank 0. So each lane begins with its own copy, and goes round from there.

/// Adds the copies of each bin to `bins`. The block needs a thread for each bin.
template <int Copies>
__device__ void merge_copies(const unsigned (&copies)[bin_count][Copies], unsigned* bins) {
  const int bin = threadIdx.x;
  if (bin >= bin_count) return;
  unsigned sum = 0;
  for (int k = 0; k < Copies; ++k) sum += copies[bin][(threadIdx.x + k) % Copies];
  atomicAdd(&bins[bin], sum);
}

// %%
// ## Sixteen bytes in one load
// When each lane loads one byte, a warp's load brings only 32 bytes. Far too few bytes are then
// under way to hide the latency of DRAM ({lesson}`4.7`). So each thread loads a `uint4`, which is
// four words of four bytes, and takes it apart with shifts. `__ldg` is a load of data that does not
// change during the kernel.
//
// :::{diagram} wide-load
// An input of 35 bytes is two `uint4` and three more bytes. The first three threads of the grid
// count those one by one.
// :::
//
// Clearing and merging 32 copies is expensive, so we launch only two blocks for each SM. They cover
// the input with a grid-stride loop ({lesson}`4.1b`).

constexpr int block_size = 1024;

/// Adds `bytes` to `bins`. The address of `bytes` must be a multiple of 16.
template <int Copies>
__global__ void __launch_bounds__(block_size)
    count_replicated(const unsigned char* bytes, int count, unsigned* bins) {
  __shared__ unsigned copies[bin_count][Copies];
  for (int i = threadIdx.x; i < bin_count * Copies; i += block_size)
    copies[i / Copies][i % Copies] = 0;
  __syncthreads();

  const uint4* const vectors = reinterpret_cast<const uint4*>(bytes);
  const int vector_count = count / 16;
  const int thread = blockIdx.x * block_size + threadIdx.x;
#pragma unroll 1
  for (int i = thread; i < vector_count; i += gridDim.x * block_size) {
    const uint4 vector = __ldg(vectors + i);
    count_word(vector.x, copies);
    count_word(vector.y, copies);
    count_word(vector.z, copies);
    count_word(vector.w, copies);
  }
  if (thread < count % 16) {
    atomicAdd(&copies[bytes[16 * vector_count + thread]][threadIdx.x % Copies], 1);
  }
  __syncthreads();
  merge_copies(copies, bins);
}

/// Returns a function that sets `bins` to the histogram, with `Copies` copies in each block.
template <int Copies>
auto replicated() {
  int sms = 0;
  WB_CUDA(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  return [sms](const unsigned char* bytes, int count, unsigned* bins) {
    const int blocks = std::min(2 * sms, wb::blocks_for(count, 16 * block_size));
    clear_bins(bins);
    count_replicated<Copies><<<blocks, block_size>>>(bytes, count, bins);
  };
}

// %% fold: CUB, a model of the banks, and the charts
/// The GB/s that CUB counts, where CUB is installed.
wb::Measurement cub_rate([[maybe_unused]] TestBytes& test,
                         [[maybe_unused]] wb::Repeats repeats = {}) {
#ifdef WB_HAVE_CUB
  if (wb::this_run() == wb::Run::full) {
    std::size_t scratch_bytes = 0;
    const auto call = [&](void* scratch, const unsigned char* bytes, int count, unsigned* bins) {
      WB_CUDA(cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, bytes, bins,
                                                  bin_count + 1, 0, bin_count, count));
    };
    call(nullptr, nullptr, test.count(), nullptr);  // This only sets scratch_bytes.
    const wb::DeviceBuffer<char> scratch(scratch_bytes);
    const auto method = [&](const unsigned char* bytes, int count, unsigned* bins) {
      call(scratch.data(), bytes, count, bins);
    };
    return test.time_and_check("CUB", method, repeats);
  }
#endif
  if (wb::this_run() != wb::Run::full) return wb::unmeasured("only a GPU can measure this");
  return wb::unmeasured("CUB is not available in this run");
}

/// The mean number of different counters that a warp of random bytes needs from its busiest bank.
double passes_for_random_bytes(int copies) {
  constexpr int warps = 1000;
  int passes = 0;
  for (int warp = 0; warp < warps; ++warp) {
    std::vector<int> counters;
    int in_bank[32] = {};
    for (int lane = 0; lane < 32; ++lane) {
      const int counter = scramble(32 * warp + lane) % bin_count * copies + lane % copies;
      if (std::count(counters.begin(), counters.end(), counter) == 0) ++in_bank[counter % 32];
      counters.push_back(counter);
    }
    passes += *std::max_element(in_bank, in_bank + 32);
  }
  return static_cast<double>(passes) / warps;
}

/// Shows each step of this lesson on uniform input, beside CUB.
void measure_steps() {
  TestBytes test(count_for_fast_kernels(), Input::uniform);
  const wb::Measurement narrow = test.time_and_check(
      "narrow loads", [](const unsigned char* bytes, int count, unsigned* bins) {
        histogram_coarsened(bytes, count, bins, 256);
      });
  const wb::Measurement wide = test.time_and_check("one copy", replicated<1>());
  const wb::Measurement top = test.time_and_check("32 copies", replicated<32>());
  const wb::Measurement cub = cub_rate(test);
  wb::Chart chart{.name = "steps",
                  .x_label = "Method",
                  .y_label = "Input counted (GB/s)",
                  .alt = "The speeds of three of our kernels and of CUB, on uniform bytes."};
  chart.add("one byte in a load", narrow);
  chart.add("16 bytes in a load", wide);
  chart.add("and a copy for each lane", top);
  chart.add("CUB", cub);
  wb::show(chart);
  wb::value("count", test.count());
  wb::value("wide_gain", wide / narrow);
  wb::value("copies_gain", top / wide);
  wb::value("top_rate", top, "GB/s");
  wb::value("baseline_rate", cub, "GB/s");
  wb::value("top_ratio", top / cub);
  wb::value("one_copy_passes", passes_for_random_bytes(1));
  wb::value("lane_copies_passes", passes_for_random_bytes(32));
}

/// Shows the last kernel beside CUB, on each kind of input.
void measure_inputs() {
  wb::Chart chart{.name = "inputs",
                  .x_label = "Input",
                  .y_label = "Input counted (GB/s)",
                  .alt = "The speeds of our kernel and of CUB, on four kinds of input."};
  for (const Input input : all_inputs) {
    TestBytes test(count_for_fast_kernels(), input);
    const wb::Measurement ours = test.time_and_check("32 copies", replicated<32>());
    const wb::Measurement cub = cub_rate(test);
    chart.add("a copy for each lane", name_of(input), ours);
    chart.add("CUB", name_of(input), cub);
    wb::value(name_of(input) + "_rate", ours, "GB/s");
    wb::value(name_of(input) + "_ratio", ours / cub);
  }
  wb::show(chart);
}

/// For work that takes only microseconds, since such short times vary a lot.
constexpr wb::Repeats many_repeats{.warm_ups = 20, .samples = 301};

/// Shows the last kernel's speed, as a multiple of CUB's, on shorter inputs.
void measure_sizes() {
  if (wb::this_run() != wb::Run::full) return wb::not_measured("sizes", "only a GPU can time this");
  wb::Chart chart{.name = "sizes",
                  .draw = wb::Draw::lines,
                  .x_label = "Bytes of input",
                  .y_label = "Our speed, as a multiple of CUB's",
                  .log_x = true,
                  .alt = "Our speed beside CUB's against the input's length, for two inputs."};
  for (const Input input : {Input::uniform, Input::constant}) {
    for (int count = 1 << 12; count <= 1 << 27; count *= 8) {
      TestBytes test(count, input);
      const wb::Measurement ours = test.time_and_check("32 copies", replicated<32>(), many_repeats);
      chart.add(name_of(input), count, ours / cub_rate(test, many_repeats));
    }
  }
  chart.level("CUB", 1);
  wb::show(chart);
}

/// Compares 32 copies with one, on an input that is short and has no bank conflicts.
void measure_cost_of_copies() {
  TestBytes test(4096, Input::constant);
  const wb::Measurement one = test.time_and_check("one copy", replicated<1>(), many_repeats);
  const wb::Measurement all = test.time_and_check("32 copies", replicated<32>(), many_repeats);
  wb::value("short_copies_gain", all / one);
}

int main() {
  check_awkward_sizes("32 copies", replicated<32>());
  // A single block has to go round its grid-stride loop, even on a short input.
  TestBytes(40'015, Input::skewed)
      .time_and_check("one block", [](const unsigned char* bytes, int count, unsigned* bins) {
        clear_bins(bins);
        count_replicated<32><<<1, block_size>>>(bytes, count, bins);
      });
  measure_steps();
  measure_inputs();
  measure_sizes();
  measure_cost_of_copies();
}

// %%
// ## The gain
// We count {value}`count` uniform bytes, and make one change at a time.
//
// :::{output} steps
// :::
//
// :::{claim} wide_gain > 1.2 and copies_gain > 1.05
// :capability: == 9.0
// With one copy, the kernel with wide loads is {value}`wide_gain` times as fast as that of the last
// lesson. A copy for each lane makes it another {value}`copies_gain` times as fast.
// :::
//
// The host can work out the bank conflicts for random bytes. With one copy, a warp needs
// {value}`one_copy_passes` different counters from its busiest bank, on average. With 32 copies it
// needs {value}`lane_copies_passes:.0f`.
//
// :::{claim} top_ratio >= 1
// :capability: == 9.0
// The kernel counts {value}`top_rate`, which is {value}`top_ratio` times the speed of CUB's
// `DeviceHistogram::HistogramEven`.
// :::
//
// :::{claim} top_ratio >= 1.25
// :capability: == 9.0
// This meets [our goal for H100-class GPUs](../ladders.md), which is 1.25 times CUB's speed.
// :::
//
// ::::{predict} Constant input was the worst case in this chapter's first lesson. Is it still?
// :::{output} inputs
// :::
//
// :::{claim} 0.85 < constant_rate / uniform_rate < 1.2
// :capability: == 9.0
// No. Our kernel counts {value}`constant_rate` of constant input and {value}`uniform_rate` of
// uniform input. The data decides which counter a lane uses, but never which bank.
// :::
// ::::
//
// ## Where it loses
// On an H100, CUB was not faster on any input or at any length that we tried. But our lead shrinks
// on input that has no bank conflicts, because there the copies have nothing to remove.
//
// :::{claim} 1 < sorted_ratio < uniform_ratio and 1 < constant_ratio < uniform_ratio
// :capability: == 9.0
// On sorted input our speed is only {value}`sorted_ratio` times CUB's, and on constant input
// {value}`constant_ratio` times.
// :::
//
// :::{output} sizes
// A short input takes only microseconds, and most of that is the cost of starting the work. Our
// lead there probably comes from a simpler launch, and not from faster counting.
// :::
//
// The copies also have a price. Each block clears and adds up 8,192 counters, however short the
// input is.
//
// :::{claim} short_copies_gain < 1.05
// :capability: == 9.0
// On 4,096 constant bytes, the copies are only extra work. With 32 copies, the kernel runs at
// {value}`short_copies_gain` times its speed with one.
// :::
//
// Above all, there is much that our kernel cannot do. It counts only bytes, and their address must
// be a multiple of 16. With 4,096 bins, the copies would need 512 KiB of shared memory, which no SM
// has. CUB handles any number of bins, other types, and input at any address, so call it in your
// own programs unless you have measured a reason not to.
//
// ## Try it
// 1. Delete the `if` that counts the last bytes. Which check fails first? Would a test on $2^{30}$
//    bytes have noticed?
// 2. In `count_word`, replace the `atomicAdd` by `++`. Every lane has its own copy, so why does the
//    simulator report a race?
// 3. Print `passes_for_random_bytes` for 2, 4, 8 and 16 copies. Do half the copies bring half the
//    gain?
// 4. (Needs a GPU.) Store the copies as `copies[lane][bin]`. Which bank does a lane use now, and
//    what happens on constant input?
