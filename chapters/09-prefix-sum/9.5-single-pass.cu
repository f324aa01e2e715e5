// %%
// # Any length, in a single pass
// The last element of a scan depends on all the others. Can we scan a huge array while reading each
// element only once? We climb there in three rungs, and compare with CUB, NVIDIA's library of
// parallel building blocks. `kogge_stone` and `warp_scan` come from lesson {lesson}`9.2`.

// %% report: resources
// %% fold: Includes and constants
#include "device_memory.cuh"
#include "kogge_stone.cuh"
#include "long_scan.cuh"

constexpr int block_size = 256;

// %%
// ## Rung 1: a scan of scans
// Each block scans one **tile** of the array and writes down its total. Scanning those totals tells
// each tile how much came before it, and a last kernel adds that on.

/// Scans tiles of one element for each thread, and writes each tile's total.
__global__ void scan_small_tiles(const int* in, int* out, int count, int* totals) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  const int sum = kogge_stone<block_size>(i < count ? in[i] : 0);
  if (i < count) out[i] = sum;
  if (threadIdx.x == block_size - 1) totals[blockIdx.x] = sum;
}

/// Adds to each tile but the first the total of all the tiles before it.
template <int TileSize>
__global__ void add_earlier_tiles(int* out, int count, const int* scanned_totals) {
  const int start = (blockIdx.x + 1) * TileSize;
  const int earlier = scanned_totals[blockIdx.x];
#pragma unroll 4
  for (int i = start + threadIdx.x; i < min(start + TileSize, count); i += block_size) {
    out[i] += earlier;
  }
}

// %%
// If the totals fill more than one tile, the function calls itself. Our launches run one after
// another, which gives us the barrier between blocks that a kernel lacks.

template <int TileSize, class Kernel>
void scan_in_levels(Kernel scan_tiles, const int* in, int* out, int count, int* totals) {
  const int tiles = wb::blocks_for(count, TileSize);
  scan_tiles<<<tiles, block_size>>>(in, out, count, totals);
  if (tiles == 1) return;
  int* const spare = totals + std::ptrdiff_t{4} * wb::blocks_for(tiles, 4);  // Stays aligned.
  scan_in_levels<TileSize>(scan_tiles, totals, totals, tiles, spare);
  add_earlier_tiles<TileSize><<<tiles - 1, block_size>>>(out, count, totals);
}

// %%
// ## Rung 2: tiles in registers
// Next we give each thread many elements, as lesson {lesson}`9.3` suggested. It holds them as
// **quads** of four, each moved by one 16-byte access. Neighbouring lanes take neighbouring quads,
// so a warp reads a row of 128 elements at a time, and owns `Quads` such rows.

/// One thread's share of a tile.
template <int Quads>
struct Tile {
  static constexpr int size = block_size * Quads * 4;
  int4 quads[Quads];

  /// Where this thread's quad `q` of tile `tile` starts in the array.
  static __device__ int position(int tile, int q) {
    return tile * size + (threadIdx.x / 32 * Quads + q) * 128 + threadIdx.x % 32 * 4;
  }

  // %% fold: Loading and storing, element by element in a last tile that is not full
  /// Reads the tile, with zeros beyond `count`.
  __device__ void load(const int* in, int count, int tile) {
    if (tile < count / size) {
      const int4* first = reinterpret_cast<const int4*>(in + position(tile, 0));
#pragma unroll
      for (int q = 0; q < Quads; ++q) quads[q] = first[q * 32];
      return;
    }
    const auto element = [&](int i) { return i < count ? in[i] : 0; };
#pragma unroll
    for (int q = 0; q < Quads; ++q) {
      const int i = position(tile, q);
      quads[q] = make_int4(element(i), element(i + 1), element(i + 2), element(i + 3));
    }
  }

  /// Writes the tile, as far as `count`.
  __device__ void store(int* out, int count, int tile) const {
    if (tile < count / size) {
      int4* first = reinterpret_cast<int4*>(out + position(tile, 0));
#pragma unroll
      for (int q = 0; q < Quads; ++q) first[q * 32] = quads[q];
      return;
    }
#pragma unroll
    for (int q = 0; q < Quads; ++q) {
      const int i = position(tile, q);
      if (i < count) out[i] = quads[q].x;
      if (i + 1 < count) out[i + 1] = quads[q].y;
      if (i + 2 < count) out[i + 2] = quads[q].z;
      if (i + 3 < count) out[i + 3] = quads[q].w;
    }
  }

