// %%
// # How large may a launch be?
//
// Books and tutorials written for the GPUs of 2010 (compute capability 2.x) give two limits: 1,024
// threads in a block, and 65,535 blocks along each axis of a grid. **Which launches does a GPU
// accept today, and what happens to one that it refuses?**
//
// ::::{predict} Which of these run: a million blocks along x, 65,536 blocks along y, a block of 32×32×2 threads, a block of 1×1×65 threads?
// Only the first. The old limit on blocks still applies in y and z, but not in x. A block is
// limited both in total and along each axis, and its limit along z is much smaller than the others.
// ::::

// %% fold: Includes
#include <string>
#include <wb/lesson.cuh>

// %%
// ## A kernel that proves it ran
//
// One thread of each block adds the size of its block to a counter. If the launch happens, the
// counter ends up as the number of threads in the grid.

/// Adds the number of threads in the grid to `total`.
__global__ void count_threads(unsigned long long* total) {
  if (threadIdx.x + threadIdx.y + threadIdx.z != 0) return;
  const unsigned long long threads = blockDim.x * blockDim.y * blockDim.z;
  atomicAdd(total, threads);
}

// %%
// A launch has no return value. To learn whether it was accepted, call `cudaGetLastError` straight
// after it. That call also clears the error, and a refused launch does no harm to later ones. The
// error's name depends on the version of CUDA: expect `cudaErrorInvalidValue` or
// `cudaErrorInvalidConfiguration`.

/// The result of a launch.
struct Outcome {
  cudaError_t status;
  unsigned long long threads_run;
};

/// Tries to launch the given shape.
Outcome attempt(dim3 grid, dim3 block) {
  wb::DeviceBuffer<unsigned long long> total(1);
  total.fill_bytes(0);
  count_threads<<<grid, block>>>(total.data());
  const cudaError_t status = cudaGetLastError();
  return {status, total.to_host()[0]};
}

// %% fold: Reporting
/// A launch to try, and the name under which its result is recorded.
struct Trial {
  const char* name;
  dim3 grid;
  dim3 block;
};

/// A shape as text.
std::string spell(dim3 shape) {
  return std::to_string(shape.x) + " × " + std::to_string(shape.y) + " × " +
         std::to_string(shape.z);
}

/// The number of places in a shape.
unsigned long long volume(dim3 shape) {
  return 1ULL * shape.x * shape.y * shape.z;
}

/// Tries each launch, tabulates the answers, and checks that it ran wholly or not at all.
void tabulate(const std::string& name, const std::vector<Trial>& trials) {
  // compute-sanitizer counts every refused call as an error, and here they are the experiment.
  const bool first_only = wb::this_run() == wb::Run::sanitized;
  wb::Table table{.name = name, .columns = {"Grid", "Block", "Answer", "Threads that ran"}};
  std::vector<unsigned long long> counted, expected;
  for (const Trial& trial : trials) {
    const Outcome outcome = attempt(trial.grid, trial.block);
    table.add({spell(trial.grid), spell(trial.block), cudaGetErrorName(outcome.status),
               outcome.threads_run});
    wb::value(trial.name, outcome.threads_run);
    counted.push_back(outcome.threads_run);
    expected.push_back(outcome.status == cudaSuccess ? volume(trial.grid) * volume(trial.block)
                                                     : 0);
    if (first_only) break;
  }
  wb::show(table);
  wb::check_equal(name + ": a launch runs all its threads or none", counted, expected);
}

// %%
// ## What the device says
//
// There is no need to trust a book, because the device reports its own limits.

int main() {
  cudaDeviceProp device{};
  WB_CUDA(cudaGetDeviceProperties(&device, 0));
  wb::Table limits{.name = "limits", .columns = {"Limit", "x", "y", "z"}};
  limits.add(
      {"Blocks in a grid", device.maxGridSize[0], device.maxGridSize[1], device.maxGridSize[2]});
  limits.add({"Threads in a block", device.maxThreadsDim[0], device.maxThreadsDim[1],
              device.maxThreadsDim[2]});
  wb::show(limits);
  wb::value("most_threads", device.maxThreadsPerBlock);
  wb::value("most_blocks_x", device.maxGridSize[0]);

  // %%
  // :::{output} limits
  // :::
  //
  // In addition, a block may have at most {value}`most_threads:.0f` threads in total, that is, x
  // times y times z. For each limit, we now try one launch within it and one beyond it.
  //
  // ## Blocks

  tabulate("block_trials", {{"full_row", 1, 1024},
                            {"long_row", 1, 1025},
                            {"full_square", 1, dim3(32, 32)},
                            {"two_squares", 1, dim3(32, 32, 2)},
                            {"depth_64", 1, dim3(1, 1, 64)},
                            {"depth_65", 1, dim3(1, 1, 65)}});

  // %%
  // :::{output} block_trials
  // :::
  //
  // :::{claim} full_row == 1024 and long_row == 0 and two_squares == 0 and depth_64 == 64 and depth_65 == 0
  // A block may have 1,024 threads in all, but may be at most 64 deep in z.
  // :::
  //
  // Blocks are small because all the threads of a block must be on the same streaming
  // multiprocessor (SM) at the same time. There they can share memory and wait for each other
  // ({lesson}`4.4`). *Registers* are the SM's storage for local variables. If a kernel needs many
  // of them, its launch can be refused even if a block has under 1,024 threads ({lesson}`5.5`).
  //
  // ## Grids

  tabulate("grid_trials", {{"wide_100", 100, 1},
                           {"wide_65536", 65'536, 1},
                           {"wide_million", 1'000'000, 1},
                           {"too_wide", 1U << 31, 1},
                           {"tall_65535", dim3(1, 65'535), 1},
                           {"tall_65536", dim3(1, 65'536), 1},
                           {"deep_65535", dim3(1, 1, 65'535), 1},
                           {"deep_65536", dim3(1, 1, 65'536), 1},
                           {"no_blocks", 0, 1}});
}

// %%
// :::{output} grid_trials
// :::
//
// :::{claim} wide_million == 1000000 and tall_65535 == 65535 and tall_65536 == 0 and deep_65536 == 0
// A grid of a million blocks along x is accepted: the limit there is {value}`most_blocks_x:.0f`, or
// $2^{31}-1$. Along y and z the limit is still 65,535.
// :::
//
// Grids can be huge because their blocks need not all run at once: they wait in a queue, and start
// as others finish. The limit of 65,535 in x was raised in compute capability 3.0. Three things
// still cause mistakes.
//
// - **A refused launch is silent.** Nothing is printed or thrown, no thread runs, and the output
//   keeps its old contents. A kernel that seems surprisingly fast may never have started.
// - **An empty grid is an error.** Zero elements need zero blocks, so skip the launch in that case.
// - **The index can overflow in a legal grid.** `blockIdx.x * blockDim.x` is 32-bit arithmetic. For
//   billions of elements, convert to `std::size_t` before multiplying.
//
// ## Try it
//
// 1. A table has two million rows, and blocks of 16×16 threads map y to the row. Add that launch to
//    the trials. Is it accepted? How would a loop from lesson {lesson}`4.1b` help?
// 2. Is a grid of 300×300 blocks accepted? It has more than 65,535 in total.
// 3. In `attempt`, replace `cudaGetLastError()` with `cudaSuccess`. Which line of code reports the
//    first refused launch now?
