// %%
// # Does it matter which thread reads which address?
//
// When a warp executes a load, its 32 threads present 32 addresses at once. Global memory does not
// serve them one by one. It deals in *sectors*, aligned pieces of 32 bytes, and fetches every
// sector that at least one thread needs. Merging a warp's addresses into a few sectors is called
// *coalescing*. This lesson moves the same number of useful bytes in several orders.

// %% fold: Includes
#include <string>
#include <vector>

#include <wb/lesson.cuh>
#include <wb/profile.cuh>

// %%
// ## One copy, many orders
//
// Thread `i` always writes element `i`. Only the element that it reads changes. With a `stride`,
// neighbouring threads read that many elements apart, wrapping round at the end of the array. The
// count is odd and the strides are powers of two, so every element is still read exactly once.

struct Order {
  unsigned stride = 1;  // Elements between the reads of neighbouring threads.
  unsigned offset = 0;  // Elements skipped at the start.
  unsigned flip = 0;    // 31 reverses the threads within each warp.
};

/// Copies `count` integers, reading them in the given order and writing them consecutively.
__global__ void gather(const int* in, int* out, unsigned count, Order order) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[((i ^ order.flip) * order.stride + order.offset) % count];
}

// %% fold: The arrays, and a check of samples
struct Arrays {
  // The count times the largest stride must fit in 32 bits.
  int count = wb::size({.full = 60'000'001, .sanitized = 4099, .simulated = 4099});
  std::vector<int> input = wb::random_ints(count, 0, 1 << 30);
  wb::DeviceBuffer<int> in{input};
  wb::DeviceBuffer<int> out{input.size()};
};

void check_samples(const Arrays& arrays, Order order) {
  constexpr std::size_t samples = 100;
  const std::size_t count = arrays.input.size();
  std::vector<int> actual(samples), expected(samples);
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const std::size_t i = sample * (count - 1) / (samples - 1);
    WB_CUDA(
        cudaMemcpy(&actual[sample], arrays.out.data() + i, sizeof(int), cudaMemcpyDeviceToHost));
    expected[sample] = arrays.input[((i ^ order.flip) * order.stride + order.offset) % count];
  }
  wb::check_equal("the copy matches the host's", actual, expected);
}

// %%
// We time the whole copy, with arrays far larger than the caches, and have the simulator count the
// sectors that one warp reads. *Useful* bandwidth counts only the bytes that the program asked for.

struct Cost {
  wb::Measurement milliseconds, useful_bandwidth, sectors;
};

Cost measure(Arrays& arrays, Order order) {
  const int count = arrays.count;
  const wb::Counts one_warp =
      wb::count([&] { gather<<<1, 32>>>(arrays.in.data(), arrays.out.data(), count, order); });
  arrays.out.fill_bytes(0xff);
  const wb::Measurement milliseconds = wb::time_ms([&] {
    gather<<<wb::blocks_for(count, 256), 256>>>(arrays.in.data(), arrays.out.data(), count, order);
  });
  check_samples(arrays, order);
  return {milliseconds, wb::gigabytes_per_second(2.0 * arrays.in.bytes(), milliseconds),
          one_warp.global_load_sectors};
}

struct Pattern {
  std::string name, label;
  Order order;
};

const std::vector<Pattern> patterns = {
    {"consecutive", "consecutive", {}},
    {"reversed", "reversed in each warp", {.flip = 31}},
    {"shifted", "shifted by one", {.offset = 1}},
    {"stride_2", "stride 2", {.stride = 2}},
    {"stride_4", "stride 4", {.stride = 4}},
    {"stride_8", "stride 8", {.stride = 8}},
    {"stride_16", "stride 16", {.stride = 16}},
    {"stride_32", "stride 32", {.stride = 32}},
    {"stride_64", "stride 64", {.stride = 64}},
};

