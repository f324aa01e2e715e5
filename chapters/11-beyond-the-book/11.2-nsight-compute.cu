// %%
// # Why is this kernel slow?
//
// A timer says that a kernel is slow. A profiler says why. **Nsight Compute**, `ncu` on the command
// line, reads the GPU's own event counters for one launch, and offers hundreds of them. The skill
// is in knowing which few to read, and in what order.
//
// We practise on four kernels that sum the rows of a matrix. One is healthy, and three have one
// ailment each. This page shows their times and the simulator's estimates of the counters. It shows
// no output from `ncu`: you run that yourself, and compare.

// %% fold: Includes
#include <string>
#include <vector>

#include <wb/lesson.cuh>
#include <wb/profile.cuh>

constexpr int block_size = 256;
constexpr int warp_size = 32;
constexpr int warps_per_block = block_size / warp_size;

// %%
// ## Four patients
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
struct Patient {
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
  wb::Table counters{.name = "counters",
                     .columns = {"Kernel", "Sectors a global load", "Wavefronts a shared store"}};
  const Patient patients[] = {
      {"a", "A thread_per_row", thread_per_row, wb::blocks_for(rows, block_size)},
      {"b", "B through_tile", through_tile, wb::blocks_for(rows, warp_size)},
      {"c", "C eight_blocks", eight_blocks, 8},
      {"d", "D warp_per_row", warp_per_row, wb::blocks_for(rows, warps_per_block)}};
  for (const Patient& patient : patients) {
    const auto run = [&] {
      patient.kernel<<<patient.blocks, block_size>>>(matrix.data(), sums.data(), rows, columns);
    };
    const wb::Measurement time = wb::time_prepared_ms([&] { sums.fill_bytes(0); }, run);
    wb::check_equal("kernel " + patient.label + " matches the host", sums.to_host(), expected);
    const wb::Measurement rate =
        wb::gigabytes_per_second(static_cast<double>(matrix.bytes()), time);
    rates.add(patient.label, rate);
    wb::value(patient.name + "_ms", time, "ms");
    wb::value(patient.name + "_of_peak", 100 * rate / peak, "%");

    const wb::Counts counts = wb::count(run);
    const wb::Measurement sectors = counts.global_load_sectors / counts.global_load_requests;
    if (patient.kernel == through_tile) {
      counters.add(
          {patient.label, sectors, counts.shared_store_wavefronts / counts.shared_store_requests});
    } else {
      counters.add({patient.label, sectors, "no shared memory"});
    }
  }
  wb::show(rates);
  wb::show(counters);
}

// %%
// ::::{predict} Which is the healthy one, and what ails each of the others?
// :::{output} rates
// :::
// :::{claim} a_ms >= 1.2 * d_ms and b_ms >= 1.2 * d_ms and c_ms >= 2 * d_ms
// D is healthy, and takes {value}`d_ms`. A's loads are not coalesced ({value}`a_ms`), B has bank
// conflicts ({value}`b_ms`), and C has too few blocks ({value}`c_ms`).
// :::
// ::::
//
// ## Taking a profile
//
// Compile with `-lineinfo`, and profile one launch of one kernel. The second command prints the
// report, and `ncu-ui` opens it with the counters beside your source lines.
//
// ```console
// $ ncu --kernel-name thread_per_row --launch-count 1 --set full -o report ./program
// $ ncu --import report.ncu-rep
// ```
//
// `ncu` replays the launch many times to collect everything. By default it also empties the caches
// and fixes the clocks, so its duration will differ from ours, and the program's own timings mean
// nothing meanwhile. `ERR_NVGPUCTRPERM` means that an administrator must allow you the counters.
//
// ## First: how near is any limit?
//
// The section *GPU Speed Of Light Throughput* gives compute and memory throughput as percentages of
// their peaks. If one is high, that unit is the limit, and you must ask less of it. If both are
// low, the kernel is waiting. Beware that "memory" is the busiest of several units, caches
// included: read *DRAM Throughput* as well. We can estimate that by dividing the matrix's
// {value}`matrix_megabytes` by each time. As a share of the peak of {value}`peak`, it is
// {value}`a_of_peak` for A, {value}`b_of_peak` for B, {value}`c_of_peak` for C and
// {value}`d_of_peak` for D. Do not expect 100%. No kernel sustains the peak, and the briefer a
// kernel is, the more of its time goes on starting and finishing. A kernel that has some other
// limit takes about as long on a GPU with faster memory, so there its share is smaller.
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
// Totals depend on the size, so divide. For four-byte elements, the ideal is four sectors a request
// and one wavefront a request.
//
// :::{output} counters
// :::
//
// That convicts A of uncoalesced loads ({lesson}`6.2a`) and B of bank conflicts ({lesson}`6.2b`).
// The others fall just short of four sectors because a row's last load uses only some lanes. Expect
// the profiler's ratios to be close to these. Where they are not, the compiler has usually merged
// or removed accesses: the simulator counts the source, and `ncu` the machine code. If A's DRAM
// bytes are near the size of the matrix in spite of its sectors, the caches are absorbing the
// waste, and are themselves the bottleneck.
//
// ## Third: what are the warps waiting for?
//
// C and D have the same ratios, and only the hardware can tell them apart. In *Launch Statistics*,
// compare the grid with the number of SMs. In *Occupancy*, compare the theoretical figure with the
// achieved one ({lesson}`6.3`). Then *Warp State Statistics* says why warps could not issue:
//
// | Stall | The warp is waiting for |
// |---|---|
// | Long Scoreboard | A global or local load |
// | Short Scoreboard, MIO Throttle | Usually shared memory, or room in its queue |
// | LG Throttle | Room in the queue of global and local accesses |
// | Barrier | The rest of its block |
// | Math Pipe Throttle | A busy arithmetic unit |
//
// Stalls alone are no diagnosis. Healthy D also spends its life waiting for loads, but with the
// memory already busy there is little to gain. Read them last, change one thing, and time again.
//
// ## Try it
//
// 1. Download the lesson, and add `-lineinfo` to the command at the foot of this page. Profile all
//    four kernels, and set the sectors per request beside the table above.
// 2. Pad B's tile. Which metric changes, and what is the limit now?
// 3. Double C's grid until it catches D. Follow the achieved occupancy as you go.
