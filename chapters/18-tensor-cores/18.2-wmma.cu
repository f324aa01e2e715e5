// %% needs: sm_80
// %%
// # Tensor cores from C++: WMMA
// The simplest way to use tensor cores is **WMMA**, which stands for warp matrix
// multiply-accumulate. It is a few C++ types and functions in the header `mma.h`. Is it enough to
// call them in place of our multiply-adds?

// %% fold: Includes
#include <mma.h>

#include "fp32_product.cuh"
#include "product_test.cuh"

// %%
// ## Fragments
// WMMA works on matrices of 16×16 elements, which lie in the registers of a whole warp. Each lane
// holds 8 of the 256 elements, in a variable called a **fragment**. WMMA does not tell us which 8
// they are. So we use a fragment through four functions, which all 32 lanes must call together.
//
// :::{diagram} wmma-calls
// The life of a fragment. The two loads and `mma_sync` are repeated for every 16 values of $k$,
// while the accumulator stays in registers.
// :::
//
// A fragment's type gives its role, the shape of the product, the type of its elements, and their
// order in memory. WMMA computes $AB$ and we want $AB^T$. Reading a row-major matrix as
// column-major gives its transpose, so we declare $B$ as `col_major`.

namespace wmma = nvcuda::wmma;
using AFragment = wmma::fragment<wmma::matrix_a, 16, 16, 16, bf16, wmma::row_major>;
using BFragment = wmma::fragment<wmma::matrix_b, 16, 16, 16, bf16, wmma::col_major>;
using SumFragment = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

constexpr int warps = 4;  // In a block. They stand in a square of two by two.

// %%
// `load_matrix_sync` takes the address of the first element and the **stride**, which is the
// distance in elements from one row to the next. It always reads all 256 elements. So at the edge
// of a matrix, we first copy the elements that exist into shared memory, with zeros for the rest.
// The results pass through shared memory too, because they must be rounded to BF16.

/// Loads 16 × 16 elements of a band, from column `start` on. A whole warp must call it.
template <class Fragment>
__device__ void load_fragment(Fragment& fragment, const Band& band, int start) {
  if (band.has(15, start + 15)) return wmma::load_matrix_sync(fragment, band.at(0, start), band.k);

  __shared__ __align__(32) uint4 edges[warps][32];
  uint4* const edge = edges[threadIdx.x / 32];
  const int lane = threadIdx.x % 32;
  edge[lane] = band.chunk_or_zeros(lane / 2, start + lane % 2 * 8);
  __syncwarp();
  wmma::load_matrix_sync(fragment, reinterpret_cast<bf16*>(edge), 16);
  __syncwarp();
}

/// Rounds 16 × 16 sums, and stores those that are inside C. A whole warp must call it.
__device__ inline void store_fragment(const SumFragment& sums, const Product& product, int top,
                                      int left) {
  __shared__ __align__(32) float results[warps][16 * 16];
  float* const mine = results[threadIdx.x / 32];
  wmma::store_matrix_sync(mine, sums, 16, wmma::mem_row_major);
  __syncwarp();
  for (int i = 2 * (threadIdx.x % 32); i < 16 * 16; i += 2 * 32) {
    product.store_pair(top + i / 16, left + i % 16, mine[i], mine[i + 1]);
  }
  __syncwarp();
}

// %%
// ## Straight from global memory
// The first kernel is the naive product of lesson {lesson}`4.3`, with a warp in place of each
// thread and a 16×16 matrix in place of each number.

/// Computes 16 × 16 elements of C in each warp.
__global__ void multiply_direct(Product product) {
  const int warp = threadIdx.x / 32;
  const int top = blockIdx.y * 32 + warp / 2 * 16;
  const int left = blockIdx.x * 32 + warp % 2 * 16;
  SumFragment sums;
  wmma::fill_fragment(sums, 0.0f);
  for (int start = 0; start < product.k; start += 16) {
    AFragment a;
    BFragment b;
    load_fragment(a, product.a_band(top), start);
    load_fragment(b, product.b_band(left), start);
    wmma::mma_sync(sums, a, b, sums);
  }
  store_fragment(sums, product, top, left);
}

// %%
// ::::{predict} This kernel uses tensor cores, like cuBLAS. Will it reach half of cuBLAS's speed?
// :::{claim} direct_ratio < 0.1 and direct_rate < 2 * fp32_rate
// :capability: == 9.0
// No. It reaches {value}`direct_rate`, or {value}`direct_ratio` of cuBLAS. That is close to the
// kernel with no tensor cores, which reaches {value}`fp32_rate`.
// :::
//
// Each `mma_sync` does 8,192 operations and needs 1,024 new bytes. That is only 8 operations for
// each byte ({lesson}`5.1`), so the tensor cores spend nearly all their time waiting for data.
// ::::
//
// ## Shared tiles and warp tiles
// We reuse data in the same two ways as in lesson {lesson}`6.4b`. A block computes a tile of
// 128×128 elements, from **slices** of $A$ and $B$ that it copies to shared memory. And each warp
// keeps a **warp tile** of 64×64 sums in registers.
//
// :::{diagram} warp-tiles
// Each small square is a fragment of 16×16 elements. A *quarter* of a slice is 16 of its columns.
// For each quarter, warp 3 loads four fragments of $A$ and four of $B$, and uses them in 16
// products.
// :::
//
// A slice has 64 columns, its **depth**. Its rows are then 128 bytes long, so eight threads copy a
// row, with one chunk each.

