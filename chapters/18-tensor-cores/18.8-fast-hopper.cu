// %% needs: sm_90a
// %%
// # The fastest product: TMA stores and clusters
// Lesson {lesson}`18.7` reached {value}`grouped_ratio@18.7` of cuBLAS. Can we close the rest of the
// gap? This last step makes three changes. The first shortens the pause at the end of each tile.
// The second lets two SMs share what they load. The third hides most of what is left of the pause.

// %% fold: Includes
#include "product_test.cuh"
#include "specialised_product.cuh"

// %%
// ## The TMA stores the results
// After each tile, a consumer thread makes 64 small stores to global memory, and starts no product
// until it has issued them all. The TMA can do that work too, if the results are in shared memory.
//
// :::{diagram} tma-store
// One warp's 16 rows leave in four boxes. While the TMA reads one buffer, the warp fills the other.
// The warp does not wait for the last box to reach global memory.
// :::
//
// The function `store_rows` in `wgmma.cuh` first rounds a box's sums to BF16, with `pack_box`. Then
// it calls `store_box`, which does four things:
//
// 1. It waits until the TMA has finished reading the buffer's previous contents.
// 2. It fills the buffer with **`stmatrix`**. This is the reverse of `ldmatrix`: it stores four 8×8
//    matrices from the fragment layout, here into swizzled rows.
// 3. It calls `fence_for_tma`, without which the TMA might read old data.
// 4. Lane 0 starts the store. The TMA leaves out whatever lies beyond the edges of $C$.
//
// The ring takes 192 KB, and the buffers take 32 KB. That is nearly all that a block can have.

/// A block's shared memory.
struct alignas(1024) Shared {
  bf16 a[stages][tile_rows * depth];     ///< Slices of A.
  bf16 b[stages][tile_columns * depth];  ///< Slices of B.
  StoreBuffers c[4 * consumers];         ///< Two buffers for each warp of the consumers.
  Mbarrier full[stages];                 ///< Wait for the producer and its bytes.
  Mbarrier empty[stages];                ///< Wait for every consumer in the cluster.
};

// %%
// ## Two blocks share a slice
// A **cluster** is a small group of blocks that are sure to run at the same time, on neighbouring
// SMs. They can reach each other's shared memory. A block's number in its cluster is its **rank**.
//
// We give a cluster two tiles, one above the other, so both blocks need the same slices of $B$. The
// TMA can read a box once and write it into both blocks, which is called **multicast**. Each block
// asks for one half of the slice.
//
// :::{diagram} multicast
// Each block still receives 48 KB for a slice, but asks for only 32 KB. The traffic from the L2
// cache falls by a third.
// :::
//
// The functions below take the number of blocks in a cluster as a template parameter, so that we
// can time the kernel with and without clusters.

/// Copies every slice for the tile at (`top`, `left`). One thread of each block calls it.
template <int cluster_size>
__device__ void produce_tile(Shared& shared, Ring<stages>& ring, const CUtensorMap& a,
                             const CUtensorMap& b, int top, int left, int slices) {
  const int my_half = blockIdx.x % cluster_size * (tile_columns / 2);
  for (int slice = 0; slice < slices; ++slice, ring.advance()) {
    shared.empty[ring.stage].wait(ring.parity ^ 1);
    Mbarrier& full = shared.full[ring.stage];
    full.arrive_expecting(slice_bytes);  // This includes the half that the other block sends.
    tma_load(shared.a[ring.stage], a, {slice * depth, top}, full);
    if constexpr (cluster_size == 1) {
      tma_load(shared.b[ring.stage], b, {slice * depth, left}, full);
    } else {
      tma_multicast(&shared.b[ring.stage][my_half * depth], b, {slice * depth, left + my_half},
                    full);
    }
  }
}

// %%
// A producer now overwrites a stage in both blocks, so it must wait for all four consumers. Each
// consumer therefore arrives at the `empty` barrier of both blocks.

/// Tells every producer of the cluster that this consumer has finished with a stage.
template <int cluster_size>
__device__ void release(Mbarrier& empty) {
  const int thread = threadIdx.x % warpgroup_size;
  if constexpr (cluster_size == 1) {
    if (thread == 0) empty.arrive();
  } else {
    if (thread < cluster_size) empty.arrive_in_block(thread);
  }
}

