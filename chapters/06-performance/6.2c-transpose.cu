// %%
// # Can a transpose be as fast as a copy?
//
// A transpose turns rows into columns. It computes nothing, and reads and writes each element once,
// exactly as a copy does, so a copy's speed is the goal. The obstacle is that neighbours in the
// input are a whole row apart in the output. This ladder needs both of the last two lessons:
// coalescing ({lesson}`6.2a`) and bank conflicts ({lesson}`6.2b`).

// %% fold: Includes
#include <string>
#include <vector>

#include <wb/lesson.cuh>
#include <wb/profile.cuh>

#include "device_memory.cuh"
#include "ladder.cuh"

constexpr int warp_size = 32;

// %%
// ## Rung 1: straight across
//
// The input has `rows` rows of `columns` elements. Blocks are 32 threads wide, so a warp reads 32
// neighbours in one row: four sectors of 32 bytes. But it writes them down a column of the output,
// four bytes into each of 32 different sectors. Swapping `x` and `y` only moves the trouble from
// the writes to the reads.

/// Moves one element in each thread, straight to its place.
__global__ void transpose_naive(const float* in, float* out, int rows, int columns) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
}

// %%
// ## Rungs 2 and 3: turn the corner in shared memory
//
// The thread that reads an element need not be the one that writes it. A block reads a square tile
// along its rows, waits at a barrier, and then writes along the rows *of the output*. Now
// `threadIdx.x` runs along a row of global memory both times, and the walk down a column happens in
// shared memory.

