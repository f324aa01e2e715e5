// %%
// # Wider digits and local sorting
// The sort of lesson {lesson}`15.1` is slow because it makes 32 passes. With digits of eight bits,
// four passes are enough. But a pass must then send its keys to 256 groups, and not two. How does a
// key find its rank, and can the stores still be coalesced?

// %% fold: Includes
#include <algorithm>

#include "exclusive_scan.cuh"
#include "sort_test.cuh"

// %%
// ## A table with a row for each digit value
// A pass looks at one digit of every key. The number of values that this digit can have is the
// **radix**, and the keys in which it has the same value form a **bucket**. A pass still counts,
// scans and scatters. Its table now has a row for each digit value.
//
// :::{diagram} digit-table
// A radix of 4, and three tiles of eight keys. The scan runs along the rows. Tile 1's keys with the
// digit value 2 start at index 13: after all 11 keys with smaller values, and after tile 0's two.
// :::
//
// Large tiles keep the table small, so each thread holds 38 keys in registers ({lesson}`9.5b`). A
// warp takes a consecutive part of the tile, in rows of 32 keys. The last tile is filled up with
// the largest possible key. This **padding** sorts to the very end, and is never stored.

constexpr int radix = 256;
constexpr int block_size = radix;  // Thread d looks after the counts of digit d.
constexpr int warps = block_size / 32;
constexpr int rows = 38;  // Chosen so that a tile and its counters fit in 48 KB of shared memory.
constexpr int tile_size = block_size * rows;
constexpr unsigned padding = 0xffffffff;

/// One thread's share of a tile: one key from each of its warp's rows.
struct ThreadKeys {
  unsigned keys[rows];
};

// %% fold: Loading a tile
/// Loads this thread's share of `tile`. Keys beyond `count` become padding.
__device__ ThreadKeys load_keys(const unsigned* in, int count, int tile) {
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const int first = tile * tile_size + warp * rows * 32 + lane;
  ThreadKeys mine;
  if (tile < count / tile_size) {  // The tile is full.
#pragma unroll
    for (int row = 0; row < rows; ++row) mine.keys[row] = in[first + 32 * row];
  } else {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      mine.keys[row] = first + 32 * row < count ? in[first + 32 * row] : padding;
    }
  }
  return mine;
}

// %%
// Counting digits is a histogram, and each warp has private counters for it in shared memory
// ({lesson}`13.2`). The order of these atomic additions does not matter, since we only use the
// totals.

/// A counter for each warp and each digit.
using Counters = int[warps][radix];

/// Sets the counters to zero. The whole block must call it.
__device__ void clear_counters(Counters& counters) {
  for (int digit = threadIdx.x % 32; digit < radix; digit += 32) {
    counters[threadIdx.x / 32][digit] = 0;
  }
  __syncthreads();
}

/// Counts each warp's digits, which start at bit `shift`. Returns to thread d how many keys of the
/// tile have digit d. The whole block must call it.
__device__ int count_tile(const ThreadKeys& mine, int shift, Counters& counters) {
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    atomicAdd(&counters[threadIdx.x / 32][mine.keys[row] >> shift & 255], 1);
  }
  __syncthreads();
  int total = 0;
  for (int warp = 0; warp < warps; ++warp) total += counters[warp][threadIdx.x];
  return total;
}

/// Fills in one column of the table for each tile.
__global__ void count_tiles(const unsigned* in, int count, int shift, int* table) {
  __shared__ Counters counters;
  clear_counters(counters);
  const ThreadKeys mine = load_keys(in, count, blockIdx.x);
  table[threadIdx.x * gridDim.x + blockIdx.x] = count_tile(mine, shift, counters);
}

// %%
// ## Ranking within a warp
// The scatter must be stable, so order matters there. Among a tile's keys with the same digit
// value, warp 0's come first, then warp 1's, and so on. A short scan down the counters turns each
// count into the *next free place* for that warp and value.

/// Replaces the counts by places. Thread d says where the keys with digit d start. The whole block
/// must call it.
__device__ void counts_to_places(Counters& counters, int start) {
  for (int warp = 0; warp < warps; ++warp) {
    const int keys_in_warp = counters[warp][threadIdx.x];
    counters[warp][threadIdx.x] = start;
    start += keys_in_warp;
  }
  __syncthreads();
}

// %%
// Each warp then goes through its rows in order. The lanes whose keys have the same digit value are
// called **peers**. `__match_any_sync(all_lanes, digit)` gives each lane a mask with one bit for
// each of its peers, including itself. A lane's rank is the number of its peers in lower lanes,
// which `__popc` counts as in lesson {lesson}`14.1`.
//
// :::{diagram} peers
// Lanes 1, 4 and 6 are peers. They all read the next free place for the digit value 2, and add
// their ranks. The last of them moves that counter on, ready for the next row.
// :::