  /// Adds `amount` to the four elements of `quad`.
  static __device__ void add(int4& quad, int amount) {
    quad = make_int4(quad.x + amount, quad.y + amount, quad.z + amount, quad.w + amount);
  }

  /// Adds `amount` to all this thread's elements.
  __device__ void add(int amount) {
#pragma unroll
    for (int4& quad : quads) add(quad, amount);
  }

  // %%
  // A thread scans each quad by itself, shuffles join the quads of a row, and `carry` joins the
  // rows. Only the eight warps' totals go through shared memory, past a single barrier.

  /// Scans the tile, and returns its total to every thread.
  __device__ int scan() {
    alignas(16) __shared__ int warp_totals[block_size / 32];  // Read back as two quads.
    int carry = 0;
#pragma unroll
    for (int4& quad : quads) {
      quad.y += quad.x, quad.z += quad.y, quad.w += quad.z;
      const int row_so_far = warp_scan(quad.w);
      add(quad, carry + row_so_far - quad.w);
      carry += __shfl_sync(all_lanes, row_so_far, 31);
    }
    if (threadIdx.x % 32 == 0) warp_totals[threadIdx.x / 32] = carry;
    __syncthreads();
    int total = 0;
    int earlier_warps = 0;
    for (unsigned warp = 0; warp < block_size / 32; ++warp) {
      if (warp == threadIdx.x / 32) earlier_warps = total;
      total += warp_totals[warp];
    }
    add(earlier_warps);
    return total;
  }
};

