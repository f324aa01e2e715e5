// %%
// # A stable filter
// If the keys are sorted, or are the characters of a text, a filter must keep their order. A kept
// key's place is then fixed: it is the number of kept keys before it. Lesson {lesson}`9.1` found
// that number by storing a mark for every key, and scanning all the marks. Can we find it without
// an array as long as the input?

// %% fold: Includes
#include "09-prefix-sum/kogge_stone.cuh"
#include "filter_test.cuh"

// %%
// ## Count, scan, write
// Cut the input into tiles, with one block for each. Then launch three kernels:
//
// 1. **Count** the kept keys of each tile.
// 2. **Scan** the counts, to find where each tile's keys start in the output.
// 3. **Write** each kept key at its tile's start, plus its rank within the tile.
//
// Only one number for each tile goes through global memory. The third kernel tests the keys again,
// which is cheaper than storing the results of the first.
//
// :::{diagram} count-scan-write
// Three tiles of four keys, with a limit of 50. The tiles before tile 2 keep 2 + 3 keys, so its key
// goes to place 5, whichever block runs first.
// :::
//
// ## A tile in registers
// As in lesson {lesson}`9.5b`, a thread holds many keys, so that it has many loads under way at
// once. Each warp takes a stretch of the tile, and reads it in **rows** of 32 neighbouring keys,
// one for each lane. A thread notes which of its keys are kept in the bits of one number, `marks`.
//
// The last tile may reach past the end of the array. We fill it with zeros, but the predicate would
// keep those. No value is safe for every predicate, so we clear those keys' marks instead.

/// One thread's share of a tile. `Rows` is at most 32.
template <int Rows>
struct ThreadKeys {
  unsigned keys[Rows];  ///< One key of each of the warp's rows.
  unsigned marks;       ///< Bit `row` is set if `keys[row]` is kept.
};

/// Loads and tests this thread's share of its block's tile.
template <int Rows>
__device__ ThreadKeys<Rows> load_and_mark(const unsigned* in, int count, unsigned limit) {
  const int warp_in_grid = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const int first = warp_in_grid * Rows * 32 + threadIdx.x % 32;
  ThreadKeys<Rows> mine{};
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    if (first + 32 * row < count) mine.keys[row] = in[first + 32 * row];
  }
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    if (first + 32 * row < count && is_kept(mine.keys[row], limit)) mine.marks |= 1u << row;
  }
  return mine;
}

// %%
// ## A key's rank within its tile
// The kept keys before a key are in three groups: those of earlier warps, those of its warp's
// earlier rows, and those of lower lanes in its own row.
//
// :::{diagram} rank
// Two warps with two rows each, drawn with four lanes. Before the key 27 come five kept keys of
// warp 0, one of the row above, and one of a lower lane. Its rank is 7.
// :::
//
// For the first group, each warp adds up its lanes' counts and puts the sum in shared memory. After
// a barrier, every warp scans those few sums for itself.

/// Numbers of kept keys.
struct Kept {
  int before_warp;  ///< In the tile's warps before this thread's.
  int in_tile;      ///< In the whole tile.
};

/// Counts the marks of a tile. The whole block must call it.
__device__ Kept count_marks(unsigned marks) {
  __shared__ int warp_counts[32];
  const int warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  const int up_to_lane = warp_scan(__popc(marks));
  if (lane == 31) warp_counts[warp] = up_to_lane;
  __syncthreads();

  const int in_warp = lane < blockDim.x / 32 ? warp_counts[lane] : 0;  // Lane w stands for warp w.
  const int up_to_warp = warp_scan(in_warp);
  return {.before_warp = __shfl_sync(all_lanes, up_to_warp - in_warp, warp),
          .in_tile = __shfl_sync(all_lanes, up_to_warp, 31)};
}

// %%
// For the other two groups, the warp goes through its rows in order. A ballot and a population
// count give the rank within a row ({lesson}`14.1`). The same ballot says how far to move on for
// the next row.

/// Writes a warp's kept keys in order, from `to[place]` on. The whole warp must call it.
template <int Rows>
__device__ void write_kept(const ThreadKeys<Rows>& mine, unsigned* to, int place) {
  const unsigned lower_lanes = (1u << threadIdx.x % 32) - 1;
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    const bool keep = (mine.marks & 1u << row) != 0;
    const unsigned votes = __ballot_sync(all_lanes, keep);
    if (keep) to[place + __popc(votes & lower_lanes)] = mine.keys[row];
    place += __popc(votes);
  }
}

// %%
// ## The three kernels
// A tile has 256 threads with 32 keys each. So there are few counts, and one block can scan them.

/// Stores the number of kept keys of each tile.
template <int Rows>
__global__ void count_tiles(const unsigned* in, int count, unsigned limit, int* counts) {
  const Kept kept = count_marks(load_and_mark<Rows>(in, count, limit).marks);
  if (threadIdx.x == 0) counts[blockIdx.x] = kept.in_tile;
}

