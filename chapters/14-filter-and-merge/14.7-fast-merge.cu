// %%
// # The fastest merge: runs in registers
// The tiled merge of lesson {lesson}`14.6` moves hardly more bytes through global memory than a
// copy does. What remains is the work on shared memory, and the searches. How much of that can we
// remove? We make three changes, and measure each.

// %% fold: Includes
#include <set>

#include "co_rank.cuh"
#include "merge_test.cuh"

// %%
// ## Step 1: keep the run in registers
// For each output, the simple loop loads one key of `a` and one of `b`. But one of the two is the
// same key as last time. So we keep both in registers, and load only a replacement for the one that
// we took.
//
// The outputs stay in registers too. When every thread has finished reading, the block writes them
// over the pieces, so one shared array is enough.
//
// :::{diagram} registers
// Three steps of one thread. It compares two registers, moves the smaller key to its run, and loads
// one new key from shared memory.
// :::
//
// An array can live in registers only if its indices are known when compiling ({lesson}`5.2a`). So
// we unroll every loop, and every thread makes a full run, even past the end of the last tile.
// Those extra outputs are never stored. A thread also loads the key *after* the last one that it
// takes, so the shared array has one spare cell.

constexpr int block_size = 256;

/// Where a tile's keys are.
struct Tile {
  int first;    ///< The index of its first output.
  int size;     ///< The number of its outputs.
  int a_first;  ///< The index at which its piece of `a` starts.
  int a_size;   ///< The size of that piece. The rest comes from `b`.
};

/// Copies a tile's two pieces to `shared`, and fills the rest with zeros. All the loads come first,
/// so that they are under way together. The whole block must call it.
template <int RunLength>
__device__ void load_pieces(const unsigned* a, const unsigned* b, Tile tile, unsigned* shared) {
  const int b_first = tile.first - tile.a_first;
  unsigned keys[RunLength] = {};
#pragma unroll
  for (int step = 0; step < RunLength; ++step) {
    const int i = step * block_size + threadIdx.x;
    if (i < tile.size) {
      keys[step] = *(i < tile.a_size ? a + tile.a_first + i : b + b_first + i - tile.a_size);
    }
  }
#pragma unroll
  for (int step = 0; step < RunLength; ++step) shared[step * block_size + threadIdx.x] = keys[step];
  if (threadIdx.x == 0) shared[block_size * RunLength] = 0;  // The spare cell.
}

/// Merges this thread's run from the two pieces in `shared`.
template <int RunLength>
__device__ void merge_run(const unsigned* shared, Tile tile, unsigned (&run)[RunLength]) {
  const int k = min(static_cast<int>(threadIdx.x) * RunLength, tile.size);
  int i = co_rank(k, shared, tile.a_size, shared + tile.a_size, tile.size - tile.a_size);
  int j = tile.a_size + k - i;  // The piece of `b` lies behind that of `a`.
  unsigned a_key = shared[i];
  unsigned b_key = shared[j];
#pragma unroll
  for (int step = 0; step < RunLength; ++step) {
    const bool from_a = j >= tile.size || (i < tile.a_size && a_key <= b_key);
    run[step] = from_a ? a_key : b_key;
    const unsigned next = shared[from_a ? ++i : ++j];  // One load serves the lanes of both kinds.
    a_key = from_a ? next : a_key;
    b_key = from_a ? b_key : next;
  }
}

/// The blocks for which an SM should have registers. One of capability 7.5 can hold only four.
__host__ __device__ constexpr int blocks_per_sm([[maybe_unused]] int run_length) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if (run_length < 16) return 5;
#endif
  return 4;
}

/// Merges `a` and `b` into `count` keys, with a block for each tile.
template <int RunLength>
__global__ void __launch_bounds__(block_size, blocks_per_sm(RunLength))
    merge_tiles(const unsigned* a, const unsigned* b, int count, const int* splits, unsigned* out) {
  constexpr int tile_size = block_size * RunLength;
  __shared__ unsigned shared[tile_size + 1];
  const int first = blockIdx.x * tile_size;
  const Tile tile{.first = first,
                  .size = min(tile_size, count - first),
                  .a_first = splits[blockIdx.x],
                  .a_size = splits[blockIdx.x + 1] - splits[blockIdx.x]};
  load_pieces<RunLength>(a, b, tile, shared);
  __syncthreads();

  unsigned run[RunLength];
  merge_run(shared, tile, run);
  __syncthreads();  // Nobody needs the pieces any more.
#pragma unroll
  for (int step = 0; step < RunLength; ++step) shared[threadIdx.x * RunLength + step] = run[step];
  __syncthreads();

#pragma unroll
  for (int step = 0; step < RunLength; ++step) {
    const int i = step * block_size + threadIdx.x;
    if (i < tile.size) out[first + i] = shared[i];
  }
}