// %%
// ::::{predict} Multicast saves a third of the loads. How much faster does it make the product?
// :::{claim} 0.95 < clusters_ratio / stores_ratio < 1.05
// For matrices of side 4,096 it makes no real difference. We reach {value}`stores_ratio:.2f` of cuBLAS
// without clusters, and {value}`clusters_ratio` with them.
// :::
//
// The ring was already hiding the loads, so the tensor cores set the speed.
//
// :::{claim} clusters_odd_ratio > 1.1 * stores_odd_ratio
// Clusters do help at the odd shape of lesson {lesson}`18.5b`. There they raise the ratio from
// {value}`stores_odd_ratio` to {value}`clusters_odd_ratio`.
// :::
//
// At that shape a row of $A$ or $B$ has 4,016 bytes, which is no multiple of 128. Most rows of a
// box then lie across two cache lines. That probably makes loads so expensive that saving some of
// them helps. We keep the clusters for such shapes.
// ::::
//
// ## Storing during the next tile
// The tensor cores are still idle while a consumer stores its four boxes. But a consumer has time
// to spare *during* a tile, since it mostly waits for its products. So it can store one tile's
// results while the next tile's products run.
//
// The next tile needs the 128 registers of the sums at once. So each thread first rounds its
// finished sums to BF16, two to a register, and **holds** them in 64 other registers.
//
// :::{diagram} held-results
// The end of one tile and the start of the next, not to scale. When the results are held, the
// tensor cores wait only for the rounding. A block's last tile has no next one, so it is stored at
// once.
// :::

/// A warp's finished rows, which wait in registers to be stored.
struct HeldRows {
  static constexpr int box_count = tile_columns / box_columns;  ///< In a warp's rows.
  PackedBox boxes[box_count];                                   ///< The rounded sums.
  Corner first;                                                 ///< Where they belong in C.
  bool waiting = false;                                         ///< False until a tile is finished.

  /// Takes over a finished tile's sums.
  __device__ void hold(const GroupSums& sums, Corner place) {
#pragma unroll
    for (int box = 0; box < box_count; ++box) pack_box(boxes[box], sums, box);
    first = place;
    waiting = true;
  }

  /// Stores a box in every second slice, and all that are left in the `last` slice.
  __device__ void store_some(int slice, int last, StoreBuffers& buffers,
                             const CUtensorMap& c) const {
    if (!waiting || slice >= 2 * box_count) return;
#pragma unroll
    for (int box = 0; box < box_count; ++box) {
      if (slice == min(2 * box + 1, last)) store_box(boxes[box], box, buffers, c, first);
    }
  }
};

/// Computes the 64 rows of a tile that belong to `consumer`. Its whole warpgroup must call it. It
/// calls `meanwhile` with the number of each slice, while that slice's products run.
template <int cluster_size, class Meanwhile>
__device__ void consume_tile(GroupSums& sums, Shared& shared, Ring<stages>& ring, int consumer,
                             int slices, Meanwhile meanwhile) {
  int previous = 0;
  for (int slice = 0; slice < slices; ++slice, ring.advance()) {
    shared.full[ring.stage].wait(ring.parity);
    start_products(sums, &shared.a[ring.stage][consumer * 64 * depth], shared.b[ring.stage],
                   slice == 0);
    wgmma_wait<1>();
    if (slice > 0) release<cluster_size>(shared.empty[previous]);
    previous = ring.stage;
    meanwhile(slice);
  }
  wgmma_wait<0>();
  pin(sums);
  release<cluster_size>(shared.empty[previous]);
}

// %%
// ## The kernel
// `cluster_sync` is a barrier for a whole cluster, and we need it twice. At the start, no block may
// use the other's mbarriers before they are set up. At the end, no block may leave while the other
// can still arrive at its mbarriers.
//
// The tiles are computed in *rounds*, in each of which every block takes one. The last round is
// often not full. So `launch` starts only as many blocks as it takes to finish in the same number
// of rounds. All three versions in this lesson are launched in that way.

