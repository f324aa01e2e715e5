// %% needs: sm_80
// %%
// # The fastest product with mma.sync
// After lesson {lesson}`18.5`, the slices arrive before they are needed. But a warp issues its
// instructions in order, and whenever it issues something other than `mma.sync`, its tensor core
// may run out of work. How far do we get if we remove or hide those other instructions? This lesson
// makes four changes.

// %% fold: Includes
#include "async_product.cuh"
#include "product_test.cuh"
#include "tile_order.cuh"

// %%
// ## 1. A wider tile
// A block tile of 128×256 does twice the arithmetic of 128×128, but copies only one and a half
// times the data. It has eight warps, and its three stages take 144 KB. Not every GPU has that
// much, so the width is a template parameter. A block has one thread for each column of its tile.
//
// ## 2. No edge tests for inner tiles
// `start_copies` tests every chunk against the edges of the matrix. Yet nearly all slices lie
// wholly inside. So we compile the copy twice, with and without the tests. We also cut a slice's
// copies into **parts**, which the next change needs.

/// Starts one of the `parts` of a slice's copies. The whole block of `threads` must call it.
template <int rows, int threads, bool test_edges>
__device__ void start_part(bf16* slice, const Band& band, int start, int part, int parts) {
  constexpr int rows_at_once = threads / 8;
  constexpr int copies = rows / rows_at_once;
  const int row = threadIdx.x / 8;
  const int chunk = threadIdx.x % 8;
#pragma unroll
  for (int i = part * copies / parts; i < (part + 1) * copies / parts; ++i) {
    const int down = i * rows_at_once;
    bf16* const to = slice + swizzle(row, chunk) + down * depth;
    if constexpr (test_edges) {
      const bool inside = band.has(row + down, start + 8 * chunk);
      cp_async_or_zeros(to, inside ? band.at(row + down, start + 8 * chunk) : band.matrix, inside);
    } else {
      cp_async(to, band.at(row, 8 * chunk) + start + down * band.k);
    }
  }
}

// %%
// ## 3. Loads between the products
// After a barrier, a warp must wait for its first `ldmatrix` before it can multiply. We avoid that
// with the software pipeline of lesson {lesson}`6.4e`. There are two sets of fragments, and the
// warp loads one while it multiplies the other. We also spread the copies over the slice's first
// three quarters, so that they do not hold up the products all at once.
//
// :::{diagram} quarters
// One iteration of the loop, for slice $s$. The barrier has moved to just before the last quarter.
// When a warp passes it, the fragments for 32 more products are already in its registers.
// :::

/// One thread's view of its block's pipeline.
template <int width>
struct Pipeline {
  Stage<width>* ring;        ///< The stages in shared memory.
  Band a;                    ///< The block's rows of A.
  Band b;                    ///< The block's rows of B.
  int slices;                ///< How many there are in a band.
  int reading = 0;           ///< The stage of the current slice.
  int writing = stages - 1;  ///< The stage of the previous one, which is free.

  /// The first row of this warp's tile in the block tile.
  __device__ static int warp_top() { return threadIdx.x / 32 / (width / warp_tile) * warp_tile; }

  /// Its first column.
  __device__ static int warp_left() { return threadIdx.x / 32 % (width / warp_tile) * warp_tile; }

  /// Starts one part of the copies of `slice`. The last part ends the slice's group.
  template <bool test_edges>
  __device__ void fetch(int slice, int stage, int part, int parts) const {
    if (!test_edges || slice < slices) {
      start_part<block_tile, width, test_edges>(ring[stage].a, a, slice * depth, part, parts);
      start_part<width, width, test_edges>(ring[stage].b, b, slice * depth, part, parts);
    }
    if (part == parts - 1) cp_async_commit();
  }

  /// Loads this warp's fragments for one quarter of a stage.
  __device__ void load(Fragments& fragments, int stage, int quarter) const {
    load_fragments(fragments, &ring[stage].a[warp_top() * depth],
                   &ring[stage].b[warp_left() * depth], quarter);
  }

