// %%
// # Privatisation: a histogram for each block
// In lesson {lesson}`13.1`, every thread of the GPU waited for the same 256 counters. Can the
// blocks count without waiting for each other?
//
// They can, if each has its own copy of the output, and the copies are added up at the end. This is
// called **privatisation**. It works because the order and the grouping of additions do not matter.
// It would work for a maximum too.
//
// :::{diagram} private-bins
// Two blocks count eight bytes each. The 16 additions go to the private copies, and only the five
// counts that are not zero go on to global memory.
// :::

// %% fold: Includes
#include "test_bytes.cuh"

// %%
// ## Clear, count, merge
// A copy of 256 bins takes 1 KiB, so it fits easily in shared memory. That brings a second gain.
// An atomic on shared memory is done inside the SM, so all the SMs can work at the same time.
//
// The kernel has three phases, with a barrier after each of the first two. The threads of a block
// still share their copy, so the counting must still be atomic. The last phase, which adds the copy
// to the result, is the **merge**.

/// Adds one byte for each thread to its block's histogram, and then adds that to `bins`.
template <int Bins>
__global__ void count_privately(const unsigned char* bytes, int count, unsigned* bins) {
  __shared__ unsigned block_bins[Bins];
  for (int bin = threadIdx.x; bin < Bins; bin += blockDim.x) block_bins[bin] = 0;
  __syncthreads();  // No one may count in a bin that is yet to be cleared.

  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&block_bins[bytes[i]], 1);
  __syncthreads();  // No one may merge a bin that is still growing.

  for (int bin = threadIdx.x; bin < Bins; bin += blockDim.x) {
    if (block_bins[bin] > 0) atomicAdd(&bins[bin], block_bins[bin]);
  }
}

/// Returns a function that sets `bins` to the histogram, with blocks of `block_size` threads.
auto private_with(int block_size) {
  return [block_size](const unsigned char* bytes, int count, unsigned* bins) {
    clear_bins(bins);
    const int blocks = wb::blocks_for(count, block_size);
    count_privately<bin_count><<<blocks, block_size>>>(bytes, count, bins);
  };
}

// %%
// Shared memory starts with whatever was there before, so the clearing is necessary. The two loops
// let a block have more threads than bins, or fewer. A thread beyond the end of the input must not
// return early, because it may have a bin to merge.
//
// :::{replay} private_bins
// The diagram's 16 bytes. Step from barrier to barrier to see the three phases of block 0. Block 1
// then does the same with a `block_bins` of its own.
// :::
//
// ## How many global atomics are left?

/// Shows the simulator's count of global atomics, for each input and two sizes of block.
void count_global_atomics() {
  wb::Table table{.name = "atomics",
                  .columns = {"Input", "Blocks of 256 threads", "Blocks of 1,024 threads"},
                  .caption = "Global atomics for every 100 bytes of input."};
  for (const Input input : all_inputs) {
    TestBytes bytes(wb::size({.full = 4096, .sanitized = 4096, .simulated = 32'768}), input);
    const auto per_hundred = [&](int block_size) {
      return 100 * bytes.counters(private_with(block_size)).global_atomics / bytes.count();
    };
    table.add({name_of(input), per_hundred(256), per_hundred(1024)});
  }
  wb::show(table);
}

// %%
// ::::{predict} With 256 threads in a block, and uniform input, are most global atomics gone?
// :::{output} atomics
// :::
//
// No. The block's 256 random bytes land in about 63% of its 256 bins, and each of those bins needs
// a global atomic. A block of 1,024 threads uses nearly every bin, but it counts 1,024 bytes, so it
// needs only one atomic for every four.
//
// The inputs with the most contention gain the most. With constant input, a block merges one bin.
// ::::
//
// The atomics that remain are also cheaper than before. In the merge, neighbouring lanes add to
// neighbouring bins. So a warp's 32 additions are coalesced ({lesson}`6.2a`), and no two of them
// have the same address.
//
// ## The gain
// We time this kernel, with blocks of 1,024 threads, and that of the last lesson. Both count
// {value}`count` bytes.

// %% fold: The last lesson's kernel, and timing both
/// Adds one byte for each thread to its bin in global memory.
__global__ void count_in_global(const unsigned char* bytes, int count, unsigned* bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&bins[bytes[i]], 1);
}

/// Sets `bins` to the histogram of `bytes`, with global atomics alone.
void histogram_global(const unsigned char* bytes, int count, unsigned* bins) {
  clear_bins(bins);
  count_in_global<<<wb::blocks_for(count, 256), 256>>>(bytes, count, bins);
}

int main() {
  replay_four_bins("private_bins", {1, 1, 0, 1, 1, 3, 1, 1, 2, 1, 2, 2, 1, 2, 2, 1},
                   [](const unsigned char* bytes, int count, unsigned* bins) {
                     count_privately<4><<<2, 8>>>(bytes, count, bins);
                   });
  check_awkward_sizes("global atomics", histogram_global);
  check_awkward_sizes("private bins, 96 threads", private_with(96));
  count_global_atomics();

  wb::Chart chart{.name = "rates",
                  .x_label = "Input",
                  .y_label = "Input counted (GB/s)",
                  .alt = "The speeds of global atomics and of private bins, on four inputs."};
  for (const Input input : all_inputs) {
    TestBytes bytes(count_for_slow_kernels(), input);
    const std::string name = name_of(input);
    const wb::Measurement global =
        bytes.time_and_check("global atomics", histogram_global, only_once);
    const wb::Measurement privatised = bytes.time_and_check("private bins", private_with(1024));
    chart.add("global atomics", name, global);
    chart.add("private bins", name, privatised);
    wb::value(name + "_rate", privatised, "GB/s");
    wb::value(name + "_gain", privatised / global);
  }
  wb::show(chart);
  wb::value("count", count_for_slow_kernels());
}

// %%
// :::{output} rates
// :::
//
// :::{claim} uniform_gain > 2 and constant_gain > 5
// Private bins make the histogram {value}`uniform_gain` times as fast on uniform input, and
// {value}`constant_gain` times as fast on constant input.
// :::
//
// :::{claim} constant_rate > 1.5 * uniform_rate
// :capability: == 9.0
// The slowest inputs of the last lesson are now the fastest. The kernel counts
// {value}`constant_rate` of constant input, but only {value}`uniform_rate` of uniform input.
// :::
//
// The table of atomics shows why. With constant or sorted input, a block has only a few bins to
// merge. With uniform input it has nearly all 256, and those global atomics are still the limit.
//
// Privatisation has a price. Each block clears all its bins and reads them all in the merge,
// however few bytes it counts. It also needs bins that fit: a million of them would not go into
// shared memory. With so many bins, random input has little contention, and global atomics are
// often the best choice.
//
// Our block clears 256 bins and merges 256 bins in order to count only 1,024 bytes. Lesson
// {lesson}`13.3` gives it more to count.
//
// ## Try it
// 1. Delete each of the two barriers in turn. Which two lines does the simulator report each time?
// 2. Delete the loop that clears `block_bins`. What does the simulator report?
// 3. Add `if (i >= count) return;` before the counting. Which of the input sizes in
//    `check_awkward_sizes` lose counts, and why?
// 4. Remove the test `block_bins[bin] > 0`. Predict the table of atomics, and then run it.
