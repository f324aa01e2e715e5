// %%
// # Radix sort, one bit at a time
// To sort an array, each element must find its place, and that place depends on all the other
// elements. How can thousands of threads find their places at the same time?
//
// As in the last chapter, our keys are 32-bit unsigned integers. A **radix sort** never compares
// two keys. It cuts each key into **digits**, and makes one **pass** over the array for each digit.
// In this lesson, a digit is a single bit.

// %% fold: Includes
#include <algorithm>
#include <numeric>

#include "exclusive_scan.cuh"
#include "sort_test.cuh"

// %%
// ## Start with the lowest bit
// A pass moves the keys whose bit is 0 to the front, and those whose bit is 1 to the back. Within
// each group it keeps the keys in the order in which they came. A sort that keeps equal items in
// their order is called **stable**.
//
// :::{diagram} passes
// Keys of three bits, written in binary, need three passes. After each pass, the keys whose bit is
// 0 are blue, and the others are orange. Arrows of the same colour never cross, because the pass is
// stable.
// :::
//
// It may seem odd to begin with the bit that matters least. But look at 100 and 101. The first pass
// puts them in the right order. Their other bits are equal, so no stable pass can swap them again.
// In general, the highest bit in which two keys differ decides their order. This is a
// **least significant digit** (LSD) radix sort.
//
// ## Count, scan, scatter
// We cut the array into tiles, and give one tile to each block. A pass is much like the stable
// filter of lesson {lesson}`14.3`, but it keeps both groups. It has three stages:
//
// 1. **Count** the zeros and the ones in each tile.
// 2. **Scan** the counts. In the table, all the counts of zeros come first, just as the zeros come
//    first in the output. So an exclusive scan ({lesson}`9.1`) tells each group where it starts.
// 3. **Scatter** the keys. A key goes to the start of its group plus its **rank**, which is the
//    number of earlier keys in that group.
//
// :::{diagram} count-scan-scatter
// The first pass again, with the keys in decimal and tiles of four. Key 1 is among the ones of tile
// 0, which start at index 4. Two of them come before it, so it goes to index 6.
// :::
//
// `__syncthreads_count` is a barrier that also returns the number of threads in the block for which
// a condition is true.

/// Counts each tile's zeros in the first half of `table`, and its ones in the second half.
__global__ void count_bits(const unsigned* in, int count, int bit, int* table) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const bool has_key = i < count;
  const int digit = has_key ? in[i] >> bit & 1 : 0;
  const int zeros = __syncthreads_count(has_key && digit == 0);
  const int ones = __syncthreads_count(digit == 1);
  if (threadIdx.x == 0) {
    table[blockIdx.x] = zeros;
    table[gridDim.x + blockIdx.x] = ones;
  }
}

// %%
// To find the ranks, the block scans its bits with `kogge_stone` from lesson {lesson}`9.2`. That
// gives the number of ones before each thread. All the other keys before it must be zeros.

/// Moves each key to its place. `starts` is the exclusive scan of the table of counts.
template <int TileSize>
__global__ void scatter_by_bit(const unsigned* in, unsigned* out, int count, int bit,
                               const int* starts) {
  const int i = blockIdx.x * TileSize + threadIdx.x;
  const unsigned key = i < count ? in[i] : 0;
  const int digit = key >> bit & 1;
  const int ones_before = kogge_stone<TileSize>(digit) - digit;
  const int zeros_before = threadIdx.x - ones_before;
  const int rank = digit == 0 ? zeros_before : ones_before;
  if (i < count) out[starts[digit * gridDim.x + blockIdx.x] + rank] = key;
}

// %% fold: Recording a replay with eight keys
void replay_scatter() {
  const wb::DeviceBuffer<unsigned> in(std::vector<unsigned>{5, 3, 6, 1, 4, 7, 2, 0});
  const wb::DeviceBuffer<int> starts(std::vector<int>{0, 1, 4, 7});
  const wb::DeviceBuffer<unsigned> out(8);
  wb::show(wb::Replay{.name = "scatter"},
           [&] { scatter_by_bit<4><<<2, 4>>>(in.data(), out.data(), 8, 0, starts.data()); });
  wb::check_equal("the replayed pass", out.to_host(),
                  std::vector<unsigned>{6, 4, 2, 0, 5, 3, 1, 7});
}

// %%
// :::{replay} scatter
// :step: 10
// The scatter on the diagram's eight keys. Block 0 has scanned its bits in `sums`, and now writes
// to two separate parts of `out`. Step on to see block 1 fill the gaps.
// :::
//
// A pass cannot write to the array that it reads, because it would overwrite keys that other blocks
// still need. So the passes write to two arrays in turn, like the ping-pong buffers of lesson
// {lesson}`12.1`. The number of passes is even, so the last one writes to `out`.

constexpr int tile_size = 256;

/// Sorts the keys by one bit, stably. `table` needs room for two counts for each tile.
void radix_pass(const unsigned* in, unsigned* out, int count, int bit, int* table) {
  const int tiles = wb::blocks_for(count, tile_size);
  count_bits<<<tiles, tile_size>>>(in, count, bit, table);
  exclusive_scan(table, 2 * tiles);  // The scan of lesson 9.5.
  scatter_by_bit<tile_size><<<tiles, tile_size>>>(in, out, count, bit, table);
}

