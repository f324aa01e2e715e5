// %%
// # Hiding the wait for memory
//
// A read from global memory takes hundreds of clock cycles, and a thread that needs the value can
// only wait. A CPU fights this *latency* with large caches and by running ahead. **Why does a GPU
// keep far more threads resident than it can run at once?**
//
// An SM runs *warps*, groups of 32 threads. On each cycle its schedulers choose among the warps
// whose next instruction is ready, and pass over those that are waiting. Changing warp costs
// nothing, because every resident warp keeps its own registers: there is nothing to save or
// restore. Starting a block is a coarser affair, for which registers and shared memory have to be
// found.
//
// ::::{predict} We add up a large array with one warp on each SM, then with eight. The GPU and the work are the same. How much faster are eight?
// :::{claim} gain_from_8 >= 5
// Eight warps are {value}`gain_from_8` times as fast.
// :::
//
// A lone warp spends almost all its time waiting, and eight can wait at the same time.
// ::::

// %% fold: Includes
#include <algorithm>
#include <numeric>
#include <wb/lesson.cuh>

// %%
// ## A kernel that mostly waits
//
// Each thread adds up its share of the array in a grid-stride loop ({lesson}`4.1b`). It asks for
// `batch` elements and then adds them. A thread does not stop at a read, but at the first *use* of
// the value, so the reads of one batch travel together. `#pragma unroll 1` keeps the compiler from
// merging steps of the outer loop, which would make larger batches behind our back.

/// Leaves in `sums` each thread's share of the total, reading `batch` elements at a time.
template <int batch>
__global__ void add_up(const int* numbers, int count, int* sums) {
  const int me = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;
  int sum = 0;
#pragma unroll 1
  for (int first = me; first < count; first += batch * stride) {
    int fetched[batch];
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      const int i = first + k * stride;
      fetched[k] = i < count ? numbers[i] : 0;
    }
#pragma unroll
    for (int k = 0; k < batch; ++k) sum += fetched[k];
  }
  sums[me] = sum;
}

// %%
// We control the number of warps through the launch: one block for each SM, or several once the
// block reaches 16 warps. The array is far larger than the GPU's caches.

/// The array, its total, and the number of SMs that will share it.
struct Experiment {
  wb::DeviceBuffer<int> numbers;
  long long total;
  int sms;
};

/// The rate of reading with `warps` warps for each SM, in GB/s.
template <int batch>
wb::Measurement rate(const Experiment& experiment, int warps) {
  const int threads = 32 * std::min(warps, 16);
  const int blocks = experiment.sms * wb::blocks_for(warps, 16);
  const wb::DeviceBuffer<int>& numbers = experiment.numbers;
  const int count = static_cast<int>(numbers.size());
  wb::DeviceBuffer<int> sums(blocks * threads);
  const wb::Measurement time = wb::time_ms(
      [&] { add_up<batch><<<blocks, threads>>>(numbers.data(), count, sums.data()); }, {1, 7});

  const std::vector<int> shares = sums.to_host();
  wb::check("the total is right for " + std::to_string(warps) + " warps and batches of " +
                std::to_string(batch),
            std::accumulate(shares.begin(), shares.end(), 0LL) == experiment.total);
  return wb::gigabytes_per_second(numbers.bytes(), time);
}

