// %%
// # Large tiles in registers
// The scan of scans in lesson {lesson}`9.5` gives each thread one element, and spends much of its
// time on shared memory and barriers. Lesson {lesson}`9.3` showed a way to do less work: give each
// thread many elements. In this second step a thread keeps 64 elements in its registers. The three
// stages stay the same.

// %% fold: Includes
#include "kogge_stone.cuh"
#include "long_scan.cuh"

// %%
// ## Which thread holds which element?
// If each thread took 64 consecutive elements, neighbouring lanes would read addresses that are far
// apart, and the loads would not coalesce ({lesson}`6.2a`). So a thread takes only four consecutive
// elements at a time, as an **`int4`**. This is a CUDA type with four integers, called `x`, `y`,
// `z` and `w`, which one instruction can load or store.
//
// Neighbouring lanes take neighbouring `int4`s. One load by a warp therefore reads 128 consecutive
// elements, which we call a **row**. Each warp has 16 rows, and the block has 8 warps.
//
// :::{diagram} thread-tile
// A smaller tile, with 4 lanes in a warp, 2 rows for each warp and 2 warps. Each cell shows an
// element's index in the array. The orange cells are one thread's share, its **thread tile**.
// Lesson {lesson}`8.5` used the other common name, register tile.
// :::

constexpr int block_size = 256;
constexpr int rows = 16;                          // A thread holds one int4 of each row.
constexpr int tile_size = block_size * rows * 4;  // 16,384 elements.

/// One thread's share of a tile.
struct ThreadTile {
  int4 vectors[rows];
};

/// The index in the array at which this thread's `int4` of `row` starts.
__device__ int first_index(int tile, int row) {
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  return tile * tile_size + (warp * rows + row) * 128 + lane * 4;
}

// %%
// To load an `int4`, we treat the array of `int` as an array of `int4`. Its address must be a
// multiple of 16 bytes, which is true of memory from `cudaMalloc`. The last tile may not be full,
// so it is loaded one element at a time. `#pragma unroll` turns every `row` into a constant, which
// lets the compiler keep `vectors` in registers ({lesson}`5.2a`).

/// Loads this thread's share of `tile`. Elements beyond `count` become zeros.
__device__ ThreadTile load_tile(const int* in, int count, int tile) {
  ThreadTile mine;
  if (tile < count / tile_size) {  // The tile is full.
    const int4* first = reinterpret_cast<const int4*>(in + first_index(tile, 0));
#pragma unroll
    for (int row = 0; row < rows; ++row) mine.vectors[row] = first[row * 32];
  } else {
    const auto element = [&](int i) { return i < count ? in[i] : 0; };
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const int i = first_index(tile, row);
      mine.vectors[row] = make_int4(element(i), element(i + 1), element(i + 2), element(i + 3));
    }
  }
  return mine;
}

// %% fold: Storing a tile in the same way, and adding a number to its elements
/// Stores this thread's share of `tile`, as far as `count`.
__device__ void store_tile(const ThreadTile& mine, int* out, int count, int tile) {
  if (tile < count / tile_size) {
    int4* first = reinterpret_cast<int4*>(out + first_index(tile, 0));
#pragma unroll
    for (int row = 0; row < rows; ++row) first[row * 32] = mine.vectors[row];
  } else {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const int i = first_index(tile, row);
      if (i < count) out[i] = mine.vectors[row].x;
      if (i + 1 < count) out[i + 1] = mine.vectors[row].y;
      if (i + 2 < count) out[i + 2] = mine.vectors[row].z;
      if (i + 3 < count) out[i + 3] = mine.vectors[row].w;
    }
  }
}

/// Adds `amount` to the four elements of `vector`.
__device__ void add(int4& vector, int amount) {
  vector = make_int4(vector.x + amount, vector.y + amount, vector.z + amount, vector.w + amount);
}

/// Adds `amount` to all this thread's elements.
__device__ void add(ThreadTile& mine, int amount) {
#pragma unroll
  for (int row = 0; row < rows; ++row) add(mine.vectors[row], amount);
}

// %%
// ## Scanning a tile
// The scan goes from small groups to large ones, and uses the cheapest way to communicate at each
// level:
//
// 1. **Within an `int4`,** the thread makes three additions. The last member, `w`, is then the
//    total of the four.
// 2. **Within a row,** `warp_scan` from lesson {lesson}`9.2` scans those totals with shuffles.
// 3. **From row to row,** the variable `earlier_rows` keeps a running total. `__shfl_sync` with
//    lane 31 gives every lane the value that lane 31 has. `all_lanes` is the mask `0xffffffff`.
// 4. **From warp to warp,** the eight warps' totals go through shared memory. This needs the only
//    barrier.

