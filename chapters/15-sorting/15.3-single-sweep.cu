// %%
// # The fastest sort: one sweep in each pass
// Each pass of lesson {lesson}`15.2` reads the keys twice, once to count them and once to move
// them. Can a pass read and write them in a single trip, or **sweep**?
//
// It can, with the method of **Onesweep**, which Andy Adinets and Duane Merrill published in 2022.
// CUB uses it too. We build it from the local sort that we already have, and then tune the ranking.

// %% fold: Includes
#include <algorithm>
#include <functional>
#include <utility>

#include "local_sort.cuh"
#include "sort_test.cuh"

// %%
// ## Count once, for all four passes
// A block needs two numbers for each digit value: where that value's bucket starts in the output,
// and how many keys the earlier tiles put into it.
//
// The first number does not depend on the order of the keys. So one kernel can count all four
// digits of every key before the sort begins.
//
// :::{diagram} sweeps
// Each box is one trip through all the keys. Counting in advance cuts twelve trips to nine.
// :::
//
// That kernel makes four histograms at once, in the way of lesson {lesson}`13.4`. A second kernel
// scans each of them.

// %% fold: The four histograms and their scans
constexpr int passes = 4;
constexpr int counting_threads = passes * radix;

/// Adds to `totals[pass * radix + d]` the number of keys that have digit d in that pass. The keys
/// must be aligned to 16 bytes.
__global__ void __launch_bounds__(counting_threads)
    count_digits(const unsigned* keys, int count, int* totals) {
  constexpr int copies = 8;  // Neighbouring lanes use different copies, in different banks.
  __shared__ int bins[passes * radix][copies];
  for (int i = threadIdx.x; i < passes * radix * copies; i += counting_threads) {
    bins[i / copies][i % copies] = 0;
  }
  __syncthreads();

  const auto add = [&](unsigned key) {
#pragma unroll
    for (int pass = 0; pass < passes; ++pass) {
      atomicAdd(&bins[pass * radix + (key >> 8 * pass & 255)][threadIdx.x % copies], 1);
    }
  };
  const int first = blockIdx.x * counting_threads + threadIdx.x;
  for (int i = first; i < count / 4; i += gridDim.x * counting_threads) {
    const uint4 four = reinterpret_cast<const uint4*>(keys)[i];
    add(four.x);
    add(four.y);
    add(four.z);
    add(four.w);
  }
  if (first < count % 4) add(keys[count - 1 - first]);  // The keys that fill no whole uint4.
  __syncthreads();

  int total = 0;
  for (int copy = 0; copy < copies; ++copy) total += bins[threadIdx.x][copy];
  atomicAdd(&totals[threadIdx.x], total);
}

/// Replaces each pass's totals by their exclusive scan. Each pass has a block of one warp.
__global__ void scan_totals(int* totals) {
  int* const of_this_pass = &totals[blockIdx.x * radix];
  int earlier_rows = 0;
  for (int digit = threadIdx.x; digit < radix; digit += 32) {
    const int total = of_this_pass[digit];
    const int row_so_far = warp_scan(total);
    of_this_pass[digit] = earlier_rows + row_so_far - total;
    earlier_rows += __shfl_sync(all_lanes, row_so_far, 31);
  }
}

// %%
// ## Look back, for every digit value
// The second number is a scan over the tiles, so decoupled look-back ({lesson}`9.5c`) can find it
// while the keys wait on the SM. There are 256 such scans, one for each digit value, and thread $d$
// looks back for the value $d$.
//
// :::{diagram} digit-look-back
// Tile 3 looks back, with a radix of 4. Each thread goes up its own column, and adds counts until
// it meets an inclusive prefix. The threads need not stop at the same tile.
// :::
//
// As in lesson {lesson}`9.5d`, a descriptor packs its status and its number into one word, so
// relaxed accesses are enough. Two bits hold the status. That leaves 30 for the number, so this
// sort needs fewer than $2^{30}$ keys, including the padding.

