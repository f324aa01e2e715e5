// %% needs: sm_90a
// %%
// # Hopper: TMA and wgmma
// Our best kernel with `mma.sync` reaches {value}`top_ratio@18.5b` of cuBLAS. Its threads compute
// an address for every 16 bytes, and carry every input through their registers. GPUs of capability
// 9.0, such as the H100, have hardware for both jobs. Their architecture is called **Hopper**. What
// does a product look like when the threads only start the work, and wait for it?
//
// This lesson and the next two need such a GPU. They do not run on the simulator.

// %% fold: Includes
#include "product_test.cuh"
#include "wgmma.cuh"

// %%
// :::{diagram} hopper-path
// The path of the inputs, before and now. On Hopper only the sums are in registers.
// :::
//
// ## The TMA copies a whole slice
// The **Tensor Memory Accelerator**, or **TMA**, is a copying unit in each SM. One thread asks it
// for a rectangle of a matrix, called a **box**. The TMA computes the addresses, writes zeros for
// whatever lies outside the matrix, and applies the swizzle of lesson {lesson}`18.4`.
//
// The TMA learns the matrix's address and sizes, and the size of a box, from a **tensor map**. The
// host makes one with `make_tensor_map`, from `tma.cuh`. The kernel takes it as a
// `__grid_constant__` parameter, which lets the TMA read it where it is, with no copy for each
// thread.
//
// Threads learn that a box has arrived from an **mbarrier**. This is a barrier that lies in shared
// memory, and counts both arrivals of threads and bytes from the TMA. When both counts are
// complete, its current **phase** ends and the next begins. A thread names the phase that it waits
// for by its **parity**, which is 0 for even phases and 1 for odd ones.
//
// :::{diagram} mbarrier
// One phase of our barrier. Thread 0 arrives and announces the bytes of both boxes. The other
// threads do not arrive: they only wait.
// :::

constexpr int tile_rows = 128;      ///< Of a block tile.
constexpr int tile_columns = 256;   ///< Likewise.
constexpr int depth = box_columns;  ///< The columns of a slice.

/// The bytes in a slice of A and a slice of B together.
constexpr int slice_bytes = (tile_rows + tile_columns) * depth * sizeof(bf16);

// %%
// ## wgmma multiplies from shared memory
// Four consecutive warps form a **warpgroup**. Together they issue **`wgmma`**, which multiplies
// 64×16 elements of $A$ by up to 256×16 of $B$. That is the work of 128 `mma.sync` instructions. It
// reads both inputs straight from shared memory, so there is no `ldmatrix`. Each input is named by
// a **descriptor**, a 64-bit word with its address and its swizzle.
//
// `wgmma` is asynchronous, like `cp.async`: we start some products, commit them as a group, and
// wait for the group later. Before a group, `wgmma_fence` makes sure that the threads' own accesses
// to the sums have finished. `wgmma.cuh` has the PTX.

/// One thread's share of a warpgroup's 64 × 256 sums.
using GroupSums = float[128];

/// Starts multiplying 64 rows at `a` by 256 rows at `b`, as one group. The first product of a tile
/// replaces the sums, so they need no clearing. A whole warpgroup must call it.
__device__ inline void start_products(GroupSums& sums, const bf16* a, const bf16* b,
                                      bool first_slice) {
  wgmma_fence();
  const TileDescriptor a_tile = describe_tile(a);
  const TileDescriptor b_tile = describe_tile(b);
#pragma unroll
  for (int column = 0; column < depth; column += 16) {
    wgmma(sums, a_tile + column, b_tile + column, !first_slice || column > 0);
  }
  wgmma_commit();
}

// %%
// ## The simplest kernel
// A block has two warpgroups, one for the upper 64 rows of its tile and one for the lower. To keep
// this first kernel simple, it has a single stage. The call of `fence_for_tma` lets the TMA see
// what a thread has written to shared memory, which here is the new mbarrier.

/// A block's shared memory. The swizzle repeats every 1,024 bytes, and must start at such a place.
struct alignas(1024) OneStage {
  bf16 a[tile_rows * depth];     ///< A slice of A.
  bf16 b[tile_columns * depth];  ///< A slice of B.
  Mbarrier full;                 ///< Each of its phases ends when both slices have arrived.
};

