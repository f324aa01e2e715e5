// %%
// # Why is this kernel slow?
//
// A timer says that a kernel is slow. A profiler says why. **Nsight Compute**, `ncu` on the command
// line, is NVIDIA's profiler for kernels. The GPU has hardware **counters**, which count events
// such as memory requests, and `ncu` reads hundreds of them for one launch. The skill is in knowing
// which few to read, and in what order.
//
// We practise on four kernels that sum the rows of a matrix. One is efficient, and the other three
// have one performance problem each. This page shows their times and the simulator's estimates of
// the counters. It shows no output from `ncu`: you run that yourself, and compare.

// %% fold: Includes
#include <string>
#include <vector>

#include <wb/lesson.cuh>
#include <wb/profile.cuh>

constexpr int block_size = 256;
constexpr int warp_size = 32;
constexpr int warps_per_block = block_size / warp_size;

// %%
// ## Four kernels
//
// Kernel A gives each thread a row. All four add to `sums`, which starts as zeros.

/// Sums one row in each thread.
__global__ void thread_per_row(const int* matrix, int* sums, int rows, int columns) {
  const int row = blockIdx.x * block_size + threadIdx.x;
  if (row >= rows) return;
  int sum = 0;
  for (int column = 0; column < columns; ++column) sum += matrix[row * columns + column];
  sums[row] += sum;
}

// %%
// Kernel B gives each block 32 rows, and passes them through a tile in shared memory.

/// Sums 32 rows in each block, a square tile at a time.
__global__ void through_tile(const int* matrix, int* sums, int rows, int columns) {
  __shared__ int tile[warp_size][warp_size];
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;
  const int top = blockIdx.x * warp_size;
  int sum = 0;
  for (int left = 0; left < columns; left += warp_size) {
    for (int y = warp; y < warp_size; y += warps_per_block) {
      const bool inside = top + y < rows && left + lane < columns;
      tile[lane][y] = inside ? matrix[(top + y) * columns + left + lane] : 0;
    }
    __syncthreads();
    for (int x = warp; x < warp_size; x += warps_per_block) sum += tile[x][lane];
    __syncthreads();
  }
  if (top + lane < rows) atomicAdd(&sums[top + lane], sum);
}

// %%
// C and D share their code, in which a warp takes a row at a time. C is launched with eight blocks,
// and D with a warp for every row. They have separate names so that `ncu` can pick either.

__device__ void sum_rows_by_warp(const int* matrix, int* sums, int rows, int columns) {
  const int lane = threadIdx.x % warp_size;
  const int first_row = blockIdx.x * warps_per_block + threadIdx.x / warp_size;
  for (int row = first_row; row < rows; row += gridDim.x * warps_per_block) {
    int sum = 0;
#pragma unroll 4
    for (int column = lane; column < columns; column += warp_size) {
      sum += matrix[row * columns + column];
    }
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      sum += __shfl_down_sync(0xffffffff, sum, distance);
    }
    if (lane == 0) sums[row] += sum;
  }
}

/// Sums rows by warp, in a grid of eight blocks.
__global__ void eight_blocks(const int* matrix, int* sums, int rows, int columns) {
  sum_rows_by_warp(matrix, sums, rows, columns);
}

/// Sums rows by warp, in a grid with a warp for every row.
__global__ void warp_per_row(const int* matrix, int* sums, int rows, int columns) {
  sum_rows_by_warp(matrix, sums, rows, columns);
}

// %% fold: Timing, checking and counting them
struct Version {
  std::string name;
  std::string label;
  void (*kernel)(const int*, int*, int, int);
  int blocks;
};

/// The memory's peak bandwidth in GB/s: two transfers a clock, across the whole bus.
wb::Measurement peak_bandwidth() {
  int kilohertz = 0;
  int bus_bits = 0;
  WB_CUDA(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, 0));
  WB_CUDA(cudaDeviceGetAttribute(&bus_bits, cudaDevAttrGlobalMemoryBusWidth, 0));
  return wb::on_gpu(2.0 * kilohertz * bus_bits / 8 / 1e6);
}

