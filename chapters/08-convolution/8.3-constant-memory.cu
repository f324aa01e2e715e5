// %%
// # Constant memory and broadcast
// Is constant memory faster than global memory? We shall use it for a convolution's mask, and then
// measure how its speed depends on the addresses that a warp reads.

// %% fold: Includes
#include <wb/lesson.cuh>

#include "reference.hpp"

// %%
// ## A mask in constant memory
// A `__constant__` variable is declared outside any function. Every thread of every launch can read
// it, and it lasts as long as the program. All such variables together may take up to 64 KiB. They
// live in device memory, but each SM reads them through a small cache that is set aside for them.
//
// That cache reads **one address at a time**, and gives the value to every thread of the warp that
// asked for it. This is called a **broadcast**. If the threads ask for different addresses, it
// serves them one after another.
//
// :::{diagram} broadcast
// Four threads of a warp read constant memory. One address takes one read, however many threads
// want it. Four addresses take four reads, even though they are neighbours.
// :::
//
// A mask is read as on the left of the drawing: at each tap, all threads want the same weight.
//
// The kernel below is that of lesson {lesson}`8.2`, with two changes. The radius is known at
// compile time, so the loop can be unrolled. And a template parameter chooses where the weights
// come from.

constexpr int radius = 8;
constexpr int taps = 2 * radius + 1;
__constant__ float constant_mask[taps];

enum class Memory { global, constant };

/// Convolves `count` elements with a mask in either memory. Ghost cells are zero.
template <Memory From>
__global__ void convolve(const float* in, float* out, int count, const float* global_mask) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float sum = 0;
#pragma unroll
  for (int tap = 0; tap < taps; ++tap) {
    const int source = i + tap - radius;
    const float element = source >= 0 && source < count ? in[source] : 0.0f;
    sum += element * (From == Memory::constant ? constant_mask[tap] : global_mask[tap]);
  }
  out[i] = sum;
}

// %%
// Kernels may not write to constant memory, so the values in its cache cannot go out of date during
// a launch. The host fills it between launches with `cudaMemcpyToSymbol`. Its destination is the
// variable itself, not a device pointer as for `cudaMemcpy`.

void compare_masks() {
  const int count = wb::size({.full = 30'000'001, .sanitized = 5'001, .simulated = 5'001});
  const std::vector<float> signal = wb::random_floats(count, -1, 1);
  const std::vector<float> weights = wb::random_floats(taps, -0.5f, 0.5f, 2);
  const wb::DeviceBuffer<float> in(signal);
  const wb::DeviceBuffer<float> global_mask(weights);
  WB_CUDA(cudaMemcpyToSymbol(constant_mask, weights.data(), sizeof constant_mask));

  const auto time = [&](const std::string& name, auto kernel) {
    wb::DeviceBuffer<float> out(count);
    out.fill_bytes(0xff);
    const wb::Measurement milliseconds = wb::time_ms([&] {
      kernel<<<wb::blocks_for(count, 256), 256>>>(in.data(), out.data(), count, global_mask.data());
    });
    check_convolution("the " + name + " mask matches the host", signal, weights, out.to_host());
    wb::value(name + "_mask_ms", milliseconds, "ms");
    return milliseconds;
  };
  const wb::Measurement global_ms = time("global", convolve<Memory::global>);
  wb::value("mask_speedup", global_ms / time("constant", convolve<Memory::constant>));
}

// %%
// :::{claim} mask_speedup > 1.05
// The convolution takes {value}`global_mask_ms` with the mask in global memory and
// {value}`constant_mask_ms` with it in constant memory: {value}`mask_speedup` times as fast.
// :::
//
// The gain is small, because the global mask was in a cache too, and the traffic to device memory
// is unchanged. What we save is work for the load/store unit. A constant at a fixed address does
// not pass through that unit, so the unit has half as many loads to carry out.
//
// ## Measuring the broadcast
// In the convolution, all 32 threads of a warp want the same weight at the same moment. The next
// kernel lets us vary that. It splits each warp into `addresses` equal groups, and neighbouring
// groups read neighbouring floats. With 1, the whole warp reads one float. With 2, each half of the
// warp reads its own. With 32, the warp reads 32 floats in a row, the ideal pattern for global
// memory.

constexpr int table_size = 256;
constexpr int reads_per_round = 32;
__constant__ float constant_table[table_size];

