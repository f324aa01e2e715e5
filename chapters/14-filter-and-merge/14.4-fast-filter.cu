// %%
// # The fastest filter: one pass, with staged stores
// The filter of lesson {lesson}`14.3` reads every key twice, because at first a block does not know
// where its keys go. The scan of chapter 9 had the same problem. Do its solutions work here, and
// are they enough to match CUB? We make three changes, and measure each.

// %% fold: Includes
#include "filter_test.cuh"
#include "look_back.cuh"
#include "thread_keys.cuh"

// %%
// ## Step 1: look back
// A tile's start is the sum of the counts of the tiles before it. Decoupled look-back
// ({lesson}`9.5c`) finds that sum while the keys are still in registers. A block publishes its
// count as the tile's aggregate, and one warp then adds up the earlier tiles' descriptors. Each key
// is read once, so the traffic falls from 10 bytes for each key to 6.
//
// :::{diagram} one-pass
// Tile 2 has counted one kept key. It adds tile 1's aggregate to tile 0's inclusive prefix, and
// learns that its output starts at place 5. Only counts pass between blocks, never keys.
// :::

/// What the blocks of one launch share. Everything that it points to must start at zero.
struct Progress {
  unsigned long long* next_tile;  ///< The number of tiles that blocks have taken.
  Descriptor* descriptors;        ///< One for each tile.
};

/// Gives this block the next tile, so that every earlier tile belongs to a block that has started.
__device__ int take_tile(Progress progress) {
  __shared__ int tile;
  if (threadIdx.x == 0) tile = static_cast<int>(atomicAdd(progress.next_tile, 1));
  __syncthreads();
  return tile;
}

/// Returns how many keys the tiles before `tile` keep. The last tile also stores the number for the
/// whole array in `kept`. The whole block must call it, and it ends with a barrier.
__device__ int find_start(Progress progress, int tile, int kept_in_tile, int* kept) {
  __shared__ int start;
  if (threadIdx.x < 32) {
    const int earlier_tiles = look_back(progress.descriptors, tile);
    if (threadIdx.x == 0) {
      publish(&progress.descriptors[tile], prefix_ready, earlier_tiles + kept_in_tile);
      start = earlier_tiles;
      if (tile + 1u == gridDim.x) *kept = earlier_tiles + kept_in_tile;
    }
  }
  __syncthreads();
  return start;
}

// %%
// ## Step 2: prefetch
// A block that waits for earlier tiles moves no data. So it first asks for a later tile to be
// brought into the L2 cache. We use the distance of lesson {lesson}`9.5d`, a twelfth of the cache.
// A tile is 256 lines of the cache, so each thread asks for one.

/// Asks for `tile` to be brought into the L2 cache, if it is a full tile of the array.
__device__ void prefetch_tile(const unsigned* in, int count, int tile) {
  if (tile >= count / tile_size) return;
  constexpr int line = 128 / sizeof(unsigned);
  static_assert(tile_size == block_size * line);
  asm volatile("prefetch.global.L2 [%0];" : : "l"(&in[tile * tile_size + threadIdx.x * line]));
}

// %%
// One kernel serves for both steps, since a distance of 0 turns the prefetch off. Its launch bounds
// leave registers for five blocks on an SM, so that some can load while others wait. An SM of
// capability 7.5 holds only 1,024 threads, so there we ask for four.

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define BLOCKS_PER_SM 5
#else
#define BLOCKS_PER_SM 4
#endif

/// A stable filter in one launch. Each block prefetches the tile that is `distance` tiles ahead.
__global__ void __launch_bounds__(block_size, BLOCKS_PER_SM)
    filter_direct(FilterJob job, Progress progress, int distance) {
  const int tile = take_tile(progress);
  ThreadKeys mine = load_keys(job.in, job.count, tile);
  if (distance > 0) prefetch_tile(job.in, job.count, tile + distance);
  apply_predicate(mine, job.limit);
  const Kept kept = count_marks(mine.marks);
  if (threadIdx.x == 0) publish(&progress.descriptors[tile], aggregate_ready, kept.in_tile);

  const int start = find_start(progress, tile, kept.in_tile, job.kept);
  write_kept(mine, job.out + start, kept.before_warp);
}

