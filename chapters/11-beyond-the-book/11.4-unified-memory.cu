// %%
// # What if the driver does the copying?
//
// It is tedious to keep a host copy and a device copy of every array. A structure such as a linked
// list is worse: after a plain copy, its pointers still point to host memory. **Unified memory**,
// also called **managed** memory, offers one pointer that is valid on both the host and the device.
// The data must still cross the link between them. So when does it cross, and what does that cost?

// %% fold: Includes
#include <algorithm>
#include <string>
#include <vector>

#include <wb/lesson.cuh>

constexpr int block_size = 256;

// %%
// ## One pointer

/// Adds 1 to each number.
__global__ void increment(int* numbers, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) ++numbers[index];
}

void launch(int* numbers, int count) {
  increment<<<wb::blocks_for(count, block_size), block_size>>>(numbers, count);
}

// %%
// `cudaMallocManaged` replaces both the host's and the device's allocation, and there is no
// `cudaMemcpy`. There is one new thing to remember. `cudaMemcpy` used to wait for the kernel to
// finish. Now we must call `cudaDeviceSynchronize` ourselves before the host reads the results.

std::vector<int> increment_managed(const std::vector<int>& input) {
  const int count = static_cast<int>(input.size());
  int* numbers = nullptr;
  WB_CUDA(cudaMallocManaged(&numbers, count * sizeof(int)));
  std::copy(input.begin(), input.end(), numbers);
  launch(numbers, count);
  WB_CUDA(cudaDeviceSynchronize());
  std::vector<int> output(numbers, numbers + count);
  WB_CUDA(cudaFree(numbers));
  return output;
}

// %%
// Managed memory is divided into **pages** of a fixed size. A page is normally on one side at a
// time: in host memory or in device memory. When the other side touches it, the access stops with a
// **page fault**. The driver moves the page, with some of its neighbours, and the access resumes.
// That is **migration on demand**.
//
// :::{diagram} migration
// One managed array of four pages. A numbered cell shows where a page is now. The pointer never
// changes, but each page moves to the side that touches it, and the access waits until it arrives.
// :::
//
// If you know what a kernel will need, you can have it moved all at once beforehand. A **prefetch**
// is queued in a stream ({lesson}`11.3`) like a copy, but it is only a hint: the program is correct
// without it. It moves pages to the device, whereas the prefetch of lesson {lesson}`9.5d` moved
// data into a cache. CUDA 13 changed the call's arguments, so the code has both forms.

void prefetch_to_device(const int* numbers, std::size_t bytes) {
#if CUDART_VERSION >= 13000
  cudaMemLocation device{};
  device.type = cudaMemLocationTypeDevice;
  device.id = 0;
  WB_CUDA(cudaMemPrefetchAsync(numbers, bytes, device, 0));
#else
  WB_CUDA(cudaMemPrefetchAsync(numbers, bytes, 0));
#endif
}

// %% fold: Recording a time, and the ordinary copy to compare with
struct Results {
  std::vector<int> expected;
  wb::Chart chart{.name = "times",
                  .x_label = "How the data reaches the kernel",
                  .y_label = "Time until the kernel has finished (ms)",
                  .alt = "The time of one kernel with managed memory and with explicit copies."};

  void add(const std::string& name, const std::string& label, const wb::Measurement& time,
           const std::vector<int>& actual) {
    wb::check_equal("the " + name + " result matches the host", actual, expected);
    wb::value(name + "_ms", time, "ms");
    chart.add(label, time);
  }
};

constexpr wb::Repeats repeats{.warm_ups = 1, .samples = 7};

void time_explicit(const std::vector<int>& input, Results& results) {
  const int count = static_cast<int>(input.size());
  const wb::DeviceBuffer<int> numbers(count);
  const auto upload = [&] {
    WB_CUDA(cudaMemcpy(numbers.data(), input.data(), numbers.bytes(), cudaMemcpyHostToDevice));
  };
  const auto run = [&] { launch(numbers.data(), count); };
  const auto upload_and_run = [&] {
    upload();
    run();
  };
  const wb::Measurement copied_ms = wb::time_ms(upload_and_run, repeats);
  results.add("copied", "cudaMalloc, with cudaMemcpy", copied_ms, numbers.to_host());
  const wb::Measurement plain_ms = wb::time_prepared_ms(upload, run, repeats);
  results.add("plain", "cudaMalloc, already there", plain_ms, numbers.to_host());
}

// %%
// ## One kernel, three situations
//
// Before each timed run the host writes the whole array, which moves its pages to the host. In the
// first case we then launch at once. In the second we prefetch, and then launch. In the third, an
// earlier kernel has already moved the pages to the device. `time_prepared_ms` runs its first
// argument, and times only its second.