/// Adds up entries of a table, with each warp reading `addresses` different floats at a time.
template <Memory From>
__global__ void read_table(const float* global_table, float* sums, int addresses, int rounds) {
  const int group = threadIdx.x % 32 * addresses / 32;
  float sum = 0;
  for (int round = 0; round < rounds; ++round) {
    const int start = round % 128 + group;  // Varies, so every round must read again.
#pragma unroll
    for (int i = 0; i < reads_per_round; ++i) {
      sum += From == Memory::constant ? constant_table[start + i] : global_table[start + i];
    }
  }
  sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// %% fold: Timing and checking one pattern
template <Memory From>
wb::Measurement time_reads(const std::vector<float>& table, int addresses) {
  const int blocks = wb::size({.full = 2048, .sanitized = 2, .simulated = 2});
  const int rounds = wb::size({.full = 128, .sanitized = 3, .simulated = 3});
  const int threads = blocks * 256;
  const wb::DeviceBuffer<float> global_table(table);
  wb::DeviceBuffer<float> sums(threads);
  sums.fill_bytes(0xff);
  const wb::Measurement milliseconds = wb::time_ms(
      [&] {
        read_table<From><<<blocks, 256>>>(global_table.data(), sums.data(), addresses, rounds);
      },
      wb::Repeats{.warm_ups = 1, .samples = 5});

  std::vector<double> expected(threads);
  for (int lane = 0; lane < 32; ++lane) {
    for (int read = 0; read < rounds * reads_per_round; ++read) {
      const int round = read / reads_per_round;
      expected[lane] += table[round % 128 + lane / (32 / addresses) + read % reads_per_round];
    }
  }
  for (int i = 32; i < threads; ++i) expected[i] = expected[i % 32];
  const std::string name =
      (From == Memory::constant ? "constant_" : "global_") + std::to_string(addresses);
  wb::check_close(name + " gives the host's sums", sums.to_host(), expected, {.relative = 1e-4});
  wb::value(name + "_ms", milliseconds, "ms");
  return milliseconds;
}

int main() {
  compare_masks();
  wb::Chart chart{.name = "broadcast",
                  .draw = wb::Draw::lines,
                  .x_label = "Different addresses in a warp",
                  .y_label = "Time (ms)",
                  .log_x = true,
                  .log_y = true,
                  .alt = "Time against addresses per warp, for constant and for global memory."};

  // %%
  // The table is only a kilobyte, so both memories serve it from their caches.
  const std::vector<float> table = wb::random_floats(table_size, 0, 1);
  WB_CUDA(cudaMemcpyToSymbol(constant_table, table.data(), sizeof constant_table));
  std::vector<wb::Measurement> constant_ms;
  std::vector<wb::Measurement> global_ms;
  for (int addresses = 1; addresses <= 32; addresses *= 2) {
    constant_ms.push_back(time_reads<Memory::constant>(table, addresses));
    global_ms.push_back(time_reads<Memory::global>(table, addresses));
    chart.add("constant", addresses, constant_ms.back());
    chart.add("global", addresses, global_ms.back());
  }

  // %% fold: Reporting
  wb::show(chart);
  wb::value("half_warp_slowdown", constant_ms[1] / constant_ms[0]);
  wb::value("neighbour_slowdown", constant_ms.back() / constant_ms[0]);
  wb::value("global_slowdown", global_ms.back() / global_ms[0]);
  wb::value("constant_over_global", constant_ms.back() / global_ms.back());
}

// %%
// :::{claim} neighbour_slowdown >= 8
// When a warp reads 32 neighbouring constant floats, that takes {value}`neighbour_slowdown` times
// as long as reading one. They are 32 separate reads: being neighbours does not help.
// :::
//
// :::{claim} half_warp_slowdown >= 1.3
// The broadcast goes to a whole warp, not to half of one. Otherwise, giving each half its own
// address would cost nothing extra. In fact it takes {value}`half_warp_slowdown` times as long as
// one address for the whole warp.
// :::
//
// We test this because the first CUDA GPUs did handle memory requests for 16 threads, a
// *half-warp*, at a time.
//
// ::::{predict} The whole warp reads one address. Must constant memory now beat global memory?
// :::{output} broadcast
// :::
//
// No. Here constant memory takes {value}`constant_1_ms`, and global memory {value}`global_1_ms`.
// `read_table` computes its addresses at run time, and they may differ between threads, so each
// read needs a load instruction of its own. The convolution's weights are at addresses that the
// compiler knows. It can put those into the instructions, and fetch each weight once for the warp.
//
// :::{claim} constant_over_global >= 3
// For 32 neighbours, constant memory takes {value}`constant_over_global` times as long as global
// memory. Global memory takes {value}`global_slowdown` times as long for 32 addresses as for one.
// :::
// ::::
//
// Use constant memory for data of which all threads read the same element at the same time, such as
// masks and coefficients. A look-up table that each thread indexes with its own data belongs in
// shared or global memory. Kernel arguments also arrive through constant memory, so a small mask
// passed by value in a `struct` gets the same broadcast.
//
// ## Try it
// 1. On a GPU: make `group` the warp's number, `threadIdx.x / 32`, and change the host's sums to
//    match. Different warps now read different addresses. Does that cost anything?
// 2. On a GPU: pass the mask by value in a `struct`, and compare its time with the `__constant__`
//    version.
// 3. With nvcc: raise `table_size` to 20,000 floats, or assign to `constant_mask[0]` in a kernel.
//    What does the compiler say?
