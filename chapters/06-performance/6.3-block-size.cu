// %%
// # How many threads should a block have?
//
// Every launch makes you choose a block size, and for a simple kernel any from 1 to 1,024 gives the
// right answer. The choice matters because an SM takes in whole blocks, and shares out several
// fixed resources among them: places for warps, places for blocks, registers and shared memory.
// Whichever runs out first sets the *occupancy*, the fraction of the places for warps that are
// filled. In lesson {lesson}`5.5` that was shared memory or registers. Here the kernel needs little
// of either, and only the block size changes.

// %% fold: Includes
#include <string>
#include <vector>

#include <wb/lesson.cuh>

#include "ladder.cuh"

constexpr int warp_size = 32;

// %%
// ## A kernel that waits for memory

/// Computes `2 * x + y`, one element in each thread.
__global__ void scale_and_add(const float* x, const float* y, float* sums, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) sums[index] = 2 * x[index] + y[index];
}

// %%
// The runtime can say how many blocks of a kernel fit on an SM, without launching it. A block takes
// whole warps, so one of 100 threads fills four places and leaves 28 lanes idle.

double occupancy_percentage(int block_size, const cudaDeviceProp& device) {
  int blocks = 0;
  WB_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, scale_and_add, block_size, 0));
  const int warps = blocks * wb::blocks_for(block_size, warp_size);
  return 100.0 * warps * warp_size / device.maxThreadsPerMultiProcessor;
}

// %% fold: Timing and checking each block size
void sweep_block_sizes(const cudaDeviceProp& device) {
  const int count = wb::size({.full = 60'000'001, .sanitized = 5'003, .simulated = 5'003});
  const Fractions x_elements{.first = 0};
  const Fractions y_elements{.first = 1U << 30};
  const wb::DeviceBuffer<float> x = generate(count, x_elements);
  const wb::DeviceBuffer<float> y = generate(count, y_elements);
  wb::DeviceBuffer<float> sums(count);
  const Reference reference(count, 10'000,
                            [&](int i) { return 2.0 * x_elements(i) + y_elements(i); });
  wb::Chart rates{.name = "rates",
                  .draw = wb::Draw::lines,
                  .x_label = "Threads in a block",
                  .y_label = "Read and written (GB/s)",
                  .log_x = true,
                  .alt = "The kernel's bandwidth for blocks of 8 to 1,024 threads."};
  wb::Chart occupancies{.name = "occupancies",
                        .draw = wb::Draw::lines,
                        .x_label = "Threads in a block",
                        .y_label = "Occupancy allowed (%)",
                        .log_x = true,
                        .alt = "The occupancy that blocks of 8 to 1,024 threads allow."};
  for (const int block_size : {8, 16, 32, 64, 100, 128, 192, 256, 384, 512, 768, 1024}) {
    const wb::Measurement time = wb::time_ms([&] {
      scale_and_add<<<wb::blocks_for(count, block_size), block_size>>>(x.data(), y.data(),
                                                                       sums.data(), count);
    });
    const std::string suffix = std::to_string(block_size);
    reference.check("blocks of " + suffix + " match the host", sums, {.absolute = 1e-6});
    const wb::Measurement rate = wb::gigabytes_per_second(3.0 * sizeof(float) * count, time);
    const double occupancy = occupancy_percentage(block_size, device);
    rates.add(block_size, rate);
    occupancies.add(block_size, occupancy);
    wb::value("rate_" + suffix, rate, "GB/s");
    wb::value("occupancy_" + suffix, occupancy, "%");
  }
  wb::show(rates);
  wb::show(occupancies);
}

// %%
// An SM of this device holds at most {value}`threads_per_sm` threads, in at most
// {value}`blocks_per_sm` blocks.
//
// ::::{predict} What occupancy do blocks of 32 threads allow? And blocks of 768?
// :::{output} occupancies
// :::
// Blocks of 32 allow {value}`occupancy_32`: the places for blocks run out first. Blocks of 768
// allow {value}`occupancy_768`, because places too few for one more whole block stay empty.
// ::::
//
// :::{output} rates
// :::
//
// :::{claim} rate_256 >= 1.5 * rate_32
// Small blocks are slow. Blocks of 32 move {value}`rate_32`, and blocks of 256 {value}`rate_256`.
// :::
//
// :::{claim} 0.85 <= rate_512 / rate_256 <= 1.15
// In the middle the curve is flat: blocks of 512 move {value}`rate_512`.
// :::
//
// Occupancy explains only part of this. Blocks of 64 allow {value}`occupancy_64` and move
// {value}`rate_64`. That percentage is a ceiling, which a kernel reaches only if new blocks start
// as fast as old ones finish, and these blocks are very short-lived (lesson {lesson}`6.4a` times
// their starting). So the left of the curve shows how fast the GPU starts blocks, and a faster
// memory does not lift it. It takes larger blocks to reach that memory's limit: compare the
// {value}`rate_128` of blocks of 128 with the rate for 256.
//
// Very large blocks have the opposite weakness: the places of finished warps stay empty until there
// is room for a whole new block.
//
// ## How many blocks?
//
// The grid has a granularity too. This kernel only computes, and a single block of it keeps an SM's
// arithmetic units busy. We launch it with more and more blocks.

