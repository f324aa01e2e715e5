// %%
// # Program structure and errors
//
// A CUDA program runs on two processors that do not wait for each other unless told to. When
// something goes wrong on the device, the host may be many lines further on. How does it find out?

// %% fold: Includes
#include <chrono>
#include <cstdint>

#include <wb/lesson.cuh>

// %%
// ## One file, two programs
//
// The compiler, `nvcc`, splits a `.cu` file in two. Host code goes to your ordinary C++ compiler.
// Device code becomes **PTX**, a portable assembly language, and then **SASS**, the machine code of
// a particular GPU. Both halves end up in one executable, with the **CUDA runtime**: the library
// behind every function whose name begins with `cuda`.
//
// Nearly every such program allocates device memory, copies its input there, launches kernels,
// copies the result back and frees the memory.
//
// For this lesson we need a kernel that takes some time. It follows the Collatz rule: halve a
// number if it is even, or else triple it and add 1. Each thread counts the steps until its number
// reaches 1. For example, 6 takes eight steps: 3, 10, 5, 16, 8, 4, 2, 1.

/// Writes the number of Collatz steps that take `i + 1` to 1.
__global__ void count_steps(int* steps, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int taken = 0;
  for (std::uint64_t n = i + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) ++taken;
  steps[i] = taken;
}

// %% fold: Checking and reporting
/// Checks a sample against the rule that defines the counts, and one well-known count.
void check_steps(const std::vector<int>& steps) {
  const auto steps_of = [&](std::size_t n) { return steps[n - 1]; };
  bool consistent = steps_of(1) == 0 && steps_of(27) == 111;
  for (std::size_t n = 2; 3 * n + 1 <= steps.size(); n += 7) {
    consistent = consistent && steps_of(n) == 1 + steps_of(n % 2 == 0 ? n / 2 : 3 * n + 1);
  }
  wb::check("each number takes one step more than its successor", consistent);
}

void report_times(const wb::Measurement& launch_us, const wb::Measurement& finish_us) {
  wb::value("launch_us", launch_us, "µs");
  wb::value("finish_us", finish_us, "µs");
  wb::Chart chart{.name = "waiting",
                  .x_label = "Moment",
                  .y_label = "Time on the host's clock (µs)",
                  .alt = "Two bars: the time until a launch returns and until its kernel ends."};
  chart.add("The launch returns", launch_us);
  chart.add("The kernel has finished", finish_us);
  wb::show(chart);
}

double microseconds_since(std::chrono::steady_clock::time_point start) {
  const auto now = std::chrono::steady_clock::now();  // allow: timing-without-wait
  return std::chrono::duration<double, std::micro>(now - start).count();
}

// %%
// ## A launch does not wait
//
// A launch is **asynchronous**: it puts the kernel in a queue and returns. `cudaDeviceSynchronize`
// makes the host wait until all the work in the queue has finished.
//
// :::{diagram} queue
// The launch returns at once, and the host is free to do other work. It learns how the kernel ended
// only when it waits.
// :::
//
// We read the host's clock after the launch and after the wait, and repeat that nine times. Given a
// list of times, `wb::on_gpu` takes their median, and discards timings that did not come from a
// real GPU.

void time_a_launch(wb::DeviceBuffer<int>& steps) {
  const int count = static_cast<int>(steps.size());
  std::vector<double> launch_us;
  std::vector<double> finish_us;
  for (int repeat = 0; repeat < 9; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    count_steps<<<wb::blocks_for(count, 256), 256>>>(steps.data(), count);
    launch_us.push_back(microseconds_since(start));
    WB_CUDA(cudaDeviceSynchronize());
    finish_us.push_back(microseconds_since(start));
  }
  check_steps(steps.to_host());
  report_times(wb::on_gpu(launch_us), wb::on_gpu(finish_us));
}