/// A status in the top two bits, and a count below them. Zero means that nothing is ready.
using Descriptor = unsigned;
constexpr Descriptor aggregate_ready = 1u << 30;
constexpr Descriptor prefix_ready = 1u << 31;
constexpr Descriptor count_mask = aggregate_ready - 1;

// %% fold: Relaxed stores and loads, as in lesson 9.5d
/// Stores a descriptor in one piece.
__device__ void store_relaxed(Descriptor* place, Descriptor value) {
  asm volatile("st.relaxed.gpu.u32 [%0], %1;" : : "l"(place), "r"(value) : "memory");
}

/// Loads a descriptor in one piece.
__device__ Descriptor load_relaxed(const Descriptor* place) {
  Descriptor value;
  asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(value) : "l"(place) : "memory");
  return value;
}

// %%

/// Returns how many keys with this digit there are in all the tiles before `tile`.
__device__ int look_back(const Descriptor* descriptors, int tile, int digit) {
  int sum = 0;
  for (int other = tile - 1; other >= 0; --other) {
    Descriptor descriptor;
    do {
      descriptor = load_relaxed(&descriptors[other * radix + digit]);
    } while (descriptor == 0);
    sum += descriptor & count_mask;
    if ((descriptor & prefix_ready) != 0) break;
  }
  return sum;
}

// %%
// ## Three ways to find the peers
// Lesson {lesson}`15.2` found a lane's peers with one call of `__match_any_sync`. Eight ballots
// give the same mask. For each bit of the digit, a ballot tells us which lanes have a 1 there. A
// lane whose own bit is 0 inverts that mask. The peers are the lanes that agree in every bit.
//
// :::{diagram} ballots
// Lane 1 finds its peers, with digits of two bits. Its digit is 2, or 10 in binary. So it inverts
// the ballot of bit 0, and takes the ballot of bit 1 as it is.
// :::

/// Returns the lanes whose digit agrees with this lane's in one bit. A whole warp must call it.
__device__ unsigned agreeing_lanes(unsigned digit, int bit) {
  const bool is_set = digit >> bit & 1;
  const unsigned lanes_with_one = __ballot_sync(all_lanes, is_set);
  return is_set ? lanes_with_one : ~lanes_with_one;
}

// %%
// The third way is the same function in PTX, which is how CUB writes it. There, a **predicate
// register** holds one bit, and `@!is_set` runs an instruction only in the lanes where it is false.

/// The same as `agreeing_lanes`.
__device__ unsigned agreeing_lanes_in_ptx(unsigned digit, int bit) {
  unsigned lanes;
  asm volatile(
      "{\n"
      "  .reg .pred is_set;\n"
      "  and.b32 %0, %1, %2;\n"
      "  setp.ne.u32 is_set, %0, 0;\n"
      "  vote.sync.ballot.b32 %0, is_set, 0xffffffff;\n"
      "  @!is_set not.b32 %0, %0;\n"
      "}"
      : "=r"(lanes)
      : "r"(digit), "r"(1 << bit));
  return lanes;
}

/// The three ways to find the peers.
enum class Method { match, ballots, ballots_in_ptx };

/// Returns the lanes that have the same digit as this one. A whole warp must call it.
template <Method method>
__device__ unsigned peers_of(unsigned digit) {
  if (method == Method::match) return __match_any_sync(all_lanes, digit);
  unsigned peers = all_lanes;
#pragma unroll
  for (int bit = 0; bit < 8; ++bit) {
    peers &=
        method == Method::ballots ? agreeing_lanes(digit, bit) : agreeing_lanes_in_ptx(digit, bit);
  }
  return peers;
}

// %%
// ## The kernel
// Blocks take their tiles from an atomic counter, so that they cannot deadlock ({lesson}`9.5c`). A
// block publishes its counts as early as it can, and looks back as late as it can. The local sort
// lies between the two, which gives the earlier tiles time to publish theirs.