/// Computes tiles of C until none is left. The blocks of a cluster take tiles one above the other.
template <int cluster_size, bool hold_results>
__device__ void compute_tiles(const CUtensorMap& a, const CUtensorMap& b, const CUtensorMap& c,
                              Shape shape) {
  extern __shared__ __align__(1024) unsigned char shared_bytes[];
  Shared& shared = *reinterpret_cast<Shared*>(shared_bytes);
  if (threadIdx.x == 0) {
    for (int stage = 0; stage < stages; ++stage) {
      shared.full[stage].init(1);
      shared.empty[stage].init(consumers * cluster_size);
    }
    fence_for_tma();
  }
  if constexpr (cluster_size > 1) {
    cluster_sync();
  } else {
    __syncthreads();
  }

  constexpr int cluster_rows = cluster_size * tile_rows;
  constexpr int group_rows = 16 / cluster_size;
  const int rows = (shape.m + cluster_rows - 1) / cluster_rows;
  const int columns = (shape.n + tile_columns - 1) / tile_columns;
  const int slices = (shape.k + depth - 1) / depth;
  const int cluster = blockIdx.x / cluster_size;
  const int clusters = gridDim.x / cluster_size;
  const int rank = blockIdx.x % cluster_size;
  const int warpgroup = warpgroup_index();
  Ring<stages> ring;
  if (warpgroup == 0) {
    lower_registers<40>();
    if (threadIdx.x == 0) {
      for (int index = cluster; index < rows * columns; index += clusters) {
        const Tile tile = tile_at(index, rows, columns, group_rows);
        const int top = tile.row * cluster_rows + rank * tile_rows;
        produce_tile<cluster_size>(shared, ring, a, b, top, tile.column * tile_columns, slices);
      }
    }
  } else {
    raise_registers<232>();
    const int warp = threadIdx.x / 32 - 4;  // Among the consumers' eight.
    GroupSums sums;
    HeldRows held;
    const auto store_held = [&](int slice) {
      held.store_some(slice, slices - 1, shared.c[warp], c);
    };
    for (int index = cluster; index < rows * columns; index += clusters) {
      const Tile tile = tile_at(index, rows, columns, group_rows);
      const int top = tile.row * cluster_rows + rank * tile_rows;
      consume_tile<cluster_size>(sums, shared, ring, warpgroup - 1, slices, store_held);
      const Corner place{tile.column * tile_columns, top + 16 * warp};
      if constexpr (hold_results) {
        held.hold(sums, place);
      } else {
        store_rows(sums, shared.c[warp], c, place);
      }
    }
    held.store_some(0, 0, shared.c[warp], c);  // No tile follows the last, so store it all now.
    if (threadIdx.x % 32 == 0) tma_store_wait<0>();
  }
  if constexpr (cluster_size > 1) cluster_sync();
}

/// The product with TMA stores.
__global__ void __launch_bounds__(block_size, 1)
    multiply_alone(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                   const __grid_constant__ CUtensorMap c, Shape shape) {
  compute_tiles<1, false>(a, b, c, shape);
}

/// The same in clusters of two blocks. The grid must have an even number of blocks.
template <bool hold_results>
__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(block_size, 1)
    multiply_in_clusters(const __grid_constant__ CUtensorMap a,
                         const __grid_constant__ CUtensorMap b,
                         const __grid_constant__ CUtensorMap c, Shape shape) {
  compute_tiles<2, hold_results>(a, b, c, shape);
}