// %%
// ::::{predict} Which hurts most: reversing the threads, shifting them by one, or a stride of 8?
// :::{output} bandwidths
// :::
// :::{claim} stride_8_ms / consecutive_ms >= 2.5
// :acknowledged: h200
// The stride. It cuts the useful bandwidth from {value}`consecutive_bandwidth` to
// {value}`stride_8_bandwidth`. The factor depends on the GPU, and the next section says why.
// :::
// :::{claim} reversed_ms / consecutive_ms <= 1.1 and shifted_ms / consecutive_ms <= 1.2
// Reversing and shifting cost next to nothing.
// :::
// ::::
//
// ## Count the sectors
//
// Here is what the first warp reads under the first six patterns, one pattern to a row, numbered as
// in the table below. Each cell is a sector, and its number says how many of its eight integers the
// warp wanted.
//
// :::{output} sector_use
// :::
// :::{output} costs
// :::
//
// - **Consecutive** threads want 128 adjacent bytes. That is {value}`consecutive_sectors` sectors
//   with nothing wasted, the best that there can be.
// - **Reversed** threads want the same sectors. Only the *set* of addresses matters, although the
//   earliest CUDA GPUs did insist on the order too.
// - **Shifted** threads straddle {value}`shifted_sectors` sectors. The next warp wants the rest of
//   the last one, so a cache usually saves the second trip to memory.
// - With a **stride of 8**, each thread has a sector to itself: {value}`stride_8_sectors` sectors,
//   with seven eighths of each wasted. By the time the copy comes round for the neighbouring
//   integers, they have long left the cache.
//
// The writes are coalesced throughout. So for each byte copied, a stride of 8 moves $8 + 1$ bytes
// where the plain copy moves $1 + 1$, and we should expect a factor of up to 4.5. This run gave
// {value}`stride_8_slowdown`. The full factor needs a plain copy that keeps the memory busy, and
// one integer to a thread may not: set its {value}`consecutive_bandwidth` against the
// {value}`add_copy_rate@6.4a` of the device copy in lesson {lesson}`6.4a`. A stride costs little
// until it has used up that slack, so the faster a GPU's memory, the smaller the factor may be.
//
// Beyond that the count of sectors cannot grow, but the time can: a stride of 64 takes
// {value}`stride_64_slowdown` times as long as the plain copy. Memory chips deliver bursts that may
// be longer than a sector, and work best when successive bursts lie close together.
//
// ## Where strides come from
//
// Nobody sets out to write `in[8 * i]`. The stride arrives in disguise:
//
// | Each thread reads | Stride | Remedy |
// |---|---|---|
// | `matrix[i * width + k]`, its own row | `width` | Let `threadIdx.x` choose the column |
// | `particles[i].mass` | the size of the structure | Keep one array for each member |
// | `data[i * chunk + k]`, its own chunk | `chunk` | Use a grid-stride loop ({lesson}`4.1b`) |
//
// The first and last are just how you would share out work among CPU cores, where each core likes
// to run through adjacent addresses *over time*. A GPU wants adjacent addresses *across a warp*, in
// the same instruction. Where the reads and the writes cannot both have that, shared memory can
// reorder the data between them, as in lesson {lesson}`6.2c`.

// %% fold: Drawing the sectors and recording the results
void draw_sectors(Arrays& arrays) {
  constexpr int rows = 6, sectors = 32, ints_per_sector = 8;
  std::vector<int> wanted(rows * sectors);
  for (int row = 0; row < rows; ++row) {
    const std::vector<wb::Touch> touches = wb::trace(arrays.in.data(), arrays.in.size(), [&] {
      gather<<<1, 32>>>(arrays.in.data(), arrays.out.data(), arrays.count, patterns[row].order);
    });
    for (const wb::Touch& touch : touches) {
      ++wanted.at(row * sectors + touch.element / ints_per_sector);
    }
  }
  wb::show_traced(wb::Heatmap{.name = "sector_use",
                              .width = sectors,
                              .x_label = "Sector (32 bytes each)",
                              .y_label = "Pattern",
                              .value_label = "Integers wanted",
                              .alt = "The sectors that one warp reads under six patterns."},
                  wanted);
}

int main() {
  Arrays arrays;
  wb::Chart bandwidths{.name = "bandwidths",
                       .x_label = "Order of the reads",
                       .y_label = "Useful bandwidth (GB/s)",
                       .alt = "Bars of the useful bandwidth of a copy for each order of reading."};
  wb::Table table{.name = "costs",
                  .columns = {"Pattern", "Order", "Sectors per warp", "Time (ms)"}};
  std::vector<Cost> costs;
  for (const Pattern& pattern : patterns) {
    const Cost cost = measure(arrays, pattern.order);
    table.add({costs.size(), pattern.label, cost.sectors, cost.milliseconds});
    costs.push_back(cost);
    bandwidths.add(pattern.label, cost.useful_bandwidth);
    wb::value(pattern.name + "_ms", cost.milliseconds, "ms");
    wb::value(pattern.name + "_bandwidth", cost.useful_bandwidth, "GB/s");
    wb::value(pattern.name + "_sectors", cost.sectors);
    wb::value(pattern.name + "_slowdown", cost.milliseconds / costs.front().milliseconds);
  }
  wb::show(bandwidths);
  wb::show(table);
  draw_sectors(arrays);
}

// %%
// ## Try it
//
// 1. Add a pattern with a stride of 0. How many sectors does a warp read? Predict, then simulate.
// 2. Put the stride on the write instead of the read. Is a scattered write cheaper or dearer?
// 3. Shrink the arrays until both fit in the L2 cache. How much of the penalty is left?