/// Makes a whole pass in one launch. `bucket_starts` has the scanned totals of this pass. The
/// descriptors and `next_tile` must start at zero.
template <Method method>
__global__ void __launch_bounds__(block_size, 3)
    sweep(const unsigned* in, unsigned* out, int count, int shift, const int* bucket_starts,
          Descriptor* descriptors, int* next_tile) {
  __shared__ Counters counters;
  __shared__ unsigned sorted[tile_size];
  __shared__ int offsets[radix];
  __shared__ int taken_tile;
  if (threadIdx.x == 0) taken_tile = atomicAdd(next_tile, 1);
  clear_counters(counters);  // Its barrier also makes `taken_tile` safe to read.
  const int tile = taken_tile;
  const int my_digit = threadIdx.x;

  const ThreadKeys mine = load_keys(in, count, tile);
  const int in_this_tile = count_tile(mine, shift, counters);
  store_relaxed(&descriptors[tile * radix + my_digit], aggregate_ready | in_this_tile);

  const int start_in_tile = sum_of_earlier_threads(in_this_tile);
  counts_to_places(counters, start_in_tile);
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const unsigned digit = digit_of(mine.keys[row], shift);
    sorted[take_place(counters[threadIdx.x / 32], digit, peers_of<method>(digit))] = mine.keys[row];
  }

  const int in_earlier_tiles = look_back(descriptors, tile, my_digit);
  store_relaxed(&descriptors[tile * radix + my_digit],
                prefix_ready | (in_earlier_tiles + in_this_tile));
  offsets[my_digit] = bucket_starts[my_digit] + in_earlier_tiles - start_in_tile;
  __syncthreads();
  store_sorted_tile(sorted, count - tile * tile_size, shift, offsets, out);
}

// %%
// Each pass has its own descriptors and its own tile counter. They must be cleared before every
// sort, so we time that too.

/// The whole sort, with the device memory that it needs beside the keys.
template <Method method>
class SingleSweepSort {
 public:
  /// Prepares for arrays of up to `most_keys`.
  explicit SingleSweepSort(int most_keys)
      : descriptors_(wb::blocks_for(most_keys, tile_size) * passes * radix) {
    WB_CUDA(cudaDeviceGetAttribute(&sms_, cudaDevAttrMultiProcessorCount, 0));
  }

  /// Sorts `from` into `out`, and overwrites `spare`.
  void operator()(const unsigned* from, unsigned* out, unsigned* spare, int count) const {
    const int tiles = wb::blocks_for(count, tile_size);
    WB_CUDA(cudaMemsetAsync(totals_.data(), 0, totals_.bytes()));
    WB_CUDA(cudaMemsetAsync(next_tiles_.data(), 0, next_tiles_.bytes()));
    WB_CUDA(cudaMemsetAsync(descriptors_.data(), 0, sizeof(Descriptor) * passes * tiles * radix));
    count_digits<<<std::min(tiles, 2 * sms_), counting_threads>>>(from, count, totals_.data());
    scan_totals<<<passes, 32>>>(totals_.data());
    for (int pass = 0; pass < passes; ++pass) {
      unsigned* const to = pass % 2 == 0 ? spare : out;
      sweep<method><<<tiles, block_size>>>(from, to, count, 8 * pass, totals_.data() + pass * radix,
                                           descriptors_.data() + pass * tiles * radix,
                                           next_tiles_.data() + pass);
      from = to;
    }
  }

 private:
  int sms_ = 0;
  wb::DeviceBuffer<int> totals_{passes * radix};
  wb::DeviceBuffer<int> next_tiles_{passes};
  wb::DeviceBuffer<Descriptor> descriptors_;
};

// %% fold: Testing a long look-back, which never happens by itself on the simulator
/// Looks back from `tile` through prepared descriptors, with one thread for each digit.
__global__ void look_back_from(const Descriptor* descriptors, int tile, int* sums) {
  sums[threadIdx.x] = look_back(descriptors, tile, threadIdx.x);
}

