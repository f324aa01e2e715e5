// %% kind: write
// # A scan of any length
//
// Write an inclusive scan of a whole array, with as many blocks and launches as it takes. You are
// given `block_scan`, which scans within one block.
//
// The scan of scans in lesson {lesson}`9.5` stores every output, and comes back to correct it. Do
// better, and **store each output only once**. To do so, first find the sum of everything before
// each tile. A tile is the part of the array that one block scans:
//
// ```text
//   in              3  1  2  1 |  4  1  1  2 |  2  5
//   tile totals              7 |           8 |     7
//   their scan               7 |          15 |    22
//   out             3  4  6  7 | 11 12 13 15 | 17 22
// ```
//
// There may be more totals than one block can scan. The budget is about 1.25 global stores and 4
// loads for each element, with at least one thread for every 8 elements.

constexpr int largest_block = 256;

/// Returns the sum of `value` over this thread and all earlier ones. The whole block must call it.
__device__ int block_scan(int value) {
  __shared__ int sums[largest_block];
  const int thread = threadIdx.x;
  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    sums[thread] = value;
    __syncthreads();
    if (thread >= stride) value += sums[thread - stride];
    __syncthreads();
  }
  return value;
}

// %% solution:
// Blocks may run in any order, but a launch waits for the one before it, so each stage is a launch.
// Scanning the totals is the same problem on a shorter array, and `scan` calls itself until one
// tile is left. It can scan the totals in place, since a thread stores only the element it loaded.

/// Stores the total of each block's tile.
__global__ void total_tiles(const int* in, int* totals, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int sum = block_scan(i < n ? in[i] : 0);
  if (threadIdx.x == blockDim.x - 1) totals[blockIdx.x] = sum;
}

/// Scans each tile, starting from the total of all the tiles before it.
__global__ void scan_tiles(const int* in, const int* scanned_totals, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int sum = block_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = sum + (blockIdx.x > 0 ? scanned_totals[blockIdx.x - 1] : 0);
}

/// Sets out[i] to the sum of in[0] to in[i]. Both are on the device. Use blocks of `block_size`.
void scan(const int* in, int* out, int n, int block_size) {
  const int tiles = (n + block_size - 1) / block_size;
  int* totals = nullptr;
  if (tiles > 1) {
    cudaMalloc(&totals, tiles * sizeof(int));
    total_tiles<<<tiles, block_size>>>(in, totals, n);
    scan(totals, totals, tiles, block_size);
  }
  scan_tiles<<<tiles, block_size>>>(in, totals, out, n);
  cudaFree(totals);
}
// %% starter:
// // TODO: write the kernels that you need.
//
// /// Sets out[i] to the sum of in[0] to in[i]. Both are on the device. Use blocks of `block_size`.
// void scan(const int* in, int* out, int n, int block_size) {
//   // TODO: allocate room for the totals, and launch your kernels.
// }
// %%

// %% hint:
// Each line of the diagram needs all of the line above. What is the one sure way to wait for every
// block of a grid?

// %% hint:
// Write two kernels. One stores only each tile's total, which `block_scan` returns to the last
// thread. The other scans each tile again, and adds the scanned total of the tile before it.

// %% hint:
// Between the two launches, scan the totals by calling `scan` itself. The recursion ends when there
// is one tile, which needs no totals.

// %% wrong: wrong-element
// Scans the totals as if they always fitted in one block.
// - scan(totals, totals, tiles, block_size);
// + scan_tiles<<<1, block_size>>>(totals, nullptr, totals, tiles);

// %% wrong: wrong-element
// Starts each tile from a total that includes the tile itself.
// - scanned_totals[blockIdx.x - 1]
// + scanned_totals[blockIdx.x]

// %% wrong: no-kernel
// Scans on the host, and copies that over what the kernel left.
// - scan(totals, totals, tiles, block_size);
// + // The totals are left as they are.
// - cudaFree(totals);
// + cudaFree(totals);
// + int* sums = new int[n];
// + cudaMemcpy(sums, in, n * sizeof(int), cudaMemcpyDeviceToHost);
// + for (int i = 1; i < n; ++i) sums[i] += sums[i - 1];
// + cudaMemcpy(out, sums, n * sizeof(int), cudaMemcpyHostToDevice);
// + delete[] sums;

// %% harness:
void run(const int* in, int* out, int n, int block_size) {
  scan(in, out, n, block_size);
}

// %% checker:
#include <wb/exercise/checker.hpp>

void check(wb::Checker& checker) {
  checker.require_shared_work();
  const int sizes[][2] = {{20, 8}, {1, 32}, {257, 256}, {1024, 32}, {1057, 32}, {5000, 64}};
  for (const auto& [n, block_size] : sizes) {
    const std::vector<int> in = checker.ints(n, 1, 9);
    std::vector<int> out = in;
    for (int i = 1; i < n; ++i) out[i] += out[i - 1];
    checker.add_case()
        .input("in", in)
        .output("out", out)
        .number("n", n)
        .number("block_size", block_size)
        .at_most("global_stores", std::ceil(1.25 * n) + 8)
        .at_most("global_loads", 4 * (n + block_size))
        .at_least("threads", std::ceil(n / 8.0));
  }
}