/// Computes the sums of this block's tile. The whole block must call it, once.
__device__ void compute_tile(GroupSums& sums, const CUtensorMap& a, const CUtensorMap& b, int k) {
  extern __shared__ __align__(1024) unsigned char shared_bytes[];
  OneStage& stage = *reinterpret_cast<OneStage*>(shared_bytes);
  if (threadIdx.x == 0) {
    stage.full.init(1);
    fence_for_tma();
  }
  __syncthreads();

  const int top = blockIdx.y * tile_rows;
  const int left = blockIdx.x * tile_columns;
  const bf16* const my_rows = &stage.a[warpgroup_index() * 64 * depth];
  for (int slice = 0; slice * depth < k; ++slice) {
    if (threadIdx.x == 0) {
      stage.full.arrive_expecting(slice_bytes);  // The zeros beyond an edge count too.
      tma_load(stage.a, a, {slice * depth, top}, stage.full);
      tma_load(stage.b, b, {slice * depth, left}, stage.full);
    }
    __syncwarp();
    stage.full.wait(slice % 2);
    start_products(sums, my_rows, stage.b, slice == 0);
    wgmma_wait<0>();
    __syncthreads();  // Both warpgroups have finished reading, so the stage may be overwritten.
  }
  pin(sums);  // Stops the compiler from using the sums before the wait.
}

// %% fold: Finding the layout of the sums, as in lesson 18.3
/// Computes one tile, and reports every thread's sums.
__global__ void __launch_bounds__(2 * warpgroup_size)
    report_sums(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, int k,
                float* reports) {
  GroupSums sums;
  compute_tile(sums, a, b, k);
#pragma unroll
  for (int i = 0; i < 128; ++i) reports[threadIdx.x * 128 + i] = sums[i];
}

/// Returns every thread's sums for a product whose element (r, c) is 256 r + c.
std::vector<float> multiply_numbered() {
  constexpr int k = depth;
  std::vector<bf16> a(tile_rows * k, __float2bfloat16(0));
  std::vector<bf16> b(tile_columns * k, __float2bfloat16(0));
  for (int row = 0; row < tile_rows; ++row) {
    a[row * k] = __float2bfloat16(static_cast<float>(row));
    a[row * k + 1] = __float2bfloat16(1);
  }
  for (int column = 0; column < tile_columns; ++column) {
    b[column * k] = __float2bfloat16(tile_columns);
    b[column * k + 1] = __float2bfloat16(static_cast<float>(column));
  }
  const wb::DeviceBuffer<bf16> device_a(a);
  const wb::DeviceBuffer<bf16> device_b(b);
  const wb::DeviceBuffer<float> reports(tile_rows * tile_columns);
  WB_CUDA(cudaFuncSetAttribute(report_sums, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               sizeof(OneStage)));
  report_sums<<<1, 2 * warpgroup_size, sizeof(OneStage)>>>(
      make_tensor_map(device_a.data(), tile_rows, k, tile_rows),
      make_tensor_map(device_b.data(), tile_columns, k, tile_columns), k, reports.data());
  return reports.to_host();
}

/// Shows which thread and register hold each sum in the top left corner of the tile.
void show_layout() {
  constexpr int rows = 32;
  constexpr int columns = 16;
  const std::vector<float> reports = multiply_numbered();
  std::vector<int> threads(rows * columns, -1);
  std::vector<int> registers(rows * columns, -1);
  bool follows_rule = true;
  for (int thread = 0; thread < 2 * warpgroup_size; ++thread) {
    for (int i = 0; i < 128; ++i) {
      const auto number = static_cast<unsigned>(reports[thread * 128 + i]);
      const int row = number / tile_columns;
      const int column = number % tile_columns;
      follows_rule &= row == thread / 32 * 16 + thread % 32 / 4 + i / 2 % 2 * 8 &&
                      column == i / 4 * 8 + thread % 4 * 2 + i % 2;
      if (row >= rows || column >= columns) continue;
      threads[row * columns + column] = thread;
      registers[row * columns + column] = i;
    }
  }
  wb::check("every sum is where the rule says", follows_rule);
  const auto map = [&](const std::string& holder) {
    return wb::Heatmap{.name = holder + "s",
                       .width = columns,
                       .x_label = "Column of C",
                       .y_label = "Row of C",
                       .value_label = holder,
                       .categories = true,
                       .alt = "The " + holder + " that holds each sum in a corner of the tile."};
  };
  wb::show(map("thread"), threads);
  wb::show(map("register"), registers);
}