void check_long_look_back() {
  constexpr int tiles = 12;
  const std::vector<int> counts = wb::random_ints(tiles * radix, 0, 99);
  std::vector<Descriptor> prepared;
  std::vector<int> expected(radix);
  for (int i = 0; i < tiles * radix; ++i) {
    expected[i % radix] += counts[i];
    const bool finished = scramble(i) % 8 == 0;
    prepared.push_back(finished ? prefix_ready | expected[i % radix] : aggregate_ready | counts[i]);
  }
  const wb::DeviceBuffer<Descriptor> descriptors(prepared);
  const wb::DeviceBuffer<int> sums(radix);
  look_back_from<<<1, radix>>>(descriptors.data(), tiles, sums.data());
  wb::check_equal("long look-backs find the sums", sums.to_host(), expected);
}

// %% fold: Timing the three methods, other inputs and shorter arrays
using TopSort = SingleSweepSort<Method::ballots_in_ptx>;

/// Charts our speed over CUB's for each kind of input. `on_random` has been measured already.
void compare_inputs(SortTest& test, const TopSort& sort, const wb::Measurement& on_random) {
  wb::Chart chart{.name = "inputs",
                  .x_label = "Keys",
                  .y_label = "Our speed, where CUB is 1",
                  .alt = "Our speed over CUB's for random, skewed, sorted and constant keys."};
  chart.add("random", on_random);
  const std::pair<std::string, Input> inputs[] = {
      {"skewed", Input::skewed}, {"sorted", Input::sorted}, {"constant", Input::constant}};
  for (const auto& [name, input] : inputs) {
    test.use(input, test.count());
    const wb::Measurement ratio = test.rate(name + " keys", std::cref(sort)) / test.cub_rate();
    chart.add(name, ratio);
    wb::value(name + "_ratio", ratio);
  }
  chart.level("CUB", wb::on_gpu(1.0));
  wb::show(chart);
}

/// Charts our speed over CUB's for shorter arrays. `on_longest` has been measured already.
void compare_lengths(SortTest& test, const TopSort& sort, const wb::Measurement& on_longest) {
  wb::Chart chart{.name = "lengths",
                  .draw = wb::Draw::lines,
                  .x_label = "Random keys",
                  .y_label = "Our speed, where CUB is 1",
                  .log_x = true,
                  .alt = "Our speed over CUB's against the length of the array."};
  constexpr int shortest = 1024;
  const int limit = wb::size({.full = test.count(), .sanitized = 2048, .simulated = 2048});
  for (int length = shortest; length < limit; length *= 4) {
    test.use(Input::random, length);
    const wb::Measurement ratio = test.rate("a shorter array", std::cref(sort)) / test.cub_rate();
    chart.add(length, ratio);
    if (length == shortest) wb::value("shortest_ratio", ratio);
  }
  chart.add(test.count(), on_longest);
  chart.level("CUB", wb::on_gpu(1.0));
  wb::show(chart);
}