  /// Multiplies one slice. `fragments[0]` holds its first quarter, and afterwards the next slice's.
  template <bool test_edges>
  __device__ void multiply(WarpSums& sums, Fragments (&fragments)[2], int slice) {
    const int next = reading + 1 == stages ? 0 : reading + 1;
#pragma unroll
    for (int quarter = 0; quarter < 4; ++quarter) {
      if (quarter < 3) {
        load(fragments[(quarter + 1) % 2], reading, quarter + 1);
        fetch<test_edges>(slice + stages - 1, writing, quarter, 3);
      } else {
        cp_async_wait<stages - 2>();
        __syncthreads();
        if (!test_edges || slice + 1 < slices) load(fragments[0], next, 0);
      }
      multiply_fragments(sums, fragments[quarter % 2]);
    }
    writing = reading;
    reading = next;
  }
};

// %%
// ## 4. Wide stores
// The code that stores the results is called the **epilogue**. In ours, each store of a warp writes
// 16 bytes in each of eight rows, which is half a sector in each ({lesson}`6.2a`). So the warp now
// puts its tile into shared memory first, where the stages are no longer needed. Then eight lanes
// write a whole row of 128 bytes.

/// Stores a warp tile by way of `buffer`, which has room for its 64 × 64 elements.
__device__ void store_whole_rows(const WarpSums& sums, bf16* buffer, const Product& product,
                                 int top, int left) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      const float* const pair = &sums[i / 2][j][i % 2 * 2];
      bf16* const place = buffer + swizzle(8 * i + lane / 4, j) + lane % 4 * 2;
      *reinterpret_cast<unsigned*>(place) = pack_bf16(pair[0], pair[1]);
    }
  }
  __syncwarp();
  const int column = left + lane % 8 * 8;
#pragma unroll
  for (int i = 0; i < warp_tile / 4; ++i) {
    const int row = 4 * i + lane / 8;
    if (top + row < product.m && column < product.n) {
      *reinterpret_cast<uint4*>(&product.c[(top + row) * product.n + column]) =
          *reinterpret_cast<const uint4*>(&buffer[swizzle(row, lane % 8)]);
    }
  }
}

// %%
// ## The kernel
// The first loop runs for as long as the slice that it fetches needs no tests. The second loop does
// the rest. `tile_at` hands out the tiles in an order that suits the L2 cache, which lesson
// {lesson}`18.7` explains.

/// Computes 128 × `width` elements of C in each block of `width` threads.
template <int width>
__global__ void __launch_bounds__(width, width == 128 ? 2 : 1) multiply_tuned(Product product) {
  extern __shared__ __align__(128) unsigned char shared_bytes[];
  const Tile tile = tile_at(blockIdx.x, (product.m + block_tile - 1) / block_tile,
                            (product.n + width - 1) / width, 16);
  const int top = tile.row * block_tile;
  const int left = tile.column * width;
  Pipeline<width> pipeline{reinterpret_cast<Stage<width>*>(shared_bytes), product.a_band(top),
                           product.b_band(left), (product.k + depth - 1) / depth};
  WarpSums sums = {};
  Fragments fragments[2];

#pragma unroll
  for (int slice = 0; slice < stages - 1; ++slice)
    pipeline.template fetch<true>(slice, slice, 0, 1);
  cp_async_wait<stages - 2>();
  __syncthreads();
  pipeline.load(fragments[0], 0, 0);

  int slice = 0;
  if (top + block_tile <= product.m && left + width <= product.n) {
    for (; slice + stages - 1 < product.k / depth; ++slice) {
      pipeline.template multiply<false>(sums, fragments, slice);
    }
  }
  for (; slice < pipeline.slices; ++slice) pipeline.template multiply<true>(sums, fragments, slice);

  __syncthreads();
  bf16* const buffer =
      reinterpret_cast<bf16*>(shared_bytes) + threadIdx.x / 32 * warp_tile * warp_tile;
  store_whole_rows(sums, buffer, product, top + pipeline.warp_top(), left + pipeline.warp_left());
}

// %% fold: Choosing the width, and checking, counting and timing
/// The shared memory that a block needs.
template <int width>
constexpr int ring_bytes = stages * sizeof(Stage<width>);