// %%
// ## Step 2: longer runs
// With only one shared array, a tile can be twice as large in the same space. Runs of 31 need half
// as many searches as runs of 15, at both levels. They also need more registers. So the launch
// bounds now ask for four blocks on an SM, which leaves 64 registers for each thread.
//
// ## Step 3: searches that share their keys
// The partition reads little, but each step of a search waits for a load. Every search has its own
// range, so it tests its own keys, and most of those loads go all the way to DRAM.
//
// We can make the searches test the *same* keys. First search only among the values of $i$ that are
// multiples of the tile size. Since $k$ is such a multiple too, so is $k - i$. All the searches
// then read from one small set of keys, which stays in the cache. That narrows the range to one
// tile, and a second search finishes the job.
//
// :::{diagram} two-stages
// Tiles of four keys. In the first stage, every search reads only the blue keys. The second stage
// searches between two of them.
// :::

/// Returns the first number from `low` up to `high` that is not `too_small`, or else `high`.
template <class Test>
__device__ int binary_search(int low, int high, Test too_small) {
  while (low < high) {
    const int middle = (low + high) / 2;
    if (too_small(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Stores the co-rank of each tile's first output, and after those the co-rank of the end.
__global__ void partition_in_stages(const unsigned* a, int a_size, const unsigned* b, int b_size,
                                    int tile_size, int tiles, int* splits) {
  const int tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile > tiles) return;
  const int k = min(tile * tile_size, a_size + b_size);
  const int low = max(0, k - b_size);
  const int high = min(k, a_size);
  const auto too_small = [&](int i) { return a[i] <= b[k - i - 1]; };
  const auto in_tiles = [&](int i) { return (i + tile_size - 1) / tile_size; };  // Rounded up.
  const auto too_few_tiles = [&](int multiple) { return too_small(multiple * tile_size); };

  const int above = tile_size * binary_search(in_tiles(low), in_tiles(high), too_few_tiles);
  splits[tile] = binary_search(max(low, above - tile_size + 1), min(high, above), too_small);
}

// %% fold: The plain partition, a count of the keys that each reads, and other inputs
/// Does the same as `partition_in_stages`, with one search.
__global__ void partition(const unsigned* a, int a_size, const unsigned* b, int b_size,
                          int tile_size, int tiles, int* splits) {
  const int tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile > tiles) return;
  splits[tile] = co_rank(min(tile * tile_size, a_size + b_size), a, a_size, b, b_size);
}

/// Launches either partition.
template <class Kernel>
void find_splits(Kernel kernel, const MergeJob& job, int tile_size, int* splits) {
  const int tiles = wb::blocks_for(job.size(), tile_size);
  kernel<<<wb::blocks_for(tiles + 1, 128), 128>>>(job.a, job.a_size, job.b, job.b_size, tile_size,
                                                  tiles, splits);
}

/// Checks that both partitions agree for small tiles, and charts how many different keys they read.
void compare_partitions(const MergeJob& job) {
  constexpr int tile_size = 31;
  const MergeJob part{job.a, 8'000, job.b, 8'001, job.out};
  wb::Chart chart{.name = "keys_read",
                  .x_label = "Partition",
                  .y_label = "Different keys read",
                  .alt = "The number of different keys that each of the two partitions reads."};
  const auto add = [&](const char* name, auto kernel) {
    const wb::DeviceBuffer<int> splits(wb::blocks_for(part.size(), tile_size) + 1);
    const auto work = [&] { find_splits(kernel, part, tile_size, splits.data()); };
    std::set<std::size_t> keys;
    for (const wb::Touch& touch : wb::trace(job.a, job.size(), work)) keys.insert(touch.element);
    chart.add(name, static_cast<double>(keys.size()));
    return splits.to_host();
  };
  const std::vector<int> plain = add("one search", partition);
  wb::check_equal("both partitions agree", add("two stages", partition_in_stages), plain);
  wb::show_traced(chart);
}

/// Checks `merge` on other kinds of input, and charts its speed divided by CUB's.
template <class Merge>
void show_inputs(MergeTest& test, Merge merge) {
  wb::Chart chart{.name = "inputs",
                  .x_label = "Input",
                  .y_label = "Our speed / CUB's",
                  .alt = "Our speed divided by CUB's, for five kinds of input."};
  const auto add = [&](const std::string& name, int a_size, Gaps a, Gaps b) {
    test.use(a_size, a, b);
    chart.add(name, test.time_and_check(name, merge, test.job()).ratio());
  };
  const int half = test.count() / 2;
  add("random halves", half, {}, {});
  add("skewed, 1% from a", test.count() / 100, {.largest = 1485}, {.largest = 15});
  add("sorted, a before b", half, {}, {.start = 1u << 31});
  add("sorted, b before a", half, {.start = 1u << 31}, {});
  add("constant", half, {.largest = 0}, {.largest = 0});
  show_ratios(chart);
}

// %%
// ## The gain

/// Returns a merge that launches `partition_kernel` and then `merge_tiles`.
template <int RunLength, class Kernel>
auto merge_with(Kernel partition_kernel, int* splits) {
  return [=](const MergeJob& job) {
    constexpr int tile_size = block_size * RunLength;
    find_splits(partition_kernel, job, tile_size, splits);
    const int tiles = wb::blocks_for(job.size(), tile_size);
    merge_tiles<RunLength><<<tiles, block_size>>>(job.a, job.b, job.size(), splits, job.out);
  };
}

int main() {
  MergeTest test;
  const wb::DeviceBuffer<int> splits(wb::blocks_for(test.count(), block_size * 15) + 1);
  const auto short_runs = merge_with<15>(partition, splits.data());
  const auto long_runs = merge_with<31>(partition, splits.data());
  const auto fastest = merge_with<31>(partition_in_stages, splits.data());
  const Rates in_registers = test.measure("runs of 15", short_runs);
  const Rates longer = test.measure("runs of 31", long_runs);
  const Rates top = test.measure("two stages", fastest);

  // %% fold: Reporting
  const wb::Measurement copy = test.copy_rate();
  wb::Chart chart = rate_chart("The merge's speed after each of three steps, CUB's and a copy's.");
  chart.add("1: registers", in_registers.ours);
  chart.add("2: and runs of 31", longer.ours);
  chart.add("3: and two stages", top.ours);
  chart.add("CUB", top.cub);
  chart.add("device copy", copy);
  wb::show(chart);
  record_top(top, test.count());
  wb::value("registers_ratio", in_registers.ratio());
  wb::value("length_gain", longer.ours / in_registers.ours);
  wb::value("stages_gain", top.ours / longer.ours);
  wb::value("ratio_to_copy", top.ours / copy);
  wb::value("short_shared_loads", test.counts(short_runs).shared_loads / test.count());
  wb::value("long_shared_loads", test.counts(long_runs).shared_loads / test.count());

  compare_partitions(test.job());
  show_sizes(test.count(), [&](int count) {
    MergeJob part = test.job();
    part.a_size = part.b_size = count / 2;
    const int turns = count <= 1 << 22 ? 101 : 9;  // Short times vary a lot.
    const Rates rates = test.time_and_check("two stages", fastest, part, turns);
    if (count == 16'384) wb::value("short_ratio", rates.ratio());
    return rates;
  });
  show_inputs(test, fastest);
}

// %%
// With step 1, the simulator counts {value}`short_shared_loads:.1f` loads from shared memory for
// each key, where the last lesson had {value}`shared_loads_per_key@14.6:.1f`. The speed goes from
// {value}`ratio_to_cub@14.6` times CUB's to {value}`registers_ratio`.
//
// :::{claim} length_gain > 1
// :capability: == 9.0
// Step 2 leaves {value}`long_shared_loads:.1f` loads for each key, and makes the merge
// {value}`length_gain` times as fast.
// :::
//
// ::::{predict} Step 3 sends far fewer of the partition's loads to DRAM. Does the merge gain a lot?
// No, although the idea works. Each search makes about as many tests as before, but together the
// searches read fewer different keys.
//
// :::{output} keys_read
// From the simulator's trace of a small case, with 16,001 keys in tiles of 31.
// :::
//
// :::{claim} 1 < stages_gain < 1.15
// :capability: == 9.0
// The partition is a small part of the time, so the gain is small too: the whole merge becomes
// {value}`stages_gain` times as fast.
// :::
// ::::
//
// :::{output} rates
// :::
//
// :::{claim} top_ratio >= 0.9
// :capability: == 9.0
// With all three steps, we merge {value}`count` keys at {value}`top_rate`. That is
// {value}`top_ratio` times the speed of CUB's `DeviceMerge::MergeKeys`, and [we ask for at least
// 0.9](../ladders.md) on H100-class GPUs.
// :::
//
// It is also {value}`ratio_to_copy` of the speed of a copy, which no merge of long arrays can be
// expected to beat.
//
// ## Where it loses
// On long arrays, the kind of input hardly matters. On an H100 we stayed level with CUB, or
// slightly ahead, on all five kinds.
//
// :::{output} inputs
// If one input lies wholly before the other, the merge is just a copy. Our kernel does not notice,
// and still searches and compares.
// :::
//
// We can lose on short arrays, from a few thousand keys to a few hundred thousand.
//
// :::{output} sizes
// Two random halves. CUB is faster wherever the ratio is below 1.
// :::
//
// :::{claim} short_ratio < 1
// :capability: == 9.0
// :acknowledged: h100-80gb-hbm3
// On 16,384 keys, we expect our merge to be the slower, but a timing this short is noisy and can
// put the ratio on either side of 1. In this run it is {value}`short_ratio`.
// :::
//
// A tile has 7,936 keys, so that merge has only three blocks. Most SMs are idle, while each thread
// still makes 31 outputs one after another. Our merge also takes only 32-bit keys with no values
// attached, so call CUB in your own programs.
//
// ## Try it
// 1. Remove the spare cell and the line that fills it. What does the simulator report? Why could
//    that key never reach the output?
// 2. Delete the barrier after `merge_run`. Why did the last lesson need no barrier between merging
//    and writing to shared memory?
// 3. It is tempting to end each piece with the key `0xffffffff`, and drop the tests of `i` and `j`.
//    What could happen if the input contains that key?
// 4. (Needs a GPU.) Try runs of 23, 32 and 47. Which suffers from bank conflicts, and which from a
//    lack of registers?