// %% fold: Launching, checking and timing
/// Makes the tensor maps, and launches at most one block for each SM.
template <int cluster_size, bool hold_results = false>
void launch(const Product& product) {
  const Shape shape{product.m, product.n, product.k};
  const CUtensorMap a = make_tensor_map(product.a, shape.m, shape.k, tile_rows);
  const CUtensorMap b = make_tensor_map(product.b, shape.n, shape.k, tile_columns / cluster_size);
  const CUtensorMap c = make_tensor_map(product.c, shape.m, shape.n, 16);
  const int rows = wb::blocks_for(shape.m, cluster_size * tile_rows);
  const int columns = wb::blocks_for(shape.n, tile_columns);
  // More blocks would need as many rounds, and so would only use more power.
  const int rounds = wb::blocks_for(rows * columns, count_sms() / cluster_size);
  const int blocks = cluster_size * wb::blocks_for(rows * columns, rounds);
  const auto kernel = cluster_size == 1 ? multiply_alone : multiply_in_clusters<hold_results>;
  WB_CUDA(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  kernel<<<blocks, block_size, sizeof(Shared)>>>(a, b, c, shape);
}

int main() {
  const Version stores{"stores", "TMA stores", launch<1>};
  const Version clusters{"clusters", "and clusters", launch<2>};
  const Version top{"top", "and held results", launch<2, true>};
  for (const Version& version : {stores, clusters, top}) check_awkward_shapes(version);
  compare_with_cublas(
      {{"grouped", "Plain stores", launch_specialised<true, 16>}, stores, clusters, top});
  compare_other_shapes({stores, clusters, top});
}

// %%
// ## The gain
// :::{output} rates
// Each of our bars adds one change to the one before it. The first is the kernel of the last
// lesson.
// :::
//
// :::{claim} stores_ratio > grouped_ratio + 0.02
// TMA stores give most of the gain. They take us from {value}`grouped_ratio` to
// {value}`stores_ratio:.2f` of cuBLAS.
// :::
//
// :::{claim} top_ratio > clusters_ratio
// With clusters the ratio is {value}`clusters_ratio`, and holding the results raises it a little,
// to {value}`top_ratio:.2f`.
// :::
//
// :::{claim} top_ratio >= 0.95 and top_large_ratio >= 0.95
// :capability: == 9.0
// Our kernel reaches {value}`top_rate`, and cuBLAS {value}`baseline_rate`. For matrices of side
// 8,192 the ratio is {value}`top_large_ratio`. Both ratios are above [our floor for H100-class
// GPUs](../ladders.md), which is 0.95.
// :::
//
// :::{claim} top_ratio < 1.05
// :capability: == 9.0
// At side 4,096 we do not reach our goal, which is 1.05.
// :::
//
// ## Where it loses
// :::{output} shapes
// We did not tune for the odd shape, in the middle.
// :::
//
// :::{claim} top_odd_ratio > 0.9
// :capability: == 9.0
// At the odd shape we are about level with cuBLAS: the ratio is {value}`top_odd_ratio`.
// :::
//
// :::{claim} top_small_ratio < 0.5
// :capability: == 9.0
// We lose badly when $C$ is small. At 512×512 it has only eight tiles, most SMs are idle, and the
// ratio is {value}`top_small_ratio`.
// :::
//
// So in your own programs, call cuBLAS, which has a kernel for every shape. Write your own when you
// need something that it does not offer, such as the fused attention of lesson {lesson}`20.4`.
//
// ## The whole ladder
// | Lesson | What changes | Speed relative to cuBLAS |
// |---|---|---|
// | {lesson}`18.1` | FP32 register tiles | {value}`fp32_ratio@18.1` |
// | {lesson}`18.2` | WMMA with shared tiles | {value}`wmma_ratio@18.2` |
// | {lesson}`18.3` | `ldmatrix` and `mma.sync` | {value}`mma_ratio@18.3` |
// | {lesson}`18.4` | Swizzled slices | {value}`swizzled_ratio@18.4` |
// | {lesson}`18.5` | Three stages with `cp.async` | {value}`async_ratio@18.5` |
// | {lesson}`18.5b` | A tuned loop and a wider tile | {value}`top_ratio@18.5b` |
// | {lesson}`18.6` | A new start: TMA and `wgmma`, one stage | {value}`simple_ratio@18.6` |
// | {lesson}`18.7` | Warp specialisation and groups of tiles | {value}`grouped_ratio@18.7` |
// | This one | TMA stores, clusters and held results | {value}`top_ratio:.2f` |
//
// Up to the clusters, our Hopper steps use the ideas in the worklog of
// [pranjalssh/fast.cu](https://github.com/pranjalssh/fast.cu).
//
// ## Try it
// 1. When $m$ is 1, the tile of the block with rank 1 lies wholly outside $C$. Why must that block
//    not return early?
// 2. For matrices of side 4,096, count the tiles. If there are 132 SMs, how many rounds do they
//    need, and how many blocks does `launch` start?
// 3. (Needs a GPU.) Change $k$ of the odd shape in `product_test.cuh` from 2,008 to 2,048. Do
//    clusters still help?
// 4. (Needs a GPU.) Make `fill_randomly` write zeros. The instructions are the same, so why might
//    both rates rise? Watch the power and the clock with `nvidia-smi`.