/// Scans the tile, and returns its total to every thread. The whole block must call it.
__device__ int scan_tile(ThreadTile& mine) {
  int earlier_rows = 0;
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    int4& vector = mine.vectors[row];
    vector.y += vector.x;
    vector.z += vector.y;
    vector.w += vector.z;
    const int row_so_far = warp_scan(vector.w);
    const int earlier_lanes = row_so_far - vector.w;
    add(vector, earlier_rows + earlier_lanes);
    earlier_rows += __shfl_sync(all_lanes, row_so_far, 31);  // Lane 31 has the row's total.
  }

  alignas(16) __shared__ int warp_totals[block_size / 32];  // Aligned, to be read four at a time.
  if (threadIdx.x % 32 == 0) warp_totals[threadIdx.x / 32] = earlier_rows;
  __syncthreads();
  int total = 0;
  int earlier_warps = 0;
  for (unsigned warp = 0; warp < block_size / 32; ++warp) {
    if (warp == threadIdx.x / 32) earlier_warps = total;
    total += warp_totals[warp];
  }
  add(mine, earlier_warps);
  return total;
}

// %%
// ## The kernels
// With these functions, the kernels for stages 1 and 3 are short.

/// Scans each tile, and stores the tile's total.
__global__ void scan_tiles(const int* in, int* out, int count, int* totals) {
  ThreadTile mine = load_tile(in, count, blockIdx.x);
  const int total = scan_tile(mine);
  store_tile(mine, out, count, blockIdx.x);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

/// Adds to each tile except the first the sum of all the tiles before it.
__global__ void add_earlier_tiles(int* out, int count, const int* scanned_totals) {
  const int tile = blockIdx.x + 1;
  ThreadTile mine = load_tile(out, count, tile);
  add(mine, scanned_totals[tile - 1]);
  store_tile(mine, out, count, tile);
}

// %% fold: Launching the three stages and timing them, as in the first step
/// Scans `count` elements. `totals` must have room for the totals of every level.
void scan_of_scans(const int* in, int* out, int count, int* totals) {
  const int tiles = wb::blocks_for(count, tile_size);
  scan_tiles<<<tiles, block_size>>>(in, out, count, totals);
  if (tiles == 1) return;
  scan_of_scans(totals, totals, tiles, totals + tiles);
  add_earlier_tiles<<<tiles - 1, block_size>>>(out, count, totals);
}

int main() {
  LongScanTest test;
  const wb::DeviceBuffer<int> totals(test.count() / 128 + 16);  // More than all the levels need.
  test.compare("scan", "tiles in registers", [&](const int* in, int* out, int count) {
    scan_of_scans(in, out, count, totals.data());
  });
}

// %%
// ## The gain
// ::::{predict} Only one barrier is left for 16,384 elements. Is the scan now as fast as a copy?
// No. It still reads and writes every element twice. The simulator counts {value}`scan_bytes:.1f`
// bytes for each element, where a copy moves 8. The count is a little under 16, because stage 3
// skips the first tile and the simulator's array has only a few tiles.
//
// :::{output} bandwidths
// :::
//
// The scan runs at {value}`ratio_to_cub` times the speed of CUB. The previous step reached
// {value}`ratio_to_cub@9.5`.
//
// :::{claim} 0.35 < ratio_to_copy < 0.6
// It reaches {value}`ratio_to_copy` of the copy's speed. With twice the memory traffic, about half
// is the most that it can reach.
// :::
//
// Faster arithmetic cannot help much more. The next step must move fewer bytes.
// ::::
//
// Lesson {lesson}`9.5c` keeps these tiles, and changes how the blocks share their totals. It takes
// the functions above from the header `thread_tile.cuh`.
//
// ## Try it
// 1. Which warp, row and lane hold element 5,000 of a tile? Check your answer with a `printf` in
//    `scan_tiles`, from the thread for which `first_index(0, row)` is 5000.
// 2. Delete the barrier in `scan_tile` and run on the simulator. Which two lines does it report?
// 3. (Needs a GPU.) Set `rows` to 1, 4 and 8. How small can a tile be before the scan slows down?