// %%
// ## Step 3: stage the stores
// Look at what one store of `write_kept` does. About half of the lanes are idle. The others write
// about 16 keys, which may begin anywhere, so the first and last sectors ({lesson}`6.2a`) are
// usually only partly filled. The next row then writes to one of those sectors again.
//
// So we first pack the tile's kept keys into shared memory, and then copy them out with all the
// lanes. Collecting data in this way is called **staging**. We also shift the threads, so that each
// warp's store begins at a multiple of 32 keys in the output.
//
// :::{diagram} staging
// Warps of eight lanes and sectors of four keys. Written directly, the four rows take four stores,
// which touch seven sectors in all. From shared memory, the same keys take two stores and four
// sectors.
// :::
//
// There is a second benefit. Packing into shared memory does not need the tile's start. A block can
// do it *before* it looks back, which gives the earlier tiles more time to publish their counts.

/// Copies `length` staged keys to the output, from `out[start]` on. The whole block must call it.
__device__ void store_aligned(const unsigned* staged, int length, unsigned* out, int start) {
  const int shift = start % 32;  // This many threads have nothing to store in the first round.
  for (int i = static_cast<int>(threadIdx.x) - shift; i < length; i += block_size) {
    if (i >= 0) out[start + i] = staged[i];
  }
}

/// Does the same as `filter_direct`, but stages its stores in shared memory.
__global__ void __launch_bounds__(block_size, BLOCKS_PER_SM)
    filter_staged(FilterJob job, Progress progress, int distance) {
  __shared__ unsigned staged[tile_size];
  const int tile = take_tile(progress);
  ThreadKeys mine = load_keys(job.in, job.count, tile);
  if (distance > 0) prefetch_tile(job.in, job.count, tile + distance);
  apply_predicate(mine, job.limit);
  const Kept kept = count_marks(mine.marks);
  if (threadIdx.x == 0) publish(&progress.descriptors[tile], aggregate_ready, kept.in_tile);

  write_kept(mine, staged, kept.before_warp);
  const int start = find_start(progress, tile, kept.in_tile, job.kept);
  store_aligned(staged, kept.in_tile, job.out, start);
}

// %% fold: The prefetch distance, a table of stores, and other inputs
/// The number of tiles that fill a twelfth of the L2 cache, and at least one.
int prefetch_distance() {
  int l2_bytes = 0;
  WB_CUDA(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, 0));
  return std::max(1, l2_bytes / 12 / static_cast<int>(tile_size * sizeof(unsigned)));
}

/// Shows the simulator's counts of the stores of both filters.
template <class Filter>
void show_stores(const std::string& name, const FilterTest& test, Filter direct, Filter staged) {
  wb::Table table{.name = name,
                  .columns = {"Stores", "Requests for 1,000 keys", "Sectors for 1,000 keys"}};
  const auto add_row = [&](const char* label, const wb::Counts& counts) {
    table.add({label, 1000 * counts.global_store_requests / test.count(),
               1000 * counts.global_store_sectors / test.count()});
  };
  add_row("direct", test.counts(direct));
  add_row("staged", test.counts(staged));
  wb::show(table);
}

/// Checks `filter` on other kinds of input, and charts its speed divided by CUB's.
template <class Filter>
void show_inputs(FilterTest& test, Filter filter) {
  wb::Chart chart{.name = "inputs",
                  .x_label = "Input",
                  .y_label = "Our speed / CUB's",
                  .alt = "Our speed divided by CUB's, for seven kinds of input."};
  const auto add = [&](const std::string& name, Keys kind, unsigned limit) {
    test.use(kind, limit);
    chart.add(name, test.time_and_check(name, filter, test.count()).ratio());
  };
  add("random, 1% kept", Keys::random, middle_key / 50);
  add("random, half kept", Keys::random, middle_key);
  add("random, 90% kept", Keys::random, middle_key / 5 * 9);
  add("skewed, kept in stretches", Keys::skewed, middle_key);
  add("sorted, half kept", Keys::sorted, middle_key);
  add("constant, all kept", Keys::constant, middle_key);
  add("constant, none kept", Keys::constant, 0);
  show_ratios(chart);
}

// %%
// ## The gain
// The descriptors and the counter that hands out the tiles lie in one array, so that one call
// clears them. That call is timed too.

