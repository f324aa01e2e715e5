// %%
// # Any length: a scan of scans
// So far, each block has scanned its own part of an array. Now we scan the whole array, however
// long it is. The last output then depends on every input, so the blocks must share their results.
//
// We build a fast scan in four steps, with one lesson for each. The third step reaches a **single
// pass**, which reads and writes each element only once. We compare every step with two baselines.
// One is the scan in **CUB**, NVIDIA's library of parallel algorithms. The other is a plain copy of
// the array, which moves as few bytes as any scan can.
//
// | Step | The new idea | Speed, where CUB is 1 | Speed, where a copy is 1 |
// |---|---|---|---|
// | 1, this lesson | A scan of scans | {value}`ratio_to_cub` | {value}`ratio_to_copy` |
// | 2, lesson {lesson}`9.5b` | Large tiles in registers | {value}`ratio_to_cub@9.5b` | {value}`ratio_to_copy@9.5b` |
// | 3, lesson {lesson}`9.5c` | A single pass, by decoupled look-back | {value}`ratio_to_cub@9.5c` | {value}`ratio_to_copy@9.5c` |
// | 4, lesson {lesson}`9.5d` | Packing, and prefetching | {value}`ratio_to_cub@9.5d` | {value}`ratio_to_copy@9.5d` |

// %% fold: Includes
#include "kogge_stone.cuh"
#include "long_scan.cuh"

// %%
// ## Three stages
// We cut the array into **tiles**, which lesson {lesson}`9.2` called sections, and give one tile to
// each block. The scan then has three stages:
//
// 1. Each block scans its own tile, and stores the tile's total.
// 2. We scan the totals. The result for a tile is the sum of that tile and all the tiles before it.
// 3. Each tile except the first adds the scanned total of the tile before it to all its elements.
//
// :::{diagram} scan-of-scans
// Three tiles of four elements. The last tile needs the sum of the first eight inputs. That is 24,
// the scanned total of the tile before it.
// :::
//
// The kernel for stage 1 uses `kogge_stone` from lesson {lesson}`9.2`. The last thread's sum is the
// total of the tile.

constexpr int tile_size = 256;

/// Scans each tile with one thread for each element, and stores the tile's total.
__global__ void scan_tiles(const int* in, int* out, int count, int* totals) {
  const int i = blockIdx.x * tile_size + threadIdx.x;
  const int sum = kogge_stone<tile_size>(i < count ? in[i] : 0);
  if (i < count) out[i] = sum;
  if (threadIdx.x == tile_size - 1) totals[blockIdx.x] = sum;
}

// %%
// Tile 0 is already correct. So in stage 3, block 0 corrects tile 1, block 1 corrects tile 2, and
// so on.

/// Adds to each tile except the first the sum of all the tiles before it.
__global__ void add_earlier_tiles(int* out, int count, const int* scanned_totals) {
  const int i = (blockIdx.x + 1) * tile_size + threadIdx.x;
  if (i < count) out[i] += scanned_totals[blockIdx.x];
}

// %%
// Stage 2 is the same problem on a shorter array, so the host function calls itself. For example,
// a million elements have 3,907 totals. Those have 16 totals, which fit in one tile. Each call is
// one *level* of the scan.
//
// Each stage needs the results of *all* the blocks of the stage before. `__syncthreads()` cannot
// wait for other blocks, but a launch starts only when the previous launch has finished. That is
// why each stage is a separate launch.

/// Scans `count` elements. `totals` must have room for the totals of every level.
void scan_of_scans(const int* in, int* out, int count, int* totals) {
  const int tiles = wb::blocks_for(count, tile_size);
  scan_tiles<<<tiles, tile_size>>>(in, out, count, totals);
  if (tiles == 1) return;
  scan_of_scans(totals, totals, tiles, totals + tiles);  // Its own totals go after ours.
  add_earlier_tiles<<<tiles - 1, tile_size>>>(out, count, totals);
}

// %%
// ## How fast is it?
// All four lessons use the class `LongScanTest`. It checks a scan on arrays that end in the middle
// of a tile, and times it on {value}`count` integers. Then it times CUB and a copy on the same
// array. It reports **useful bandwidth**: 8 bytes for each element, to read it once and write it
// once, divided by the time. Any further bytes that a scan moves do not count.

int main() {
  LongScanTest test;
  const wb::DeviceBuffer<int> totals(test.count() / 128 + 16);  // More than all the levels need.
  test.compare("scan", "a scan of scans", [&](const int* in, int* out, int count) {
    scan_of_scans(in, out, count, totals.data());
  });
}

// %%
// ::::{predict} A copy moves 8 bytes for each element. How many does this scan move?
// About 16. Stage 1 reads and writes every element, and stage 3 does so again. The totals add a
// little more: the simulator counts {value}`scan_bytes:.1f` bytes in all. So this scan can reach
// about half of a copy's speed at best.
//
// :::{output} bandwidths
// :::
//
// :::{claim} ratio_to_copy < 0.5
// It reaches {value}`ratio_to_copy` of the copy's speed, and {value}`ratio_to_cub` of CUB's.
// :::
// ::::
//
// Memory traffic is not the only cost. To scan just one element, each thread makes up to 16
// accesses to shared memory and waits at 16 barriers. Lesson {lesson}`9.5b` removes nearly all of
// that.
//
// ## Try it
// 1. How many kernels does `scan_of_scans` launch for a million elements? Print `count` in each
//    call to see the levels of this lesson's own arrays.
// 2. Delete the line in which `scan_of_scans` calls itself. Which is the first output that is
//    wrong? Predict its index, then run the lesson.
// 3. Stage 1 does not have to store its scan, if stage 3 scans each tile again. How many bytes
//    would that move for each element? Exercise 9d asks you to write it.