__host__ __device__ unsigned scramble(unsigned bits, int rounds) {
  for (int round = 0; round < rounds; ++round) bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
  return bits;
}

/// Gives every thread the same long calculation.
__global__ void keep_busy(unsigned* results, int rounds) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  results[index] = scramble(index, rounds);
}

wb::Measurement time_grid(int blocks) {
  constexpr int block_size = 1024;
  const int rounds = wb::size({.full = 10'000, .sanitized = 4, .simulated = 4});
  const int count = blocks * block_size;
  wb::DeviceBuffer<unsigned> results(count);
  const wb::Measurement time =
      wb::time_ms([&] { keep_busy<<<blocks, block_size>>>(results.data(), rounds); });
  const Reference reference(count, 50, [&](int index) { return scramble(index, rounds); });
  reference.check("a grid of " + std::to_string(blocks) + " matches the host", results);
  return time;
}

// %% fold: Grids on either side of each multiple of the number of SMs
void sweep_grid_sizes(int sms) {
  wb::Chart chart{.name = "waves",
                  .draw = wb::Draw::lines,
                  .x_label = "Blocks in the grid",
                  .y_label = "Time (ms)",
                  .alt = "The time of a computing kernel against the number of its blocks."};
  const int waves = wb::size({.full = 4, .sanitized = 2, .simulated = 2});
  for (int wave = 0; wave < waves; ++wave) {
    const wb::Measurement first_ms = time_grid(wave * sms + 1);
    const wb::Measurement last_ms = time_grid((wave + 1) * sms);
    const int middle = wave * sms + (sms + 1) / 2;
    chart.add(wave * sms + 1, first_ms);
    chart.add(middle, time_grid(middle));
    chart.add((wave + 1) * sms, last_ms);
    wb::value("wave_" + std::to_string(wave + 1) + "_begun_ms", first_ms, "ms");
    wb::value("wave_" + std::to_string(wave + 1) + "_full_ms", last_ms, "ms");
  }
  wb::show(chart);
}

int main() {
  cudaDeviceProp device{};
  WB_CUDA(cudaGetDeviceProperties(&device, 0));
  wb::value("sms", device.multiProcessorCount);
  wb::value("threads_per_sm", device.maxThreadsPerMultiProcessor);
  wb::value("blocks_per_sm", device.maxBlocksPerMultiProcessor);
  sweep_block_sizes(device);
  sweep_grid_sizes(device.multiProcessorCount);
}

// %%
// ::::{predict} There are {value}`sms` SMs, and a block for each. What does one more block cost?
// :::{output} waves
// :::
// :::{claim} wave_2_begun_ms >= 1.4 * wave_1_full_ms and wave_1_full_ms <= 1.3 * wave_1_begun_ms
// Far more than its share. One block takes {value}`wave_1_begun_ms`, and one for every SM takes
// {value}`wave_1_full_ms`. With one more it is {value}`wave_2_begun_ms`.
// :::
// ::::
//
// A block cannot be divided between SMs. One SM gets two, and the kernel is not over until it has
// finished them, while the others stand idle. This is the *tail effect*. It fades when each SM gets
// dozens of blocks, since the ragged end is then a small part of the whole.
//
// So start with 256 threads, keep to multiples of 32, and make sure that the grid has many more
// blocks than the GPU has SMs. Then measure. Occupancy is a means of hiding latency and not a
// score: the fastest kernels of lesson {lesson}`6.4b` have the lowest.
//
// ## Try it
//
// 1. Ask `cudaOccupancyMaxPotentialBlockSize` for its choice. It maximises occupancy; does it pick
//    the fastest size?
// 2. Give `scale_and_add` a grid-stride loop and 32 blocks for each SM. What becomes of the left of
//    the curve, now that few blocks have to be started?
// 3. Divide the work of the grid with one block too many into blocks of 128. Predict its time.