int main() {
  FilterTest test(Order::stable);
  const wb::DeviceBuffer<Descriptor> words(1 + wb::blocks_for(test.count(), tile_size));
  const Progress progress{.next_tile = words.data(), .descriptors = words.data() + 1};
  const auto filter_with = [&](auto kernel, int distance) {
    return [&, kernel, distance](const FilterJob& job) {
      const int tiles = wb::blocks_for(job.count, tile_size);
      WB_CUDA(cudaMemsetAsync(words.data(), 0, (1 + tiles) * sizeof(Descriptor)));
      kernel<<<tiles, block_size>>>(job, progress, distance);
    };
  };
  const auto direct = filter_with(filter_direct, prefetch_distance());
  const auto staged = filter_with(filter_staged, prefetch_distance());
  const Rates one_pass = test.measure("one pass", filter_with(filter_direct, 0));
  const Rates prefetched = test.measure("prefetched", direct);
  const Rates top = test.measure("staged", staged);

  // %% fold: Reporting
  wb::Chart chart = rate_chart("The speed of the filter after each of three steps, and CUB's.");
  chart.add("1: look-back", one_pass.ours);
  chart.add("2: and prefetch", prefetched.ours);
  chart.add("3: and staging", top.ours);
  chart.add("CUB", top.cub);
  wb::show(chart);
  record_top(top, test.count());
  wb::value("one_pass_ratio", one_pass.ratio());
  wb::value("prefetch_gain", prefetched.ours / one_pass.ours);
  wb::value("staging_gain", top.ours / prefetched.ours);

  show_stores("stores", test, direct, staged);
  show_sizes(test.count(), [&](int count) { return test.time_and_check("staged", staged, count); });
  show_inputs(test, staged);

  test.use(Keys::constant, middle_key);
  show_stores("all_kept_stores", test, direct, staged);
  wb::value("all_kept_gain", test.time_and_check("all staged", staged, test.count()).ours /
                                 test.time_and_check("all direct", direct, test.count()).ours);
}

// %%
// The three kernels of lesson {lesson}`14.3` ran at {value}`ratio_to_cub@14.3` times the speed of
// CUB. With step 1, the ratio is {value}`one_pass_ratio`.
//
// :::{claim} prefetch_gain > 1
// :capability: == 9.0
// Step 2, the prefetch, makes the filter {value}`prefetch_gain` times as fast.
// :::
//
// :::{claim} staging_gain > 1.03
// :capability: == 9.0
// Step 3, staging, makes it {value}`staging_gain` times as fast again.
// :::
//
// :::{output} stores
// Staging halves the store requests, because every lane has a key to store.
// :::
//
// :::{output} rates
// :::
//
// :::{claim} top_ratio >= 0.95
// :capability: == 9.0
// With all three steps, we filter {value}`count` keys at {value}`top_rate`, which is
// {value}`top_ratio` times the speed of CUB's `DeviceSelect::If`.
// :::
//
// :::{claim} top_ratio >= 1.05
// :capability: == 9.0
// This meets [our goal for H100-class GPUs](../ladders.md), which is 1.05 times CUB's speed.
// :::
//
// ::::{predict} Suppose that every key is kept. How many store requests does staging save then?
// None. Every row is full, and starts at a multiple of 32, so the direct stores are already as good
// as they can be.
//
// :::{output} all_kept_stores
// :::
//
// :::{claim} 0.9 < all_kept_gain < 1.1
// :capability: == 9.0
// The two filters are then about equally fast. The staged one runs at {value}`all_kept_gain` times
// the speed of the direct one.
// :::
// ::::
//
// ## Where it loses
// We tuned the filter for one case: a long array of which half is kept. These charts show other
// cases. On an H100, CUB was not faster in any of them.
//
// :::{output} inputs
// :::
//
// :::{output} sizes
// Random keys, half kept. A short array takes only microseconds, so its ratio mostly compares the
// costs of starting the two filters.
// :::
//
// But there is much that our filter cannot do. It takes only 32-bit keys, and fewer than $2^{31}$
// of them. With 64-bit keys, its tile would need twice the registers and twice the shared memory.
// Its sizes were also chosen for one GPU. So call CUB in your own programs. It takes keys of any
// type, and chooses its tiles to suit the GPU.
//
// ## Try it
// 1. Set `shift` to 0 in `store_aligned`. Is the result still right? How does the simulator's count
//    of sectors change?
// 2. In `filter_staged`, swap the lines that call `write_kept` and `find_start`. Why does the
//    simulator now report a race?
// 3. Could this filter work in place, with `out` equal to `in`? Ask which tiles a block overwrites,
//    and what their blocks have done by the time that they publish a count.
// 4. (Needs a GPU.) Repeat item 2, and add the barrier that it needs. The stores are as good as
//    before, so which benefit of staging is lost? Measure it.