int main() {
  const int rows = wb::size({.full = 65'531, .sanitized = 125, .simulated = 125});
  const int columns = wb::size({.full = 1'000, .sanitized = 200, .simulated = 1'000});
  const std::vector<int> numbers =
      wb::random_ints(static_cast<std::size_t>(rows) * columns, -1'000, 1'000);
  std::vector<int> expected(rows);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column)
      expected[row] += numbers[row * columns + column];
  }
  const wb::DeviceBuffer<int> matrix(numbers);
  wb::DeviceBuffer<int> sums(rows);
  const wb::Measurement peak = peak_bandwidth();
  wb::value("peak", peak, "GB/s");
  wb::value("matrix_megabytes", static_cast<double>(matrix.bytes()) / 1e6, "MB");

  wb::Chart rates{.name = "rates",
                  .x_label = "Kernel",
                  .y_label = "Matrix read (GB/s)",
                  .alt = "The rates of four kernels that sum rows, and the memory's peak."};
  rates.level("Peak of the memory", peak);
  wb::Table counters{
      .name = "counters",
      .columns = {"Kernel", "Sectors per global load", "Wavefronts per shared store"}};
  const Version versions[] = {
      {"a", "A thread_per_row", thread_per_row, wb::blocks_for(rows, block_size)},
      {"b", "B through_tile", through_tile, wb::blocks_for(rows, warp_size)},
      {"c", "C eight_blocks", eight_blocks, 8},
      {"d", "D warp_per_row", warp_per_row, wb::blocks_for(rows, warps_per_block)}};
  for (const Version& version : versions) {
    const auto run = [&] {
      version.kernel<<<version.blocks, block_size>>>(matrix.data(), sums.data(), rows, columns);
    };
    const wb::Measurement time = wb::time_prepared_ms([&] { sums.fill_bytes(0); }, run);
    wb::check_equal("kernel " + version.label + " matches the host", sums.to_host(), expected);
    const wb::Measurement rate =
        wb::gigabytes_per_second(static_cast<double>(matrix.bytes()), time);
    rates.add(version.label, rate);
    wb::value(version.name + "_ms", time, "ms");
    wb::value(version.name + "_of_peak", 100 * rate / peak, "%");

    const wb::Counts counts = wb::count(run);
    const wb::Measurement sectors = counts.global_load_sectors / counts.global_load_requests;
    if (version.kernel == through_tile) {
      counters.add(
          {version.label, sectors, counts.shared_store_wavefronts / counts.shared_store_requests});
    } else {
      counters.add({version.label, sectors, "no shared memory"});
    }
  }
  wb::show(rates);
  wb::show(counters);
}

