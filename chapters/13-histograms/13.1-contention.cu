// %%
// # What do atomics on the same bin cost?
// Lesson {lesson}`2.2` built a histogram with one `atomicAdd` for each pixel. That kernel is right
// for any input. Is it also equally fast for any input?
//
// In this chapter we count bytes into 256 bins, one for each value. Unlike in a stencil, the
// address that a thread writes depends on the data, so we cannot give each output its own thread.
//
// ## Waiting for a bin
// An atomic addition to global memory is not done in the SM. The SM sends it to the L2 cache, which
// has small arithmetic units for this purpose. Different parts of the cache work at the same time,
// but additions to one address must happen one after another.
//
// When many threads want the same address at once, we say that there is **contention**. Their
// operations are **serialised**: they form a queue, however many SMs sent them.
//
// :::{diagram} queues
// Eight threads make eight additions. If every bin could take one addition at a time, the longest
// queue would decide how long they take: two turns on the left, and six on the right.
// :::

// %% fold: Includes
#include "test_bytes.cuh"

// %%
// The kernel is the one that you know. It adds to whatever the bins hold, so we clear them first.
// Every timing in this chapter includes the clearing.

/// Adds one byte for each thread to its bin in global memory.
__global__ void count_in_global(const unsigned char* bytes, int count, unsigned* bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&bins[bytes[i]], 1);
}

/// Sets `bins` to the histogram of `bytes`.
void histogram_global(const unsigned char* bytes, int count, unsigned* bins) {
  clear_bins(bins);
  count_in_global<<<wb::blocks_for(count, 256), 256>>>(bytes, count, bins);
}

// %%
// :::{replay} crowded
// The right half of the diagram. Choose bin 1 to list the six additions that it must take one after
// another.
// :::
//
// ## Measuring contention
// We count {value}`count` random bytes several times. The first input uses all 256 values, and the
// last uses only one. The kernel, the loads and the number of atomics are the same every time. Only
// the number of bins in use changes. We give the speed as the gigabytes of input counted in a
// second, which here is also the billions of atomics in a second.

/// Shows the speed against the number of bins in use.
void measure_contention(int count) {
  wb::Chart chart{.name = "contention",
                  .draw = wb::Draw::lines,
                  .x_label = "Bins in use",
                  .y_label = "Input counted (GB/s)",
                  .log_x = true,
                  .alt = "The kernel's speed against the number of bins that the input uses."};
  std::vector<wb::Measurement> rates;
  for (const int values : {256, 128, 64, 32, 8, 2, 1}) {
    TestBytes bytes(count, Input::uniform, values);
    const std::string name = "the kernel with " + std::to_string(values) + " bins in use";
    rates.push_back(bytes.time_and_check(name, histogram_global, only_once));
    chart.add(values, rates.back());
  }
  wb::show(chart);
  wb::value("all_bins_rate", rates.front(), "GB/s");
  wb::value("one_bin_rate", rates.back(), "GB/s");
  wb::value("slowdown", rates.front() / rates.back());
}

// %%
// ::::{predict} With one bin in use instead of 256, is the kernel 256 times as slow?
// :::{output} contention
// :::
//
// :::{claim} 1.5 < slowdown < 32
// It is slower, but only {value}`slowdown` times. It counts {value}`all_bins_rate` with 256 bins in
// use, and {value}`one_bin_rate` with one.
// :::
//
// The diagram gave every bin a queue of its own, which is too hopeful. Our 256 bins take only 1
// KiB, so they lie in very few parts of the L2 cache. Most of the cache is idle, however well the
// input is spread.
//
// On an H100 the curve also goes up and down, and eight bins are faster than 256. The probable
// reason is that the cache works on one sector of 32 bytes at a time ({lesson}`6.2a`), which holds
// eight bins. A warp's additions to different bins of one sector can then share a turn.
// ::::
//
// ## Four kinds of input
// Real data is seldom evenly spread. A photograph may be half sky, and a text is full of spaces. So
// we test every kernel of this chapter on four inputs:
//
// - **Uniform** input is random, with every value equally likely.
// - **Skewed** input is random too, but some values are far more likely than others.
// - **Sorted** input has every value equally often, in rising order.
// - **Constant** input has only one value.

/// Shows the speed on each kind of input, beside the share of its fullest bin.
void measure_inputs(int count) {
  wb::Table table{.name = "inputs",
                  .columns = {"Input", "Bytes in the fullest bin (%)", "Input counted (GB/s)"}};
  for (const Input input : all_inputs) {
    TestBytes bytes(count, input);
    const wb::Measurement rate = bytes.time_and_check("the kernel", histogram_global, only_once);
    const unsigned fullest = *std::max_element(bytes.histogram().begin(), bytes.histogram().end());
    table.add({name_of(input), 100.0 * fullest / count, rate});
    wb::value(name_of(input) + "_rate", rate, "GB/s");
  }
  wb::show(table);
}

// %% fold: The main function, and a copy for comparison
/// The GB/s that a copy of `count` bytes reads and writes together.
wb::Measurement copy_bandwidth(int count) {
  wb::DeviceBuffer<unsigned char> from(count);
  const wb::DeviceBuffer<unsigned char> to(count);
  from.fill_bytes(1);
  const wb::Measurement milliseconds = wb::time_ms(
      [&] { WB_CUDA(cudaMemcpyAsync(to.data(), from.data(), count, cudaMemcpyDeviceToDevice)); });
  return wb::gigabytes_per_second(2.0 * count, milliseconds);
}

int main() {
  replay_four_bins("crowded", {1, 1, 0, 1, 1, 3, 1, 1},
                   [](const unsigned char* bytes, int count, unsigned* bins) {
                     count_in_global<<<1, 8>>>(bytes, count, bins);
                   });
  check_awkward_sizes("the kernel", histogram_global);
  const int count = count_for_slow_kernels();
  wb::value("count", count);
  wb::value("copy_bandwidth", copy_bandwidth(count), "GB/s");
  measure_contention(count);
  measure_inputs(count);
}

// %%
// :::{output} inputs
// :::
//
// :::{claim} sorted_rate < 0.6 * uniform_rate
// :capability: == 9.0
// Sorted and uniform input have nearly the same histogram. Yet sorted input is counted at only
// {value}`sorted_rate`.
// :::
//
// In sorted input, the threads that run at the same time nearly always hold the same value, just as
// in constant input. Contention depends on the order of the data, and not only on the final counts.
//
// :::{claim} uniform_rate < copy_bandwidth / 10
// Even on uniform input, the kernel reads only {value}`uniform_rate`. A copy moves
// {value}`copy_bandwidth` through the same memory.
// :::
//
// A histogram must read each byte once and writes almost nothing, so it could come near that
// bandwidth. The atomics hold it back. Lesson {lesson}`13.2` moves most of them out of global
// memory.
//
// ## Try it
// 1. Remove the call of `clear_bins`. Which check fails? Why might a program that counts only once
//    seem to work without it?
// 2. Change the type of `bytes[i]` to a signed one, with `static_cast<signed char>`. What does the
//    simulator report? Plain `char` is signed on many machines, so this is a common mistake.
// 3. (Needs a GPU.) Give each bin a cache line of its own: allocate 32 times as many counters, and
//    add to `bins[32 * bytes[i]]`. Which of the four inputs gain from it?