void time_managed(const std::vector<int>& input, bool can_prefetch, Results& results) {
  const int count = static_cast<int>(input.size());
  int* numbers = nullptr;
  WB_CUDA(cudaMallocManaged(&numbers, count * sizeof(int)));
  const auto write_on_host = [&] { std::copy(input.begin(), input.end(), numbers); };
  const auto run = [&] { launch(numbers, count); };
  const auto prefetch_and_run = [&] {
    if (can_prefetch) prefetch_to_device(numbers, count * sizeof(int));
    run();
  };
  const auto use_on_device = [&] {
    std::transform(input.begin(), input.end(), numbers, [](int number) { return number - 1; });
    run();
    wb::sync();
  };

  const wb::Measurement demand_ms = wb::time_prepared_ms(write_on_host, run, repeats);
  results.add("demand", "Managed, on demand", demand_ms, {numbers, numbers + count});
  const wb::Measurement prefetch_ms =
      wb::time_prepared_ms(write_on_host, prefetch_and_run, repeats);
  results.add("prefetched", "Managed, with a prefetch", prefetch_ms, {numbers, numbers + count});
  const wb::Measurement resident_ms = wb::time_prepared_ms(use_on_device, run, repeats);
  results.add("resident", "Managed, already there", resident_ms, {numbers, numbers + count});
  WB_CUDA(cudaFree(numbers));
}

// %% fold: Running everything
int main() {
  const int count = wb::size({.full = 2'000'003, .sanitized = 5'003, .simulated = 5'003});
  const std::vector<int> input = wb::random_ints(count, -1'000'000, 1'000'000);
  Results results{.expected = input};
  for (int& number : results.expected) ++number;
  wb::check_equal("one pointer serves both sides", increment_managed(input), results.expected);

  int migrates_on_demand = 0;
  WB_CUDA(cudaDeviceGetAttribute(&migrates_on_demand, cudaDevAttrConcurrentManagedAccess, 0));
  wb::value("concurrent_access", migrates_on_demand);
  wb::value("megabytes", 1e-6 * count * sizeof(int), "MB");
  time_managed(input, migrates_on_demand != 0, results);
  time_explicit(input, results);
  wb::show(results.chart);
}

// %%
// ::::{predict} The same launch, on the same {value}`megabytes`. How much can its time vary?
// :::{output} times
// :::
// :::{claim} demand_ms >= 5 * resident_ms
// Enormously. It takes {value}`demand_ms` when the host touched the data last, and
// {value}`resident_ms` when the device did.
// :::
//
// In the slow case the transfer happens while the kernel runs, so a timer counts it as the kernel's
// time. The threads stop at page faults, the driver moves some pages, and the threads continue
// until they reach pages that are still missing.
// ::::
//
// :::{claim} prefetched_ms < demand_ms
// Prefetching replaces many page faults by one request. With it, the transfer and the kernel
// together take {value}`prefetched_ms`.
// :::
//
// For comparison, `cudaMemcpy` from an ordinary vector and the kernel take {value}`copied_ms`.
//
// :::{claim} resident_ms <= 0.2 * copied_ms
// Once the pages have arrived, they stay, and later kernels need no transfer. The kernel takes
// {value}`resident_ms` on them, and {value}`plain_ms` on memory from `cudaMalloc`.
// :::
//
// Both of those times are so short that the cost of the launch, and what happens to be in the
// cache, can decide which is the smaller. So it does not matter which is faster here.
//
// ## When to use it
//
// Unified memory suits the first GPU version of a CPU program, data linked by pointers, and large
// arrays of which a kernel touches an unpredictable part. The pattern to avoid is a loop in which
// host and device take turns with the same pages, because each turn moves them again. Even printing
// one element between launches fetches its page back.
//
// What you get depends on the system. Migration on demand needs the device attribute
// `cudaDevAttrConcurrentManagedAccess`, which is {value}`concurrent_access` here. Where it is 0, as
// on Windows, there is no prefetching, and the host must not touch managed memory while any kernel
// is running. Where it is 1, you may even allocate more than device memory holds, but the driver
// must then keep moving pages out to make room for others, and the whole machine can stop
// responding. Keep your experiments small.
//
// ## Try it
//
// 1. Remove `cudaDeviceSynchronize` from `increment_managed`, and run it on the simulator. What
//    does it report?
// 2. (Needs a GPU.) Launch a hundred times in a loop, and time it. Then read `numbers[0]` on the
//    host after each launch, with the wait that this needs.
// 3. (Needs a GPU.) After a launch, time a loop on the host that adds up the results. Time the same
//    loop again. Why do the times differ?
