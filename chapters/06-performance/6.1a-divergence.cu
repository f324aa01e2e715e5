// %%
// # What does a branch cost?
//
// You write a kernel for one thread, but an SM *issues* (starts) each instruction for a *warp* of
// 32 threads. A thread's position in its warp, from 0 to 31, is called its *lane*. Suppose that
// some threads of a warp take an `if` and the others take the `else`. The warp must then run both
// paths, one after the other, each time with some lanes switched off. This is called *divergence*.
//
// :::{diagram} divergence
// Two warps, drawn with 8 lanes instead of 32. The left warp diverges, so it spends time on both
// paths. The right warp runs only the path that its threads chose.
// :::
//
// In this lesson half of the threads take each path, and we change only which threads those are.
// How does that change the time?

// %% fold: Includes
#include <algorithm>
#include <string>
#include <vector>

#include <wb/lesson.cuh>
#include <wb/profile.cuh>

#include "ladder.cuh"

constexpr int block_size = 256;
constexpr int warp_size = 32;

// %%
// ## Two paths of equal length
//
// Both functions mix the bits of an integer again and again, with three operations in each round.
// Their results do not matter here. They use no memory, so we measure only the time that it takes
// to issue their instructions.

__host__ __device__ unsigned shift_then_multiply(unsigned bits, int rounds) {
  for (int round = 0; round < rounds; ++round) bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
  return bits;
}

__host__ __device__ unsigned multiply_then_shift(unsigned bits, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    bits *= 0x297a2d39U;
    bits ^= bits >> 13;
  }
  return bits;
}

// %%
// The threads take the paths in alternating groups. With groups of 1, even threads go one way and
// odd threads the other. With groups of 32, whole warps alternate.

/// Sends alternate groups of `group_size` threads down two equally long paths.
__global__ void take_two_paths(unsigned* results, int count, int group_size, int rounds) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  if (index / group_size % 2 == 0) {
    results[index] = shift_then_multiply(index, rounds);
  } else {
    results[index] = multiply_then_shift(index, rounds);
  }
}

// %% fold: Timing, checking and counting each group size
void compare_group_sizes(int count) {
  const int rounds = wb::size({.full = 2048, .sanitized = 8, .simulated = 8});
  const int blocks = wb::blocks_for(count, block_size);
  wb::DeviceBuffer<unsigned> results(count);
  wb::Chart times{.name = "group_times",
                  .draw = wb::Draw::lines,
                  .x_label = "Neighbouring threads that take the same path",
                  .y_label = "Time (ms)",
                  .log_x = true,
                  .alt = "The kernel's time for groups of 1 to 128 threads."};
  wb::Table splits{.name = "splits", .columns = {"Group size", "Branches at which a warp split"}};
  for (int group_size = 1; group_size <= 128; group_size *= 2) {
    const auto launch = [&] {
      take_two_paths<<<blocks, block_size>>>(results.data(), count, group_size, rounds);
    };
    const wb::Measurement time = wb::time_ms(launch);
    times.add(group_size, time);
    splits.add({group_size, wb::count(launch).divergent_branches});
    wb::value("group_" + std::to_string(group_size) + "_ms", time, "ms");
    const Reference reference(count, 500, [&](int index) {
      const bool first_path = index / group_size % 2 == 0;
      return first_path ? shift_then_multiply(index, rounds) : multiply_then_shift(index, rounds);
    });
    reference.check("groups of " + std::to_string(group_size) + " match the host", results);
  }
  wb::show(times);
  wb::show(splits);
}

// %%
// ::::{predict} The group size doubles from 1 to 128. Does the time fall gradually, or in one step?
// :::{output} group_times
// :::
// :::{claim} group_16_ms / group_32_ms >= 1.4 and 0.8 <= group_1_ms / group_16_ms <= 1.25
// In one step. Groups of 1 take {value}`group_1_ms` and groups of 16 take {value}`group_16_ms`, but
// groups of 32 take {value}`group_32_ms`.
// :::
//
// A warp that has even one thread on each path runs both paths. It makes no difference how the
// threads are mixed. Only with groups of 32 or more do all the threads of a warp agree. The
// simulator counts how often a warp splits:
//
// :::{output} splits
// :::
//
// One split remains in every case. It is at `index >= count`, in the warp that contains the end of
// the array. All other warps agree about that condition, so a bounds check is nearly free.
// ::::
//
// ## Loops diverge too
//
// A loop's condition is also a branch. Sometimes each thread needs a different number of rounds,
// for example when each one adds up a list of a different length. The warp then stays in the loop
// until its last thread has finished, and the lanes that finish early are idle.