constexpr int block_tile = 128;
constexpr int warp_tile = 64;
constexpr int depth = 64;
constexpr int block_size = 32 * warps;

/// Copies the columns of a band from `start` on into a slice. The whole block must call it.
__device__ inline void copy_slice(bf16 (&slice)[block_tile][depth], const Band& band, int start) {
  const int column = threadIdx.x % 8 * 8;
#pragma unroll
  for (int first_row = 0; first_row < block_tile; first_row += block_size / 8) {
    const int row = first_row + threadIdx.x / 8;
    *reinterpret_cast<uint4*>(&slice[row][column]) = band.chunk_or_zeros(row, start + column);
  }
}

/// Adds to a warp tile the product of 64 × 16 elements at `a` and as many at `b`, in two slices.
__device__ inline void multiply_quarter(SumFragment (&sums)[4][4], const bf16* a, const bf16* b) {
  AFragment from_a[4];
  BFragment from_b[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    wmma::load_matrix_sync(from_a[i], a + 16 * i * depth, depth);
    wmma::load_matrix_sync(from_b[i], b + 16 * i * depth, depth);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
#pragma unroll
    for (int j = 0; j < 4; ++j) wmma::mma_sync(sums[i][j], from_a[i], from_b[j], sums[i][j]);
  }
}

/// Computes 128 × 128 elements of C in each block, with WMMA.
static __global__ void __launch_bounds__(block_size, 2) multiply_wmma(Product product) {
  __shared__ __align__(128) bf16 a_slice[block_tile][depth];
  __shared__ __align__(128) bf16 b_slice[block_tile][depth];
  const int top = blockIdx.y * block_tile;
  const int left = blockIdx.x * block_tile;
  const int warp_top = threadIdx.x / 32 / 2 * warp_tile;
  const int warp_left = threadIdx.x / 32 % 2 * warp_tile;
  SumFragment sums[4][4];
#pragma unroll
  for (int i = 0; i < 16; ++i) wmma::fill_fragment(sums[i / 4][i % 4], 0.0f);

  for (int start = 0; start < product.k; start += depth) {
    copy_slice(a_slice, product.a_band(top), start);
    copy_slice(b_slice, product.b_band(left), start);
    __syncthreads();
#pragma unroll
    for (int column = 0; column < depth; column += 16) {
      multiply_quarter(sums, &a_slice[warp_top][column], &b_slice[warp_left][column]);
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    store_fragment(sums[i / 4][i % 4], product, top + warp_top + i / 4 * 16,
                   left + warp_left + i % 4 * 16);
  }
}

// %% fold: Launching, checking, counting and timing
/// One block for each square tile of C with this `side`.
inline dim3 grid_for(const Product& product, int side) {
  return dim3(wb::blocks_for(product.n, side), wb::blocks_for(product.m, side));
}

/// Launches the WMMA kernel with shared tiles.
inline void launch_wmma(const Product& product) {
  multiply_wmma<<<grid_for(product, block_tile), block_size>>>(product);
}

/// Launches the kernel that reads global memory.
void launch_direct(const Product& product) {
  multiply_direct<<<grid_for(product, 32), block_size>>>(product);
}

int main() {
  const Version direct{"direct", "WMMA from global memory", launch_direct};
  const Version shared{"wmma", "WMMA with shared tiles", launch_wmma};
  for (const Version& version : {direct, shared}) {
    check_awkward_shapes(version);
    const Shape shape{128, 128, 64};
    const wb::Counts counts = check_shape(version, shape);
    wb::value(version.name + "_intensity", shape.operations() / (32 * counts.global_load_sectors));
  }
  compare_with_cublas({{"fp32", "FP32 register tiles", launch_fp32}, direct, shared});
}

// %%
// ## The gain
// The simulator counts {value}`wmma_intensity` operations for each byte that this kernel loads from
// global memory. For the first kernel it counts {value}`direct_intensity`.
//
// :::{output} rates
// :::
//
// :::{claim} wmma_rate > 2 * direct_rate and gain > 2.5
// :capability: == 9.0
// With shared tiles, WMMA reaches {value}`wmma_rate`, which is {value}`gain` times the speed of the
// FP32 kernel.
// :::
//
// That is still only {value}`wmma_ratio` of cuBLAS. All the remaining steps in this chapter deal
// with one difficulty: bringing data to the tensor cores as fast as they can use it. For that we
// need to know what is inside a fragment, which lesson {lesson}`18.3` finds out.
//
// ## Try it
// 1. Declare `BFragment` as `row_major`. What product does the first kernel compute now, and what
//    does the test say?
// 2. In `multiply_direct`, put `if (threadIdx.x % 32 == 0)` before `mma_sync`. What does the
//    simulator report?
// 3. Remove the second `__syncthreads()` from `multiply_wmma`. Which two lines race?
// 4. Count the registers that a lane needs for a warp tile of 64×64 sums. Could a warp have 128×64?