/// Sorts `in` into `out`, and overwrites `spare`.
void radix_sort(const unsigned* in, unsigned* out, unsigned* spare, int count, int* table) {
  const unsigned* from = in;
  for (int bit = 0; bit < 32; ++bit) {
    unsigned* const to = bit % 2 == 0 ? spare : out;
    radix_pass(from, to, count, bit, table);
    from = to;
  }
}

// %% fold: Drawing 32 keys after each pass
void show_passes(int* table) {
  constexpr int count = 32;
  std::vector<unsigned> keys(count);
  std::iota(keys.begin(), keys.end(), 0);
  std::sort(keys.begin(), keys.end(),
            [](unsigned a, unsigned b) { return scramble(a) < scramble(b); });
  std::vector<unsigned> rows = keys;
  for (int bit = 0; bit < 5; ++bit) {
    const wb::DeviceBuffer<unsigned> in(keys);
    const wb::DeviceBuffer<unsigned> out(count);
    radix_pass(in.data(), out.data(), count, bit, table);
    std::stable_partition(keys.begin(), keys.end(),
                          [&](unsigned key) { return (key >> bit & 1) == 0; });
    const std::vector<unsigned> result = out.to_host();
    wb::check_equal("the pass on bit " + std::to_string(bit) + " is stable", result, keys);
    rows.insert(rows.end(), result.begin(), result.end());
  }
  wb::show(wb::Heatmap{.name = "keys_after_passes",
                       .width = count,
                       .x_label = "Index",
                       .y_label = "Passes made",
                       .value_label = "Key",
                       .alt = "Thirty-two keys after each of five passes. Small and large keys "
                              "stay mixed until the last pass, which leaves them in order."},
           rows);
}

// %%
// ::::{predict} We shuffle the keys 0 to 31, and make four of the five passes. Where is key 16?
// At index 0 or 1, although it belongs in the middle. Its lowest four bits are 0000, so at this
// point it counts as equal to key 0.
//
// :::{output} keys_after_passes
// The top row is the input. Row 4 holds 0 to 15 in order and 16 to 31 in order, mixed together.
// :::
//
// After $k$ passes, the keys are sorted by their lowest $k$ bits. So the array does not look nearly
// sorted at any time before the end.
// ::::
//
// ## How fast is it?
// The class `SortTest` compares short arrays with `std::sort`. It then times a sort of
// {value}`count` random keys, beside the radix sort of NVIDIA's library CUB.
//
// The long output is checked on the GPU. It is not enough that it is in order, since an array of
// zeros would pass. So we also add up a hash of every key. This **checksum** does not depend on the
// order, and must be the same for the output as for the input.

int main() {
  replay_scatter();
  SortTest test(1'001);
  const wb::DeviceBuffer<int> table(room_for_scan(2 * wb::blocks_for(test.count(), tile_size)));
  show_passes(table.data());
  const auto sort = [&](const unsigned* in, unsigned* out, unsigned* spare, int count) {
    radix_sort(in, out, spare, count, table.data());
  };
  const SortTest::Result ours = test.measure("one bit", sort, {.warm_ups = 0, .samples = 3});
  const wb::Measurement cub = test.cub_rate();

  // %% fold: Reporting
  wb::Chart chart = rates_chart("The speed of the sort with one bit in each pass, beside CUB's.");
  chart.add("one bit in each pass", ours.rate);
  chart.add("CUB", cub);
  wb::show(chart);
  wb::value("count", test.count());
  wb::value("rate", ours.rate, "Gkeys/s");
  wb::value("ratio_to_cub", ours.rate / cub);
  wb::value("bytes_per_key", ours.bytes_per_key);
}

// %%
// :::{output} rates
// :::
//
// :::{claim} ratio_to_cub < 0.25
// Our sort runs at {value}`rate`, which is only {value}`ratio_to_cub` of CUB's speed.
// :::
//
// Each pass reads every key twice and writes it once. For 32 passes, that is 384 bytes of traffic
// for each key of 4 bytes. With the tables and some partly used sectors, the simulator counts
// {value}`bytes_per_key:.0f` bytes. The next two lessons improve on this, one step at a time:
//
// | Step | The new idea | Speed, where CUB is 1 |
// |---|---|---|
// | 1, this lesson | One bit in each pass | {value}`ratio_to_cub` |
// | 2, {lesson}`15.2` | Eight bits in each pass | {value}`direct_ratio@15.2` |
// | 3, {lesson}`15.2` | Sorting each tile in shared memory first | {value}`local_ratio@15.2` |
// | 4, {lesson}`15.3` | Reading the keys only once in each pass | {value}`match_ratio@15.3` |
// | 5, {lesson}`15.3` | A faster way to find the ranks | {value}`top_ratio@15.3` |
//
// ## Try it
// 1. In `radix_sort`, pass `31 - bit` to `radix_pass`, so that the highest bit comes first. The
//    check fails. By what are the keys sorted now?
// 2. Stop `radix_sort` after 31 passes. Give two reasons why `out` is then wrong.
// 3. A shorter way to find a rank is `atomicAdd(&starts[...], 1)`, with no scan in the block. Every
//    key still gets a place of its own. Which property does the pass lose? The simulator runs the
//    threads in order, so it hides this mistake.
// 4. Suppose that you know that every key is below 1,000. How many passes do you need?