// %%
// To store the sums we must know where they are. So we multiply two matrices whose product has a
// different number in every element, and let each thread report its 128 registers.
//
// :::{output} threads registers
// The first 32 rows and 16 columns of the tile. Warp 0 has rows 0 to 15, and warp 1 the next 16.
// :::
//
// Each warp has 16 whole rows. Columns 0 to 7 of those rows lie in registers 0 to 3, laid out like
// one `mma.sync` accumulator ({lesson}`18.3`). Columns 8 to 15 lie in registers 4 to 7, and so on.

/// Stores a warp's 16 rows of sums, which start at row `top` and column `left` of C.
__device__ inline void store_pairs(const GroupSums& sums, const Product& product, int top,
                                   int left) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int pair = 0; pair < 64; ++pair) {
    product.store_pair(top + lane / 4 + pair % 2 * 8, left + pair / 2 * 8 + lane % 4 * 2,
                       sums[2 * pair], sums[2 * pair + 1]);
  }
}

/// Computes 128 × 256 elements of C in each block of two warpgroups.
__global__ void __launch_bounds__(2 * warpgroup_size)
    multiply_simple(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                    Product product) {
  GroupSums sums;
  compute_tile(sums, a, b, product.k);
  store_pairs(sums, product, blockIdx.y * tile_rows + threadIdx.x / 32 * 16,
              blockIdx.x * tile_columns);
}

/// Makes the tensor maps, and launches one block for each tile of C.
void launch_simple(const Product& product) {
  const CUtensorMap a = make_tensor_map(product.a, product.m, product.k, tile_rows);
  const CUtensorMap b = make_tensor_map(product.b, product.n, product.k, tile_columns);
  WB_CUDA(cudaFuncSetAttribute(multiply_simple, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               sizeof(OneStage)));
  const dim3 grid(wb::blocks_for(product.n, tile_columns), wb::blocks_for(product.m, tile_rows));
  multiply_simple<<<grid, 2 * warpgroup_size, sizeof(OneStage)>>>(a, b, product);
}

// %% fold: Checking and timing
int main() {
  show_layout();
  const Version simple{"simple", "TMA and wgmma, one stage", launch_simple};
  check_awkward_shapes(simple);
  compare_with_cublas({simple});
}

// %%
// ::::{predict} The loop now has very few instructions. Is that enough to match cuBLAS?
// :::{output} rates
// :::
//
// :::{claim} 0.25 < simple_ratio < 0.5
// No. The kernel reaches {value}`simple_rate`, or {value}`simple_ratio` of cuBLAS. So it is even
// slower than our best kernel with `mma.sync`.
// :::
//
// The tensor cores are idle while a slice is copied, and the TMA is idle while the slice is
// multiplied. No other block fills the gaps, because the sums of one block take half of the SM's
// registers, and two blocks would leave none for anything else.
// ::::
//
// Compare the code with that of lesson {lesson}`18.5b`. There is no swizzle to compute, no fragment
// to load, and no edge test for the inputs. Lesson {lesson}`18.7` brings the stages back.
//
// ## Try it
// 1. Which thread and which register hold row 77, column 133 of the tile? Work it out from the
//    maps, and check with `store_pairs`.
// 2. Suppose that thread 0 announced only the bytes of $A$. When could the wait end? And what would
//    happen if it announced more bytes than the two boxes have?
// 3. (Needs a GPU.) Remove the `__syncthreads()` at the end of the loop. What could thread 0 now
//    overwrite? Stop the program if it hangs: a slow warp can miss a whole phase.