// %%
// ::::{predict} Which kernel is the efficient one, and what slows each of the others?
// :::{output} rates
// :::
// :::{claim} a_ms >= 1.2 * d_ms and b_ms >= 1.2 * d_ms and c_ms >= 2 * d_ms
// D is the efficient one, and takes {value}`d_ms`. A's loads are not coalesced ({value}`a_ms`), B
// has bank conflicts ({value}`b_ms`), and C has too few blocks ({value}`c_ms`).
// :::
// ::::
//
// ## Taking a profile
//
// Compile with `-lineinfo` ({lesson}`11.1`), and profile one launch of one kernel. The second
// command prints the report, and `ncu-ui` opens it with the counters beside your source lines.
//
// ```console
// $ ncu --kernel-name thread_per_row --launch-count 1 --set full -o report ./program
// $ ncu --import report.ncu-rep
// ```
//
// The GPU can record only a few counters at a time, so `ncu` repeats the launch many times. By
// default it also empties the caches and holds the GPU's clock at a fixed rate. The duration that
// it reports will therefore differ from ours, and you should ignore the program's own timings
// during a profile. The error `ERR_NVGPUCTRPERM` means that you need an administrator's permission
// to read the counters.
//
// ## First: how near is any limit?
//
// The section *GPU Speed Of Light Throughput* gives compute and memory throughput as percentages of
// their peaks. ("Speed of light" is NVIDIA's name for a peak.) If one is high, that unit is the
// limit, and the kernel can only get faster by giving it less work. If both are low, the kernel
// spends its time waiting. The figure for "memory" is that of the busiest of several units,
// including the caches. So also read *DRAM Throughput*, which is for device memory alone.
//
// We can estimate that figure by dividing the matrix's {value}`matrix_megabytes` by each kernel's
// time. As a share of the peak of {value}`peak`, it is {value}`a_of_peak` for A, {value}`b_of_peak`
// for B, {value}`c_of_peak` for C and {value}`d_of_peak` for D. Do not expect 100%. No kernel
// sustains the peak, and a short kernel spends a large part of its time starting and finishing. A
// kernel that is limited by anything other than device memory takes about as long on a GPU with
// faster memory, so its share is smaller there.
//
// ## Second: is the work necessary?
//
// *Memory Workload Analysis* has the counters that the simulator estimates. You can also ask for
// them by name, with `--metrics` and a list separated by commas.
//
// | Count | Metric |
// |---|---|
// | Global load requests | `l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum` |
// | Their sectors | `l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum` |
// | Shared store requests | `smsp__inst_executed_op_shared_st.sum` |
// | Their passes, or *wavefronts* | `l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum` |
// | Bytes from device memory | `dram__bytes_read.sum` |
//
// A *request* is one load or store by a whole warp. The totals grow with the input, so divide the
// sectors and the wavefronts by their numbers of requests. A warp that reads 32 four-byte elements
// needs 128 bytes, so the ideal is four 32-byte sectors per global request. In shared memory it is
// one wavefront per request.
//
// :::{output} counters
// :::
//
// The table shows that A's loads are not coalesced ({lesson}`6.2a`), and that B has bank conflicts
// ({lesson}`6.2b`). B, C and D need slightly fewer than four sectors because a row's last load uses
// only some lanes.
//
// Expect the profiler's ratios to be close to these. Where they are not, the compiler has usually
// merged or removed accesses: the simulator counts those in the source, and `ncu` those in the
// machine code. You may find that A reads little more than the matrix's size from DRAM, in spite of
// its many sectors. Then the caches are serving the repeated sectors, and their throughput is the
// limit.
//
// ## Third: what are the warps waiting for?
//
// C and D have the same ratios, so we need other measurements to tell them apart. In *Launch
// Statistics*, compare the grid with the number of SMs. In *Occupancy*, compare the *theoretical*
// figure, for the warps that would fit on an SM ({lesson}`6.3`), with the *achieved* one, for the
// warps that were really there on average. Then *Warp State Statistics* lists the **stalls**, the
// reasons why a warp could not start its next instruction:
//
// | Stall | The warp is waiting for |
// |---|---|
// | Long Scoreboard | A global or local load |
// | Short Scoreboard, MIO Throttle | Usually shared memory, or room in its queue |
// | LG Throttle | Room in the queue of global and local accesses |
// | Barrier | The rest of its block |
// | Math Pipe Throttle | A busy arithmetic unit |
//
// Stalls alone do not show that something is wrong. D's warps also spend most of their time waiting
// for loads, but the memory is already busy, so there is little to gain. Read the stalls last,
// change one thing, and time again.
//
// ## Try it
//
// 1. (Needs a GPU.) Download the lesson, and add `-lineinfo` to the command at the bottom of this
//    page. Profile all four kernels, and compare the sectors per request with the simulator's.
// 2. Pad B's tile to 33 columns. Which of the simulator's counts changes? If you have a GPU, what
//    is the limit now?
// 3. (Needs a GPU.) Keep doubling C's grid until C is as fast as D. Watch the achieved occupancy as
//    you go.