/// Stores the exclusive scan of `counts`, and their sum. Launch one block of `Threads`.
template <int Threads>
__global__ void scan_counts(const int* counts, int tiles, int* starts, int* kept) {
  __shared__ int earlier_rounds;
  if (threadIdx.x == 0) earlier_rounds = 0;
  for (int first = 0; first < tiles; first += Threads) {
    const int tile = first + threadIdx.x;
    const int in_tile = tile < tiles ? counts[tile] : 0;
    const int in_round = kogge_stone<Threads>(in_tile);
    const int end = earlier_rounds + in_round;
    if (tile < tiles) starts[tile] = end - in_tile;
    if (tile == tiles - 1) *kept = end;
    __syncthreads();  // Everyone has read `earlier_rounds`.
    if (threadIdx.x == Threads - 1) earlier_rounds = end;
  }
}

/// Writes the kept keys of each tile in order, from its start on.
template <int Rows>
__global__ void write_tiles(const unsigned* in, int count, unsigned limit, const int* starts,
                            unsigned* out) {
  const ThreadKeys<Rows> mine = load_and_mark<Rows>(in, count, limit);
  const Kept kept = count_marks(mine.marks);
  write_kept(mine, out, starts[blockIdx.x] + kept.before_warp);
}

/// A stable filter. `counts` and `starts` have room for one number for each tile.
template <int Threads, int Rows, int ScanThreads>
void filter(const FilterJob& job, int* counts, int* starts) {
  const int tiles = wb::blocks_for(job.count, Threads * Rows);
  count_tiles<Rows><<<tiles, Threads>>>(job.in, job.count, job.limit, counts);
  scan_counts<ScanThreads><<<1, ScanThreads>>>(counts, tiles, starts, job.kept);
  write_tiles<Rows><<<tiles, Threads>>>(job.in, job.count, job.limit, starts, job.out);
}

// %% fold: Recording a replay
/// Replays two tiles of one row each.
void replay_small_filter() {
  std::vector<unsigned> keys(44);
  for (unsigned i = 0; i < keys.size(); ++i) keys[i] = scramble(i) % 100;
  const wb::DeviceBuffer<unsigned> in(keys);
  std::erase_if(keys, [](unsigned key) { return !is_kept(key, 50); });
  const wb::DeviceBuffer<unsigned> out(keys.size());
  const wb::DeviceBuffer<int> counts(2);
  const wb::DeviceBuffer<int> starts(2);
  const wb::DeviceBuffer<int> kept(1);
  wb::show(wb::Replay{.name = "small_filter"}, [&] {
    filter<32, 1, 2>({in.data(), 44, 50, out.data(), kept.data()}, counts.data(), starts.data());
  });
  wb::check_equal("the replayed filter", out.to_host(), keys);
}

// %%
// :::{replay} small_filter
// The three launches on 44 keys, with a limit of 50. A tile is one row of one warp. Choose launch
// 3, and see how the kept keys move to the left without passing each other.
// :::
//
// ## The cost

int main() {
  replay_small_filter();
  FilterTest test(Order::stable);
  constexpr int block_size = 256;
  constexpr int rows = 32;
  const wb::DeviceBuffer<int> counts(wb::blocks_for(test.count(), block_size * rows));
  const wb::DeviceBuffer<int> starts(counts.size());
  const auto three_kernels = [&](const FilterJob& job) {
    filter<block_size, rows, 1024>(job, counts.data(), starts.data());
  };
  const Rates rates = test.measure("count, scan, write", three_kernels);

  // %% fold: Reporting
  const wb::Counts counted = test.counts(three_kernels);
  wb::value("bytes_per_key", 4 * (counted.global_loads + counted.global_stores) / test.count());
  const wb::Measurement copy = test.copy_rate();
  wb::Chart chart = rate_chart("The speeds of the stable filter, of CUB's filter and of a copy.");
  chart.add("count, scan, write", rates.ours);
  chart.add("CUB", rates.cub);
  chart.add("device copy", copy);
  wb::show(chart);
  wb::value("rate", rates.ours, "Gkeys/s");
  wb::value("ratio_to_cub", rates.ratio());
  wb::value("ratio_to_copy", rates.ours / copy);
}

// %%
// ::::{predict} The filter writes only half of the keys. Is it faster than a copy of all of them?
// :::{output} rates
// :::
//
// No. A copy moves 8 bytes for each key. This filter reads every key twice and writes half of them,
// which makes 4 + 4 + 2 bytes. The simulator counts {value}`bytes_per_key:.1f` bytes. So we can
// expect about eight tenths of a copy's speed at best.
//
// :::{claim} 0.4 < ratio_to_copy < 0.95
// It reaches {value}`ratio_to_copy` of the copy's speed.
// :::
// ::::
//
// It runs at {value}`rate`, and the best unstable filter of lesson {lesson}`14.1` ran at
// {value}`block_rate@14.1`. So keeping the order need not make a filter slower. There a thread had
// one key, and here it has 32, so far more loads are under way at once.
//
// We still have only {value}`ratio_to_cub` of the speed of CUB, which reads each key once. Lesson
// {lesson}`14.4` removes our second read.
//
// ## Try it
// 1. In the second loop of `load_and_mark`, delete `first + 32 * row < count &&`. Which extra keys
//    are kept?
// 2. Delete the line `place += __popc(votes);`. Why does the replay's check still pass, and what
//    does the simulator report after that?
// 3. Make the filter write the *indices* of the kept keys. Which functions must change?
// 4. (Needs a GPU.) Set `rows` to 1, 4 and 16. How much does coarsening gain? Time `scan_counts`
//    alone too.