/// Returns the place for this lane's key, and updates `next_place`, which is the warp's own row of
/// counters. A whole warp must call it.
__device__ int take_place(int* next_place, unsigned digit, unsigned peers) {
  const int lane = threadIdx.x % 32;
  const unsigned lower_lanes = (1u << lane) - 1;
  const int place = next_place[digit] + __popc(peers & lower_lanes);
  __syncwarp();  // Every peer has read the counter, so it is safe to change it.
  const bool is_last_peer = peers >> lane == 1;
  if (is_last_peer) next_place[digit] = place + 1;
  __syncwarp();  // The next row must see the new value.
  return place;
}

// %% fold: Recording a replay with one warp
/// Sorts one row of 32 keys by their tens. The keys are below 40, so the radix is 4.
__global__ void scatter_one_row(const unsigned* in, int* next_place, unsigned* out) {
  const unsigned key = in[threadIdx.x];
  const unsigned digit = key / 10;
  const int place = take_place(next_place, digit, __match_any_sync(all_lanes, digit));
  out[place] = key;
}

void replay_one_row() {
  std::vector<unsigned> keys;
  std::vector<int> starts(4);
  for (const int key : wb::random_ints(32, 0, 39)) {
    keys.push_back(key);
    for (int digit = key / 10 + 1; digit < 4; ++digit) ++starts[digit];
  }
  const wb::DeviceBuffer<unsigned> in(keys);
  const wb::DeviceBuffer<int> next_place(starts);
  const wb::DeviceBuffer<unsigned> out(32);
  wb::show(wb::Replay{.name = "one_row"},
           [&] { scatter_one_row<<<1, 32>>>(in.data(), next_place.data(), out.data()); });
  std::stable_sort(keys.begin(), keys.end(),
                   [](unsigned a, unsigned b) { return a / 10 < b / 10; });
  wb::check_equal("the replayed row is sorted stably", out.to_host(), keys);
}

// %%
// :::{replay} one_row
// :step: 4
// One warp sorts 32 keys by their tens with `take_place`. In each bucket of `out`, the keys keep
// their order. Step back to see that every lane reads a counter, but only four lanes write one.
// :::
//
// The scatter needs each key's digit a second time. If we wrote `key >> shift & 255` again, the
// compiler would keep all 38 digits from the counting, and run out of registers ({lesson}`5.5`). So
// we ask for the same byte in another way.

/// The byte of `key` that starts at bit `shift`. `__byte_perm` builds a word from chosen bytes of
/// its first two arguments. Each 4 in the selector chooses a byte of the second, which is 0.
__device__ unsigned digit_of(unsigned key, int shift) {
  return __byte_perm(key, 0, 0x4440 + shift / 8);
}

/// Stores each key straight at its place in `out`. `starts` is the scanned table.
__global__ void __launch_bounds__(block_size, 3)
    scatter_directly(const unsigned* in, unsigned* out, int count, int shift, const int* starts) {
  __shared__ Counters counters;
  clear_counters(counters);
  const ThreadKeys mine = load_keys(in, count, blockIdx.x);
  count_tile(mine, shift, counters);
  counts_to_places(counters, starts[threadIdx.x * gridDim.x + blockIdx.x]);
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const unsigned digit = digit_of(mine.keys[row], shift);
    const unsigned peers = __match_any_sync(all_lanes, digit);
    const int place = take_place(counters[threadIdx.x / 32], digit, peers);
    if (place < count) out[place] = mine.keys[row];
  }
}

// %%
// ## Sorting the tile first
// The second version scatters into shared memory, which sorts the tile by its digit. This is called
// a **local sort**. The block then copies the sorted tile to global memory, with consecutive
// threads on consecutive keys.
//
// :::{diagram} local-sort
// Keys that are neighbours in a bucket of the sorted tile are also neighbours in the output. So one
// offset for each digit value turns an index in the tile into an index in `out`.
// :::

// %% fold: An exclusive scan over the block, as in lesson 9.2
/// Returns the sum of `value` over all earlier threads. The whole block must call it.
__device__ int sum_of_earlier_threads(int value) {
  __shared__ int warp_totals[warps];
  const int my_warp = threadIdx.x / 32;
  int sum = warp_scan(value);
  if (threadIdx.x % 32 == 31) warp_totals[my_warp] = sum;
  __syncthreads();
  for (int warp = 0; warp < warps; ++warp) {
    if (warp < my_warp) sum += warp_totals[warp];
  }
  return sum - value;
}

// %%

/// Copies the first `size` keys of a sorted tile, adding to each index the offset of its digit.
__device__ void store_sorted_tile(const unsigned* sorted, int size, int shift, const int* offsets,
                                  unsigned* out) {
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const int i = row * block_size + threadIdx.x;
    const unsigned key = sorted[i];
    if (i < size) out[offsets[digit_of(key, shift)] + i] = key;
  }
}