/// Gives each thread a loop of its own length.
__global__ void loop_unevenly(const int* rounds, unsigned* results, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) results[index] = shift_then_multiply(index, rounds[index]);
}

// %%
// We can work out the waste before we run anything. A warp occupies all 32 lanes for as many rounds
// as its longest loop. If one thread needs 100 rounds and the other 31 need 10 each, the warp does
// 410 useful rounds in the time of 3,200. Its lanes are busy for only 13% of the time.

double busy_lane_percentage(const std::vector<int>& rounds) {
  double useful = 0;
  double occupied = 0;
  for (std::size_t first = 0; first < rounds.size(); first += warp_size) {
    int longest = 0;
    for (std::size_t i = first; i < std::min(first + warp_size, rounds.size()); ++i) {
      useful += rounds[i];
      longest = std::max(longest, rounds[i]);
    }
    occupied += static_cast<double>(longest) * warp_size;
  }
  return 100 * useful / occupied;
}

// %% fold: Timing one order of the jobs, and drawing a sample of its warps
wb::Measurement time_jobs(const std::string& order, const std::vector<int>& rounds) {
  const int count = static_cast<int>(rounds.size());
  const wb::DeviceBuffer<int> device_rounds(rounds);
  wb::DeviceBuffer<unsigned> results(count);
  const wb::Measurement time = wb::time_ms([&] {
    loop_unevenly<<<wb::blocks_for(count, block_size), block_size>>>(device_rounds.data(),
                                                                     results.data(), count);
  });
  const Reference reference(count, 500, [&](int i) { return shift_then_multiply(i, rounds[i]); });
  reference.check("the " + order + " jobs match the host", results);
  wb::value(order + "_ms", time, "ms");
  wb::value(order + "_busy", busy_lane_percentage(rounds), "%");

  constexpr int warps_drawn = 16;
  const int spacing = count / warp_size / warps_drawn * warp_size;
  std::vector<int> cells;
  for (int row = 0; row < warps_drawn; ++row) {
    for (int lane = 0; lane < warp_size; ++lane) cells.push_back(rounds[row * spacing + lane]);
  }
  wb::show(wb::Heatmap{.name = order + "_jobs",
                       .width = warp_size,
                       .x_label = "Lane",
                       .y_label = "Warps from across the grid",
                       .value_label = "Rounds",
                       .caption = "The " + order + " jobs.",
                       .alt = "The loop length of each lane in 16 warps, with the jobs " + order},
           cells);
  return time;
}

// %%
// We call one thread's loop a *job*. Most of our jobs are short and a few are long. We run them
// first in random order, and then sorted by length.

int main() {
  const int count = wb::size({.full = 2'000'003, .sanitized = 2'003, .simulated = 2'003});
  compare_group_sizes(count);

  const float longest = wb::size({.full = 4096, .sanitized = 64, .simulated = 64});
  std::vector<int> rounds;
  for (const float x : wb::random_floats(count, 0, 1)) {
    rounds.push_back(1 + static_cast<int>(longest * x * x * x));
  }
  const wb::Measurement shuffled_ms = time_jobs("shuffled", rounds);
  std::sort(rounds.rbegin(), rounds.rend());
  const wb::Measurement sorted_ms = time_jobs("sorted", rounds);
  wb::value("sorting_gain", shuffled_ms / sorted_ms);
}

// %%
// :::{output} shuffled_jobs
// :::
//
// :::{output} sorted_jobs
// :::
//
// Each row is a warp, and its longest job decides its time. In random order, nearly every warp has
// a long job, and the lanes are busy for {value}`shuffled_busy` of the time. After sorting, the
// jobs of a warp have similar lengths, and the lanes are busy for {value}`sorted_busy` of the time.
//
// :::{claim} sorting_gain >= 2
// The same rounds finish {value}`sorting_gain` times faster when the jobs are sorted.
// :::
//
// That time does not include the sort. Sorting is worthwhile only if the same order is used many
// times, as it is for the sparse matrices of lesson {lesson}`10.5`.
//
// You need not remove every `if`. The compiler turns a short one into *predicated* instructions:
// all lanes receive them, and the lanes whose condition is false ignore them. Also, a kernel that
// mostly waits for memory has time to run a few extra instructions. Look for long paths that split
// many warps.
//
// ## Try it
//
// 1. Use groups of 48: start the loop over `group_size` at 3. Work out what fraction of the warps
//    split, and compare it with the simulator's count. On a GPU, predict the time too.
// 2. Make both paths very short, by setting the full size of `rounds` to 1. Can you still measure a
//    cost of divergence? This needs a GPU.
// 3. Sort each group of 256 jobs separately, as one block could. How busy are the lanes?