/// Launches one block for each tile of C.
template <int width>
void launch_tuned(const Product& product) {
  constexpr int bytes = ring_bytes<width>;
  WB_CUDA(cudaFuncSetAttribute(multiply_tuned<width>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               bytes));
  const int tiles = wb::blocks_for(product.m, block_tile) * wb::blocks_for(product.n, width);
  multiply_tuned<width><<<tiles, width, bytes>>>(product);
}

int main() {
  int most_bytes = 0;
  WB_CUDA(cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  const Version previous{"async", "Three stages", launch_async};
  const Version narrow{"narrow", "Tuned, 128 × 128", launch_tuned<128>};
  const Version top =
      most_bytes >= ring_bytes<256>
          ? Version{"top", "Tuned, 128 × 256", launch_tuned<256>}
          : Version{"top", "Tuned, 128 × 128 again (no room for more)", launch_tuned<128>};
  check_awkward_shapes(narrow);
  check_awkward_shapes(top);

  // At this shape the tiles are inner ones, so both loops run.
  wb::Table table{.name = "counts",
                  .columns = {"Kernel", "Sectors loaded", "Sectors stored"},
                  .caption = "Counted for a product of 128 × 256 × 192."};
  for (const Version& version : {previous, top}) {
    const wb::Counts counts = check_shape(version, {128, 256, 3 * depth});
    table.add({version.label, counts.global_load_sectors, counts.global_store_sectors});
  }
  wb::show(table);
  compare_with_cublas({previous, narrow, top});
  compare_other_shapes({top});
}

// %%
// ## The gain
// The simulator sees two of the changes. The wider tile loads fewer sectors, and the new epilogue
// writes each sector once instead of twice.
//
// :::{output} counts
// :::
//
// :::{output} rates
// :::
//
// :::{claim} gain > 1.1
// :capability: == 9.0
// The tuned kernel reaches {value}`top_rate`, which is {value}`gain` times the speed of the last
// step.
// :::
//
// :::{claim} top_ratio >= 0.5
// :capability: == 9.0
// That is {value}`top_ratio` of cuBLAS, and so above [our floor for H100-class
// GPUs](../ladders.md), which is 0.5. The goal is 0.65.
// :::
//
// :::{claim} narrow_rate - async_rate > top_rate - narrow_rate
// :capability: == 9.0
// The wider tile gives only the smaller part of the gain. With tiles of 128×128, the tuned kernel
// already reaches {value}`narrow_ratio` of cuBLAS.
// :::
//
// ::::{predict} Will the ratio to cuBLAS be about the same if $C$ has only 512×512 elements?
// :::{output} shapes
// We call the shape in the middle the *odd shape*. Its sizes are not multiples of the tile, and we
// did not tune for it.
// :::
//
// :::{claim} top_small_ratio < 0.7 * top_ratio
// :capability: == 9.0
// :acknowledged: h100-80gb-hbm3
// No, it usually falls far. But the small product's timing is short and noisy, so a disturbed run
// can hide most of the fall. In this run the ratio is {value}`top_small_ratio`. At the odd shape it
// is {value}`top_odd_ratio`, and at the large one {value}`top_large_ratio`.
// :::
//
// The small $C$ has only eight of our wide tiles, so at most eight SMs have any work. cuBLAS has
// many kernels, and can choose one with smaller tiles.
// ::::
//
// What remains is hard to remove. Every input still passes through `ldmatrix` and the registers,
// and the warps that multiply must also compute every address. On GPUs of capability 8.x, cuBLAS
// has to work in the same way. On an H100 it uses newer instructions, which are the subject of
// lesson {lesson}`18.6`.
//
// ## Try it
// 1. Remove the `__syncwarp()` from `store_whole_rows`. Which accesses does the simulator report?
// 2. In the first loop's condition, replace `product.k / depth` by `pipeline.slices`. Add a call of
//    `check_shape` for `top` that finds the mistake.
// 3. (Needs a GPU.) Delete the first loop, so that every copy is tested. What do the tests cost?
// 4. (Needs a GPU.) Call `store_warp_tile` in place of `store_whole_rows`. Does that matter more
//    for a small $k$ or for a large one?