/// Sorts each tile in shared memory, and then copies its buckets to their places in `out`.
__global__ void __launch_bounds__(block_size, 3)
    scatter_sorted(const unsigned* in, unsigned* out, int count, int shift, const int* starts) {
  __shared__ Counters counters;
  __shared__ unsigned sorted[tile_size];
  __shared__ int offsets[radix];
  const int tile = blockIdx.x;
  clear_counters(counters);
  const ThreadKeys mine = load_keys(in, count, tile);
  const int start_in_tile = sum_of_earlier_threads(count_tile(mine, shift, counters));
  counts_to_places(counters, start_in_tile);
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const unsigned digit = digit_of(mine.keys[row], shift);
    const unsigned peers = __match_any_sync(all_lanes, digit);
    sorted[take_place(counters[threadIdx.x / 32], digit, peers)] = mine.keys[row];
  }
  offsets[threadIdx.x] = starts[threadIdx.x * gridDim.x + tile] - start_in_tile;
  __syncthreads();
  store_sorted_tile(sorted, count - tile * tile_size, shift, offsets, out);
}

// %%
// ## The gain
// The two sorts differ only in their scatter kernel.

int main() {
  replay_one_row();
  SortTest test(19'001);
  const int most_tiles = wb::blocks_for(test.count(), tile_size);
  const wb::DeviceBuffer<int> table(room_for_scan(radix * most_tiles));
  const auto sort_with = [&](auto* scatter) {
    return [&, scatter](const unsigned* from, unsigned* out, unsigned* spare, int count) {
      const int tiles = wb::blocks_for(count, tile_size);
      for (int pass = 0; pass < 4; ++pass) {
        unsigned* const to = pass % 2 == 0 ? spare : out;
        count_tiles<<<tiles, block_size>>>(from, count, 8 * pass, table.data());
        exclusive_scan(table.data(), radix * tiles);
        scatter<<<tiles, block_size>>>(from, to, count, 8 * pass, table.data());
        from = to;
      }
    };
  };
  const SortTest::Result direct = test.measure("direct", sort_with(scatter_directly));
  const SortTest::Result local = test.measure("local sort", sort_with(scatter_sorted));
  const wb::Measurement cub = test.cub_rate();

  // %% fold: Reporting
  wb::Chart chart = rates_chart("The speeds of two sorts with digits of eight bits, and of CUB.");
  chart.add("direct scatter", direct.rate);
  chart.add("local sort first", local.rate);
  chart.add("CUB", cub);
  wb::show(chart);
  wb::value("direct_ratio", direct.rate / cub);
  wb::value("local_ratio", local.rate / cub);
  wb::value("local_gain", local.rate / direct.rate);
  wb::value("direct_sectors",
            direct.counts.global_store_sectors / direct.counts.global_store_requests);
  wb::value("local_sectors",
            local.counts.global_store_sectors / local.counts.global_store_requests);
  wb::value("local_bytes", local.bytes_per_key);
}

// %%
// ::::{predict} A warp stores 32 random keys. How many 32-byte sectors does each version touch?
// The direct scatter touches nearly 32, because 32 random keys have nearly 32 different digit
// values. After the local sort, a bucket of the tile has 38 keys on average. So a warp writes to
// about two buckets, and touches only a few more sectors than the four of a perfect store
// ({lesson}`6.2a`). Over all the stores of a sort, the simulator counts {value}`direct_sectors:.1f`
// and {value}`local_sectors:.1f` sectors for each request.
//
// :::{output} rates
// :::
//
// Lesson {lesson}`15.1` ran at {value}`ratio_to_cub@15.1` of CUB's speed. Wider digits bring that
// to {value}`direct_ratio`, and the local sort to {value}`local_ratio`.
//
// :::{claim} local_gain > 1.5
// :capability: == 9.0
// The local sort does more work, and yet makes the whole sort {value}`local_gain` times as fast.
// :::
// ::::
//
// Why not use 16 bits, and two passes? A tile would have far more buckets than keys, so its
// counters would not fit in shared memory, and its stores would be scattered again.
//
// ## Try it
// 1. Delete the first `__syncwarp()` in `take_place`, and run on the simulator. Which two lines
//    race?
// 2. Change `padding` to 0. Which check fails first, and where has the real key gone?
// 3. Set `rows` to 4. How many keys does a bucket of a tile have now? Predict the sectors for each
//    store request after the local sort, and then run on the simulator.
// 4. Change `lower_lanes` to `~((2u << lane) - 1)`, so that a rank counts the *higher* peers, and
//    `is_last_peer` to `(peers << (31 - lane)) == 1u << 31`. Every key still gets a place of its
//    own in the right bucket. Which check fails, and why would the whole sort be wrong?