/// Transposes a 32x32 tile through shared memory, whose rows have `Padding` spare words.
template <int Padding>
__global__ void transpose_tiled(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[warp_size][warp_size + Padding];
  const int top = blockIdx.y * warp_size;
  const int left = blockIdx.x * warp_size;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  __syncthreads();
  if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

// %%
// With no padding, rung 2, a column of the tile lies wholly in one bank, and `tile[x][y]` takes 32
// passes. Rung 3 pads each row by one word, which spreads a column over all the banks.
//
// These maps come from the simulator's trace of a 32×32 transpose. They show which warp wrote each
// element of the output. Memory runs along the rows, so horizontal stripes are coalesced.
//
// :::{output} naive_writers tiled_writers
// :::
//
// ## Rung 4: more bytes in flight
//
// A thread of rung 3 asks for four bytes, and then its block stands at the barrier until the last
// of them arrives. Memory reaches its full speed only with many requests outstanding. So we take a
// 64×64 tile, and give each thread eight elements, whose loads do not wait for one another.

constexpr int big_tile = 64;
constexpr int block_rows = 8;

/// Transposes the 64x64 tile whose corner is at (`top`, `left`), with a block of 64x8 threads.
__device__ void transpose_big_tile(const float* in, float* out, int rows, int columns, int top,
                                   int left) {
  __shared__ float tile[big_tile][big_tile + 1];
  const int x = threadIdx.x;
#pragma unroll
  for (int step = 0; step < big_tile; step += block_rows) {
    const int y = step + threadIdx.y;
    const bool inside = top + y < rows && left + x < columns;
    tile[y][x] = inside ? in[(top + y) * columns + left + x] : 0.0f;
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < big_tile; step += block_rows) {
    const int y = step + threadIdx.y;
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

/// Gives consecutive blocks the tiles along a row of the input.
__global__ void transpose_across(const float* in, float* out, int rows, int columns) {
  transpose_big_tile(in, out, rows, columns, blockIdx.y * big_tile, blockIdx.x * big_tile);
}

// %%
// ## Rung 5: choose the order of the tiles
//
// Blocks tend to start in order of `blockIdx.x`, so those that run together in rung 4 read long
// runs of memory and write short, scattered ones. Exchange the roles, and the writes form the long
// runs. No warp does anything different, and only a measurement can say which the memory prefers.

/// Gives consecutive blocks the tiles along a row of the output.
__global__ void transpose_down(const float* in, float* out, int rows, int columns) {
  transpose_big_tile(in, out, rows, columns, blockIdx.x * big_tile, blockIdx.y * big_tile);
}

// %%
// Each rung has its own block, and a grid that covers the matrix with its tiles.

using TransposeKernel = void (*)(const float*, float*, int, int);

struct Rung {
  std::string name;
  std::string label;
  TransposeKernel kernel;
  dim3 grid;
  dim3 block;
};

std::vector<Rung> make_rungs(int rows, int columns) {
  const dim3 grid(wb::blocks_for(columns, warp_size), wb::blocks_for(rows, warp_size));
  const dim3 block(warp_size, warp_size);
  const dim3 big_grid(wb::blocks_for(columns, big_tile), wb::blocks_for(rows, big_tile));
  const dim3 flat_block(big_tile, block_rows);
  return {{"naive", "1 Naive", transpose_naive, grid, block},
          {"tiled", "2 Shared tile", transpose_tiled<0>, grid, block},
          {"padded", "3 Padded tile", transpose_tiled<1>, grid, block},
          {"across", "4 Eight a thread", transpose_across, big_grid, flat_block},
          {"down", "5 Output order", transpose_down, dim3(big_grid.y, big_grid.x), flat_block}};
}

// %% fold: Timing, checking, counting and tracing every rung
void climb(const std::string& prefix, int rows, int columns) {
  const int count = rows * columns;
  const wb::DeviceBuffer<float> in = generate(count, Fractions{});
  wb::DeviceBuffer<float> out(count);
  const Reference reference(count, 100'000, [&](int index) {
    return Fractions{}(index % rows * columns + index / rows);
  });
  const std::string shape = std::to_string(rows) + " by " + std::to_string(columns);
  Ladder ladder{.chart = {.name = prefix + "ladder",
                          .x_label = "Kernel",
                          .y_label = "Read and written (GB/s)",
                          .caption = "A matrix of " + shape + " floats.",
                          .alt = "The rates of five transpose kernels and of a device copy."},
                .work = 2.0 * static_cast<double>(in.bytes()),
                .unit = "GB/s"};
  wb::Table counters{.name = prefix + "counters",
                     .columns = {"Kernel", "Sectors a load", "Sectors a store", "Bank conflicts"},
                     .caption = "A matrix of " + shape + " floats."};
  wb::Measurement top_rate = wb::on_gpu(0.0);
  for (const Rung& rung : make_rungs(rows, columns)) {
    const auto run = [&] {
      rung.kernel<<<rung.grid, rung.block>>>(in.data(), out.data(), rows, columns);
    };
    const wb::Measurement rate = ladder.add(prefix + rung.name, rung.label, wb::time_ms(run));
    if (rate.measured() && rate.value > top_rate.value) top_rate = rate;
    const wb::Counts counts = wb::count(run);
    counters.add({rung.label, counts.global_load_sectors / counts.global_load_requests,
                  counts.global_store_sectors / counts.global_store_requests,
                  counts.bank_conflicts});
    reference.check("the " + rung.name + " kernel transposes " + shape, out);
  }
  const wb::Measurement copy_ms = wb::time_ms([&] {
    WB_CUDA(cudaMemcpyAsync(out.data(), in.data(), in.bytes(), cudaMemcpyDeviceToDevice));
  });
  wb::value(prefix + "rows", rows);
  wb::value(prefix + "top_rate", top_rate, "GB/s");
  wb::value(prefix + "top_ratio", top_rate / ladder.add(prefix + "copy", "Device copy", copy_ms));
  wb::show(ladder.chart);
  wb::show(counters);
}

void draw_writers(const Rung& rung) {
  constexpr int count = warp_size * warp_size;
  const wb::DeviceBuffer<float> in = generate(count, Fractions{});
  const wb::DeviceBuffer<float> out(count);
  const auto run = [&] {
    rung.kernel<<<rung.grid, rung.block>>>(in.data(), out.data(), warp_size, warp_size);
  };
  std::vector<int> writers(count, -1);
  for (const wb::Touch& touch : wb::trace(out.data(), out.size(), run)) {
    writers[touch.element] = touch.thread / warp_size;
  }
  wb::show_traced(wb::Heatmap{.name = rung.name + "_writers",
                              .width = warp_size,
                              .x_label = "Column of the output",
                              .y_label = "Row of the output",
                              .value_label = "Warp",
                              .categories = true,
                              .caption = "The " + rung.name + " kernel.",
                              .alt = "The " + rung.name + " kernel's output, coloured by warp."},
                  writers);
}

int main() {
  const int wanted = wb::size({.full = 16'384, .sanitized = 128, .simulated = 128});
  const int side = halve_to_fit(wanted, 2 * sizeof(float) * wanted);
  climb("", side, side);
  climb("awkward_", wb::size({.full = 9'001, .sanitized = 131, .simulated = 131}),
        wb::size({.full = 12'007, .sanitized = 77, .simulated = 77}));
  const std::vector<Rung> rungs = make_rungs(warp_size, warp_size);
  draw_writers(rungs[0]);
  draw_writers(rungs[1]);
}

// %%
// ## The ladder
//
// :::{output} counters
// :::
//
// The counters show rung 2 trading scattered stores for bank conflicts, and rung 3 free of both.
//
// ::::{predict} Rungs 3 to 5 have the same counters. How near does each come to a copy?
// :::{output} ladder
// :::
// :::{claim} naive_rate < padded_rate <= 0.9 * across_rate and tiled_rate < padded_rate
// Rung 3 falls well short. The first three rungs move {value}`naive_rate`, {value}`tiled_rate` and
// {value}`padded_rate`. With the same counters and more loads in flight, rung 4 moves
// {value}`across_rate`.
// :::
// ::::
//
// Counters say how much work a kernel asks of the memory system. They do not say whether it asks
// fast enough to keep that system busy, nor in what order the requests arrive. The order alone
// turns rung 4's rate into rung 5's {value}`down_rate`.
//
// :::{claim} top_ratio >= 0.75
// The best rung has {value}`top_ratio` times the rate of a device copy of the same bytes.
// :::
//
// :::{claim} top_ratio >= 0.9
// :capability: == 9.0
// It meets [our goal for H100-class GPUs](../ladders.md): 90% of the copy's rate.
// :::
//
// ## An awkward shape
//
// When a row's length is no multiple of eight floats, most rows begin partway through a sector, and
// a warp's 128 bytes straddle five. Here the best rung has {value}`awkward_top_ratio` times the
// rate of the copy. `cudaMallocPitch` exists to avoid this: it pads every row to an aligned length.
//
// :::{output} awkward_ladder
// :::
//
// The simulator's matrix is small, so the part-empty warps at its edge pull these averages down.
//
// :::{output} awkward_counters
// :::
//
// The fastest transpose is still the one that you leave out. A kernel that needs its input
// transposed can turn the corner in its own tile, as the product in lesson {lesson}`6.4b` does.
//
// ## Try it
//
// 1. Swap the indices in rung 1, so that the writes are coalesced and the reads are not. Which
//    costs more? The L1 cache can help with only one of them.
// 2. Pad by 2 words, and then by 32. Predict the bank conflicts first.
// 3. Drop the padding from rung 3, and store element `(y, x)` at `tile[y][x ^ y]`. Adjust the read
//    to match. Why does this *swizzle* have no conflicts either?