// %%
// :::{output} waiting
// :::
//
// :::{claim} finish_us > 10 * launch_us
// The launch returns after {value}`launch_us`, long before the kernel finishes at
// {value}`finish_us`.
// :::
//
// So if you read the host's clock just before and after a launch, you measure only the time to put
// the kernel in the queue. And a launch cannot tell you whether the kernel worked, because the
// kernel may not even have started.
//
// ## Errors that a program can recover from
//
// CUDA throws no exceptions. Each runtime function returns a `cudaError_t`, which is `cudaSuccess`
// or the reason for failure. A launch has no return value, but the runtime remembers the latest
// error: `cudaGetLastError` returns it, and resets it to `cudaSuccess`.
//
// We ask for a petabyte (a million gigabytes) of memory, and then for a block of 2,048 threads,
// twice what any GPU allows.

void print_status(const char* what, cudaError_t status) {
  std::printf("%-24s %s (%s)\n", what, cudaGetErrorName(status), cudaGetErrorString(status));
}

void make_recoverable_errors(wb::DeviceBuffer<int>& steps) {
  wb::section("allocation");
  void* petabyte = nullptr;
  print_status("cudaMalloc", cudaMalloc(&petabyte, 1'000'000'000'000'000));
  print_status("cudaGetLastError", cudaGetLastError());
  print_status("cudaGetLastError again", cudaGetLastError());

  wb::section("refused");
  count_steps<<<1, 2048>>>(steps.data(), 2048);
  print_status("cudaDeviceSynchronize", cudaDeviceSynchronize());
  print_status("cudaGetLastError", cudaGetLastError());
}

// %%
// :::{output} allocation
// :::
//
// ::::{predict} The oversized launch never runs. Does the `cudaDeviceSynchronize` after it say so?
// :::{output} refused
// :::
//
// No. Nothing entered the queue, so waiting for the queue succeeds, and only `cudaGetLastError`
// reports the error. A program that checks only the return values of its calls would go on to copy
// back an answer that no kernel wrote.
// ::::
//
// ## Errors that it cannot recover from
//
// A kernel can also start well and fail later, most often through a bad pointer. `__trap` makes it
// fail on purpose.

/// Aborts, as a kernel does when it touches an illegal address.
__global__ void crash() {
  __trap();
}

void make_a_sticky_error() {
  wb::section("sticky");
  crash<<<1, 1>>>();
  print_status("cudaDeviceSynchronize", cudaDeviceSynchronize());
  print_status("cudaGetLastError", cudaGetLastError());
  void* byte = nullptr;
  print_status("cudaMalloc of one byte", cudaMalloc(&byte, 1));
}

// %%
// :::{output} sticky
// :::
//
// This error is **sticky**. Reading it does not clear it, and a correct `cudaMalloc` now fails too.
// The only reliable fix is to restart the process. When a harmless call reports a "launch failure"
// (CUDA's name for a kernel that crashed) or an illegal address, suspect the kernels before it.
//
// ## What to check
//
// Check every call, and check every launch twice. The course has a helper for each:
//
// | Helper | What it does |
// |---|---|
// | `WB_CUDA(call)` | Stops the program, naming the line and the error, unless the call succeeds. |
// | `wb::sync()` | Checks for a refused launch, then waits and checks for a failed kernel. |
//
// `to_host()` calls `wb::sync()` for you. Waiting after every launch costs time, so production code
// usually checks the launch at once and the kernel at the next wait that it needs anyway.
//
// Every lesson also runs under NVIDIA's checker, compute-sanitizer, which would report our
// deliberate errors. `wb::this_run()` lets us leave them out of that run.

int main() {
  const int count = wb::size({.full = 8'000'009, .sanitized = 2'503, .simulated = 5'003});
  wb::DeviceBuffer<int> steps(count);
  time_a_launch(steps);
  if (wb::this_run() == wb::Run::sanitized) return 0;
  make_recoverable_errors(steps);
  make_a_sticky_error();
}

// %%
// ## Try it
//
// 1. Wrap the petabyte's `cudaMalloc` in `WB_CUDA`, and read the message.
// 2. Delete the two `cudaGetLastError` lines right after that `cudaMalloc`, and make the next
//    launch legal with `<<<1, 1024>>>`. Which error does the launch now appear to have caused?
// 3. Call `make_a_sticky_error` first. How far does the program get?