int main() {
  check_long_look_back();
  SortTest test(19'001);
  const SingleSweepSort<Method::match> with_match(test.count());
  const SingleSweepSort<Method::ballots> with_ballots(test.count());
  const TopSort with_ptx(test.count());
  const wb::Measurement match = test.rate("match", std::cref(with_match));
  const wb::Measurement ballots = test.rate("ballots", std::cref(with_ballots));
  const SortTest::Result top = test.measure("ballots in PTX", std::cref(with_ptx));
  const wb::Measurement cub = test.cub_rate();

  wb::Chart chart =
      rates_chart("The speed of the sort with each way to find the peers, and CUB's.");
  chart.add("__match_any_sync", match);
  chart.add("ballots in C++", ballots);
  chart.add("ballots in PTX", top.rate);
  chart.add("CUB", cub);
  wb::show(chart);
  wb::value("count", test.count());
  wb::value("top_rate", top.rate, "Gkeys/s");
  wb::value("baseline_rate", cub, "Gkeys/s");
  wb::value("top_ratio", top.rate / cub);
  wb::value("match_ratio", match / cub);
  wb::value("ballots_gain", ballots / match);
  wb::value("ptx_gain", top.rate / ballots);
  wb::value("bytes_per_key", top.bytes_per_key);

  compare_inputs(test, with_ptx, top.rate / cub);
  test.use(Input::constant, test.count());
  wb::value("match_constant_gain",
            test.rate("match on constant keys", std::cref(with_match)) / match);
  compare_lengths(test, with_ptx, top.rate / cub);
}

// %%
// ## The gain
// The simulator counts {value}`bytes_per_key:.0f` bytes of traffic for each key, where lesson
// {lesson}`15.2` needed {value}`local_bytes@15.2:.0f`. With `__match_any_sync` in both, the speed
// goes from {value}`local_ratio@15.2` of CUB's to {value}`match_ratio`.
//
// ::::{predict} Which gives the faster sort: one `__match_any_sync`, or eight ballots?
// :::{output} rates
// :::
//
// :::{claim} ballots_gain > 1.3 and ptx_gain > 1.05
// :capability: == 9.0
// The ballots. In C++ they make the whole sort {value}`ballots_gain` times as fast, and the PTX
// makes it another {value}`ptx_gain` times as fast.
// :::
//
// One instruction is not always one step. A match takes longer when the warp holds more different
// values, and random digits are nearly all different. A ballot takes the same time for any values.
//
// :::{claim} match_constant_gain > 1.2
// :capability: == 9.0
// When all the keys are equal, the sort with `__match_any_sync` is {value}`match_constant_gain`
// times as fast as on random keys.
// :::
//
// The PTX wins because the compiler turns it into fewer machine instructions than the C++. So this
// kernel is limited by its instructions as well as by memory. Another compiler may do better with
// the C++, so measure before you write PTX.
// ::::
//
// :::{claim} top_ratio >= 0.9
// :capability: == 9.0
// With the PTX, we sort {value}`count` random keys at {value}`top_rate`. That is
// {value}`top_ratio` times the speed of `cub::DeviceRadixSort::SortKeys`.
// :::
//
// :::{claim} top_ratio >= 1.05
// :capability: == 9.0
// This meets [our goal for H100-class GPUs](../ladders.md), which is 1.05 times CUB's speed.
// :::
//
// ## Where it loses
// We tuned the sort for long arrays of random keys. Here it is on other input. In the skewed keys,
// seven bits in eight are 0, on average.
//
// :::{output} inputs
// :::
//
// :::{claim} skewed_ratio > 1 and sorted_ratio > 1 and constant_ratio > 1
// :capability: == 9.0
// Our sort stays ahead of CUB on all three of the other inputs.
// :::
//
// It loses on very short arrays, of a few thousand keys or fewer.
//
// :::{output} lengths
// :::
//
// :::{claim} shortest_ratio < 1
// On 1,024 keys, our sort has only {value}`shortest_ratio` of CUB's speed.
// :::
//
// We always launch six kernels, and work through a whole tile even if most of it is padding. CUB
// sorts such a short array with a single kernel. It also handles other types of key, and arrays of
// any length, so call it in your own programs.
//
// ## Try it
// 1. Publish the aggregate as `in_this_tile` alone, without `aggregate_ready`. The simulator still
//    passes. Why? On a GPU, what would a reader do if it found a count of zero?
// 2. Let all the passes share the descriptors of pass 0, without clearing them in between. The
//    simulator, whose blocks run in order, passes again. What could a block read on a GPU?
// 3. Change the loop in `peers_of` to stop after seven bits. Which lanes now believe that they are
//    peers, and what does the simulator report?
// 4. (Needs a GPU.) Move the look-back to just after the first `store_relaxed`. How much speed does
//    the sort lose?