// %% fold: The sweep
int main() {
  cudaDeviceProp device{};
  WB_CUDA(cudaGetDeviceProperties(&device, 0));
  const int count = wb::size({.full = 60'000'001, .sanitized = 10'001, .simulated = 50'001});
  const std::vector<int> numbers = wb::random_ints(count, 1, 100);
  const Experiment experiment{wb::DeviceBuffer<int>(numbers),
                              std::accumulate(numbers.begin(), numbers.end(), 0LL),
                              device.multiProcessorCount};
  const int most_warps =
      wb::this_run() == wb::Run::sanitized ? 8 : device.maxThreadsPerMultiProcessor / 32;

  wb::Chart rates{
      .name = "rates",
      .draw = wb::Draw::lines,
      .x_label = "Warps for each SM",
      .y_label = "Data read (GB/s)",
      .alt = "The rate of reading against warps for each SM, for three sizes of batch."};
  std::vector<wb::Measurement> singly, in_fours, in_eights;
  for (const int warps : {1, 2, 4, 8, 16, 32, 48, 64}) {
    if (warps > most_warps) break;
    singly.push_back(rate<1>(experiment, warps));
    in_fours.push_back(rate<4>(experiment, warps));
    in_eights.push_back(rate<8>(experiment, warps));
    rates.add("One read at a time", warps, singly.back());
    rates.add("Batches of four", warps, in_fours.back());
    rates.add("Batches of eight", warps, in_eights.back());
  }
  wb::show(rates);
  wb::value("most_warps", most_warps);
  wb::value("one_warp", singly[0], "GB/s");
  wb::value("eight_warps", singly[3], "GB/s");
  wb::value("all_warps", singly.back(), "GB/s");
  wb::value("two_warps_in_fours", in_fours[1], "GB/s");
  wb::value("eight_warps_in_fours", in_fours[3], "GB/s");
  wb::value("all_warps_in_fours", in_fours.back(), "GB/s");
  wb::value("all_warps_in_eights", in_eights.back(), "GB/s");
  wb::value("gain_from_8", singly[3] / singly[0]);
  // A GB/s is a byte per nanosecond.
  const wb::Measurement step_ns = 32.0 * sizeof(int) * experiment.sms / singly[0];
  wb::value("step_ns", step_ns, "ns");
  wb::value("needed_in_flight", in_eights.back() * step_ns / 1000, "kB");
}

// %%
// ## More warps, more reads under way
//
// :::{output} rates
// :::
//
// :::{claim} gain_from_8 >= 5 and all_warps >= 1.5 * eight_warps
// Reading one element at a time, one warp for each SM manages {value}`one_warp`. Eight manage
// {value}`eight_warps`, and the full {value}`most_warps` reach {value}`all_warps`.
// :::
//
// No read became faster. The waits merely overlap, which is why we say that latency is *hidden*. A
// rule from the theory of queues, Little's law, puts a number on it:
//
// $$\text{bytes under way} = \text{rate} \times \text{latency}$$
//
// A lone warp has 128 bytes under way, so its rate tells us that one trip round the loop takes
// {value}`step_ns`. To sustain {value}`all_warps_in_eights` with that latency, the GPU must have
// about {value}`needed_in_flight` on order at every moment. At four bytes a thread, that takes a
// great many threads, and on a large GPU more than can be resident.
//
// ## Or more reads for each warp
//
// The law counts bytes, and does not care who asked for them.
//
// :::{claim} eight_warps_in_fours >= 2 * eight_warps
// With batches of four, the same eight warps read {value}`eight_warps_in_fours` in place of
// {value}`eight_warps`.
// :::
//
// :::{claim} all_warps_in_eights <= 1.3 * all_warps_in_fours
// There is a ceiling. With every warp resident, batches of four give {value}`all_warps_in_fours`,
// and batches of eight {value}`all_warps_in_eights`.
// :::
//
// At that point the memory is delivering nearly all that it can, and further requests mostly
// lengthen the queue. A GPU with more bandwidth and the same latency has a higher ceiling, but
// needs more bytes under way to reach it: a kernel that has too few runs hardly faster there.
//
// So a kernel needs *enough* independent work, from many warps or from several reads in each. High
// occupancy is one way to supply it, and no goal in itself. Lessons {lesson}`6.3` and
// {lesson}`6.4a` explore the trade.
//
// ## Try it
//
// 1. Use Little's law to predict the rate of two warps with batches of four. Compare it with eight
//    warps that read singly.
// 2. Delete `#pragma unroll 1`. Does the compiler find the batches by itself?
// 3. Shrink the array to a million elements, which fit in the L2 cache. What happens to the
//    latency, and to the number of warps that it takes to hide it?