/// Scans tiles of 32 elements for each thread, and writes each tile's total.
__global__ void scan_large_tiles(const int* in, int* out, int count, int* totals) {
  Tile<8> tile;
  tile.load(in, count, blockIdx.x);
  const int total = tile.scan();
  tile.store(out, count, blockIdx.x);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

// %%
// ## Rung 3: looking back
// Rung 2 has to come back to each tile to add what came before it. To avoid that, a block must
// learn that **offset** while its tile is still in registers. Merrill and Garland's **decoupled
// look-back** uses a notice board in global memory, with one note for each tile. A block posts its
// *own total* as soon as it has it, and later replaces that with the *running total* up to the end
// of its tile.
//
// A note's kind and its number share one 64-bit word, written by one store, so no reader can see
// one without the other. `volatile` stops the compiler and the SM's L1 cache from answering a read
// with an old copy.

using Note = unsigned long long;
enum Kind : unsigned { blank, own_total, running_total };

/// Packs a kind and a number into a note.
__host__ __device__ Note make_note(Kind kind, int number) {
  return Note{kind} << 32 | static_cast<unsigned>(number);
}

// %%
// To find its offset, a block adds up the notes before its own, backwards, until it meets a running
// total. It waits only for blocks to scan their own tiles, not for them to finish looking back. One
// warp reads a **window** of 32 notes at a time. `__any_sync` says whether a condition holds in any
// lane, `__ballot_sync` gathers one bit from each lane, and `__ffs` finds the lowest bit that is
// set, counting from 1.

/// Returns the sum of all the tiles before `tile`. A whole warp must call it.
__device__ int look_back(const volatile Note* board, int tile) {
  const int lane = threadIdx.x % 32;
  int sum = 0;
  for (int other = tile - 1 - lane;; other -= 32) {
    const auto read = [&] { return other >= 0 ? board[other] : make_note(running_total, 0); };
    Note note = read();
    while (__any_sync(all_lanes, note >> 32 == blank)) {
      __nanosleep(100);  // Leave the memory system to the blocks that we are waiting for.
      note = read();
    }
    const unsigned finished = __ballot_sync(all_lanes, note >> 32 == running_total);
    const int last_lane = finished != 0 ? __ffs(finished) - 1 : 31;
    const int wanted = lane <= last_lane ? static_cast<int>(note) : 0;
    sum += __shfl_sync(all_lanes, warp_scan(wanted), 31);
    if (finished != 0) return sum;
  }
}

// %%
// Waiting for another block is dangerous. CUDA does not promise to start blocks in order, so
// waiting blocks could fill the GPU while the one they need has no room to start. We therefore
// ignore `blockIdx`: each block takes a **ticket** from an atomic counter, and that is its tile.
// Every lower ticket belongs to a block that has already started, and that posts its total without
// waiting for anyone. So every wait ends.

/// Scans a whole array in one launch. The board and the ticket counter must start at zero.
template <int Quads>
__global__ void __launch_bounds__(block_size, 2)
    scan_single_pass(const int* in, int* out, int count, volatile Note* board, Note* tickets) {
  __shared__ int ticket;
  __shared__ int earlier_tiles;
  if (threadIdx.x == 0) ticket = static_cast<int>(atomicAdd(tickets, 1ull));
  __syncthreads();
  Tile<Quads> tile;
  tile.load(in, count, ticket);
  const int total = tile.scan();
  if (threadIdx.x < 32) {
    if (threadIdx.x == 0) board[ticket] = make_note(own_total, total);
    const int earlier = look_back(board, ticket);
    if (threadIdx.x == 0) {
      board[ticket] = make_note(running_total, earlier + total);
      earlier_tiles = earlier;
    }
  }
  __syncthreads();
  tile.add(earlier_tiles);
  tile.store(out, count, ticket);
}

// %%
// The board and the counter are cleared before every scan, and that is part of the time we measure.

template <int Quads>
void scan_in_one_pass(const int* in, int* out, int count, Note* board) {
  const int tiles = wb::blocks_for(count, Tile<Quads>::size);
  WB_CUDA(cudaMemsetAsync(board, 0, (tiles + 1) * sizeof(Note)));
  scan_single_pass<Quads><<<tiles, block_size>>>(in, out, count, board, board + tiles);
}

// %% fold: Testing a long look-back, which the simulator's orderly blocks never need
/// Looks back from `tile` on a prepared board.
__global__ void look_back_from(const Note* board, int tile, int* result) {
  const int sum = look_back(board, tile);
  if (threadIdx.x == 0) *result = sum;
}

void check_long_look_back() {
  const std::vector<int> totals = wb::random_ints(100, -999, 999);
  std::vector<Note> notes;
  int sum = 0;
  for (int tile = 0; tile < 100; ++tile) {
    sum += totals[tile];
    const bool finished = tile == 9 || tile == 21;
    notes.push_back(finished ? make_note(running_total, sum) : make_note(own_total, totals[tile]));
  }
  const wb::DeviceBuffer<Note> board(notes);
  const wb::DeviceBuffer<int> result(1);
  look_back_from<<<1, 32>>>(board.data(), 100, result.data());
  wb::check("a look-back over three windows finds the sum", result.to_host()[0] == sum);
}

// %%
// ## The ladder
// Larger tiles mean fewer notes to read but more registers, so we try several sizes and keep the
// fastest. Each rung is checked at awkward lengths, and at every element of the timed array.

int main() {
  check_long_look_back();
  const int count = halve_to_fit(
      wb::size({.full = 1 << 28, .sanitized = 20'001, .simulated = 73'729}), 2 * sizeof(int));
  LongScanTest test(count);
  const wb::DeviceBuffer<int> totals(count / 128 + 16);
  const wb::DeviceBuffer<Note> board(wb::blocks_for(count, Tile<1>::size) + 1);
  const wb::Measurement levels = test.run("levels", [&](const int* in, int* out, int length) {
    scan_in_levels<block_size>(scan_small_tiles, in, out, length, totals.data());
  });
  const wb::Measurement registers = test.run("registers", [&](const int* in, int* out, int length) {
    scan_in_levels<Tile<8>::size>(scan_large_tiles, in, out, length, totals.data());
  });

  // %% fold: The single pass at each tile size, the baselines and the charts
  wb::Chart sizes{.name = "tile_sizes",
                  .draw = wb::Draw::lines,
                  .x_label = "Elements for each thread",
                  .y_label = "Useful bandwidth (GB/s)",
                  .alt = "The bandwidth of the single-pass scan against the size of its tiles."};
  wb::Measurement top;
  int best_elements = 0;
  const auto try_size = [&](int elements, auto scan) {
    const wb::Measurement bandwidth =
        test.run("single_" + std::to_string(elements),
                 [&](const int* in, int* out, int length) { scan(in, out, length, board.data()); });
    sizes.add(elements, bandwidth);
    if (best_elements != 0 && bandwidth.value <= top.value) return;
    top = bandwidth;
    best_elements = elements;
  };
  try_size(4, scan_in_one_pass<1>);
  try_size(16, scan_in_one_pass<4>);
  try_size(32, scan_in_one_pass<8>);
  try_size(48, scan_in_one_pass<12>);
  try_size(64, scan_in_one_pass<16>);
  try_size(88, scan_in_one_pass<22>);
  const wb::Measurement library = test.cub_bandwidth();
  const wb::Measurement copy = test.copy_bandwidth();
  sizes.level("device copy", copy);
  wb::show(sizes);

  wb::Chart ladder{.name = "ladder",
                   .x_label = "Scan",
                   .y_label = "Useful bandwidth (GB/s)",
                   .caption = library.measured() ? "" : "CUB was not measured, so it has no bar.",
                   .alt = "The bandwidth of three scans beside the baselines."};
  ladder.add("1: a scan of scans", levels);
  ladder.add("2: tiles in registers", registers);
  ladder.add("3: a single pass", top);
  ladder.add("CUB", library);
  ladder.add("device copy", copy);
  wb::show(ladder);
  wb::value("count", count);
  wb::value("best_elements", wb::on_gpu(best_elements));
  wb::value("top_bandwidth", top, "GB/s");
  wb::value("cub_bandwidth", library, "GB/s");
  wb::value("copy_bandwidth", copy, "GB/s");
  wb::value("registers_speedup", registers / levels);
  wb::value("registers_to_copy", registers / copy);
  wb::value("single_pass_speedup", top / registers);
  wb::value("ratio_to_cub", top / library);
  wb::value("ratio_to_copy", top / copy);
}

// %%
// ::::{predict} If rung 2's arithmetic were free, what fraction of a copy's speed could it reach?
// About half, because it reads and writes everything twice. A copy moves 8 bytes for each element.
// The simulator counts {value}`registers_bytes:.1f` for rung 2, and {value}`single_32_bytes:.1f`
// for the single pass. The chart credits every scan with 8 useful bytes.
//
// :::{output} ladder
// :::
//
// :::{claim} registers_to_copy < 0.6 and single_pass_speedup > 1.2
// Rung 2 reaches {value}`registers_to_copy` of the copy's speed, and the single pass is
// {value}`single_pass_speedup` times as fast as that.
// :::
//
// :::{claim} ratio_to_cub >= 0.8
// It runs at {value}`ratio_to_cub` times the speed of CUB's `DeviceScan::InclusiveSum`, which also
// uses a look-back.
// :::
//
// :::{claim} ratio_to_cub >= 0.95
// :capability: == 9.0
// It meets [our goal for H100-class GPUs](../ladders.md): 95% of CUB's speed.
// :::
// ::::
//
// :::{output} tile_sizes
// :::
//
// Every tile pays for a ticket and a look-back, and moves no data meanwhile. That is why the single
// pass, with the traffic of a copy, runs at {value}`ratio_to_copy` times a copy's speed. A wait is
// no shorter where the memory has more bandwidth, so it counts for more there.
//
// Large tiles spread that cost over more elements. Registers stop them growing, since an SM needs
// at least two blocks to hide one another's waits ({lesson}`5.5`), and our largest tile is at that
// limit. Here the best gave each thread {value}`best_elements` elements.
//
// The compiler's report gives the registers. The template argument of `scan_single_pass` is its
// number of quads.
//
// :::{output} resources
// :::
//
// In your own programs, call CUB: it handles any type and any associative operation. Note that how
// far a block looks back depends on timing. For integers that cannot change the answer, but a scan
// of floats may round differently from run to run ({lesson}`7.5`).
//
// ## Try it
// 1. Build a rung between 2 and 3: compute only the tiles' totals first, scan them, then scan each
//    tile with its offset known. Predict its speed from the bytes that it moves.
// 2. Count the windows that `look_back` reads. How does the average change with the tile size?
// 3. Fold the compaction of lesson {lesson}`9.1` into the single pass, so that the marks never
//    reach memory.
