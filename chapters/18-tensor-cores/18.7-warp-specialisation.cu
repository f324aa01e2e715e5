// %% needs: sm_90a
// %%
// # Warp specialisation
// In lesson {lesson}`18.6`, the TMA and the tensor cores take turns. Both work without the help of
// threads, so both could be busy all the time. How do we arrange that?

// %% fold: Includes, and the kernel of the last lesson
#include <algorithm>

#include "hopper_tile.cuh"
#include "product_test.cuh"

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

// %%
// ## Producers and consumers
// So far, all the warps of a block have run the same code. With **warp specialisation** they get
// different jobs. One warpgroup, the **producer**, only starts copies. Two others, the
// **consumers**, only multiply. A ring of four stages lies between producer and consumers, and the
// loop has no `__syncthreads()`.
//
// Each stage has two mbarriers instead. The consumers wait at `full` until the stage's slices have
// arrived. The producer waits at `empty` until both consumers have finished reading them.
//
// :::{diagram} ring
// The consumers are multiplying slice 5. Slice 6 is ready and slice 7 is on its way. They have
// released stage 0, so the producer can ask for slice 8.
// :::

constexpr int stages = 4;
constexpr int consumers = 2;
constexpr int block_size = (1 + consumers) * warpgroup_size;

/// The ring in shared memory.
struct alignas(1024) Stages {
  bf16 a[stages][tile_rows * depth];     ///< Slices of A.
  bf16 b[stages][tile_columns * depth];  ///< Slices of B.
  Mbarrier full[stages];                 ///< Wait for the producer and its bytes.
  Mbarrier empty[stages];                ///< Wait for one thread of each consumer.
};

// %%
// A `Ring` holds the number of the current stage, and a parity that changes with each trip round
// the ring. On trip $t$, a consumer waits for the end of phase $t$ of `full`. The producer waits
// for the end of phase $t - 1$ of `empty`, which has the other parity. On the first trip that wait
// passes at once, which is right, because all the stages start empty.

/// Copies every slice for the tile at (`top`, `left`). One thread calls it.
__device__ inline void produce(Stages& shared, Ring<stages>& ring, const CUtensorMap& a,
                               const CUtensorMap& b, int top, int left, int slices) {
  for (int slice = 0; slice < slices; ++slice, ring.advance()) {
    shared.empty[ring.stage].wait(ring.parity ^ 1);
    Mbarrier& full = shared.full[ring.stage];
    full.arrive_expecting(slice_bytes);
    tma_load(shared.a[ring.stage], a, {slice * depth, top}, full);
    tma_load(shared.b[ring.stage], b, {slice * depth, left}, full);
  }
}

// %%
// A consumer does not wait for the products that it has just started. It waits for those of the
// slice before, and then releases that slice's stage. In this way the tensor cores always have
// their next work in the queue.

/// Computes the 64 rows of a tile that belong to `consumer`. Its whole warpgroup must call it.
__device__ inline void consume(GroupSums& sums, Stages& shared, Ring<stages>& ring, int consumer,
                               int slices) {
  const auto release = [&](int stage) {
    if (threadIdx.x % warpgroup_size == 0) shared.empty[stage].arrive();
  };
  int previous = 0;
  for (int slice = 0; slice < slices; ++slice, ring.advance()) {
    shared.full[ring.stage].wait(ring.parity);
    start_products(sums, &shared.a[ring.stage][consumer * 64 * depth], shared.b[ring.stage],
                   slice == 0);
    wgmma_wait<1>();
    if (slice > 0) release(previous);
    previous = ring.stage;
  }
  wgmma_wait<0>();
  pin(sums);
  release(previous);
}

// %%
// ## Persistent blocks, and the order of the tiles
// A new block must wait for its first slice, and a finishing block loads nothing while it stores. A
// **persistent kernel** ({lesson}`17.2`) can load during both. We launch one block for each SM, and
// each takes one tile after another. Its producer then fills the ring for the next tile while its
// consumers still store the previous one.
//
// The order of the tiles matters too. Tiles in one row need the same band of $A$, and tiles in one
// column need the same band of $B$. If they run at the same time, one of them fetches a slice from
// DRAM and the others find it in the L2 cache. So the tiles that run together should form a square,
// and not a long row. We take the rows of tiles in **groups**, and go through each group column by
// column.
//
// :::{diagram} tile-order
// Each cell is a tile, with its number. Suppose that the nine orange ones run together. Row by row,
// they need ten bands. In groups of three rows, they need only six.
// :::

/// A tile's place among the tiles of C.
struct Tile {
  int row;     ///< Counted in tiles.
  int column;  ///< Likewise.
};

/// Finds tile number `index` among `rows` × `columns` tiles, in groups of `group_rows` rows.
__device__ inline Tile tile_at(int index, int rows, int columns, int group_rows) {
  const int group = index / (group_rows * columns);
  const int in_group = index % (group_rows * columns);
  const int height = min(group_rows, rows - group * group_rows);  // The last group may be lower.
  const int column = in_group / height;
  // Every second group runs backwards, so that it starts with the bands of B that were just used.
  return {group * group_rows + in_group % height, group % 2 == 0 ? column : columns - 1 - column};
}

// %%
// ## The kernel
// All the threads of a block start with the same number of registers. A consumer needs many and the
// producer needs few, so Hopper lets a warpgroup give registers up, and lets another take them.

/// Computes tiles of C until none is left. The grid may have any number of blocks.
static __global__ void __launch_bounds__(block_size, 1)
    multiply_specialised(const __grid_constant__ CUtensorMap a,
                         const __grid_constant__ CUtensorMap b, Product product, int group_rows) {
  extern __shared__ __align__(1024) unsigned char shared_bytes[];
  Stages& shared = *reinterpret_cast<Stages*>(shared_bytes);
  if (threadIdx.x == 0) {
    for (int stage = 0; stage < stages; ++stage) {
      shared.full[stage].init(1);
      shared.empty[stage].init(consumers);
    }
    fence_for_tma();
  }
  __syncthreads();

  const int rows = (product.m + tile_rows - 1) / tile_rows;
  const int columns = (product.n + tile_columns - 1) / tile_columns;
  const int slices = (product.k + depth - 1) / depth;
  const int warpgroup = warpgroup_index();
  Ring<stages> ring;
  if (warpgroup == 0) {
    lower_registers<40>();
    if (threadIdx.x != 0) return;
    for (int index = blockIdx.x; index < rows * columns; index += gridDim.x) {
      const Tile tile = tile_at(index, rows, columns, group_rows);
      produce(shared, ring, a, b, tile.row * tile_rows, tile.column * tile_columns, slices);
    }
  } else {
    raise_registers<232>();
    const int warp = threadIdx.x / 32 - 4;  // Among the consumers' eight.
    GroupSums sums;
    for (int index = blockIdx.x; index < rows * columns; index += gridDim.x) {
      const Tile tile = tile_at(index, rows, columns, group_rows);
      consume(sums, shared, ring, warpgroup - 1, slices);
      store_pairs(sums, product, tile.row * tile_rows + 16 * warp, tile.column * tile_columns);
    }
  }
}

// %% fold: Launching it in three ways, and checking and timing
/// The number of SMs of the device.
inline int count_sms() {
  int sms = 0;
  WB_CUDA(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  return sms;
}

/// Launches one block for each SM if `persistent`, and otherwise one for each tile.
template <bool persistent, int group_rows>
void launch_specialised(const Product& product) {
  const CUtensorMap a = make_tensor_map(product.a, product.m, product.k, tile_rows);
  const CUtensorMap b = make_tensor_map(product.b, product.n, product.k, tile_columns);
  WB_CUDA(cudaFuncSetAttribute(multiply_specialised, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               sizeof(Stages)));
  const int tiles = wb::blocks_for(product.m, tile_rows) * wb::blocks_for(product.n, tile_columns);
  const int blocks = persistent ? std::min(tiles, count_sms()) : tiles;
  multiply_specialised<<<blocks, block_size, sizeof(Stages)>>>(a, b, product, group_rows);
}

int main() {
  const Version specialised{"specialised", "Producer and consumers", launch_specialised<false, 1>};
  const Version persistent{"persistent", "Persistent blocks", launch_specialised<true, 1>};
  const Version grouped{"grouped", "Groups of 16 rows", launch_specialised<true, 16>};
  for (const Version& version : {specialised, persistent, grouped}) check_awkward_shapes(version);
  compare_with_cublas({{"simple", "One stage", launch_simple}, specialised, persistent, grouped});
}

// %%
// ## The gain
// We launch this one kernel in three ways: with a block for each tile, then with persistent blocks,
// and then also with groups of 16 rows of tiles.
//
// ::::{predict} Which gains most: the ring with its producer, the persistent blocks, or the groups?
// :::{output} rates
// :::
//
// :::{claim} specialised_rate / simple_rate > grouped_rate / specialised_rate
// The ring, which removes a wait from every slice. It takes us from {value}`simple_ratio` to
// {value}`specialised_ratio` of cuBLAS.
// :::
//
// :::{claim} 0.95 < persistent_rate / specialised_rate < 1.05
// Persistent blocks alone gain little: the ratio is {value}`persistent_ratio`.
// :::
//
// They remove only one wait in each tile, and a tile has 64 slices here. That is probably why the
// gain is small. We keep them because lesson {lesson}`18.8` needs a block that goes on to another
// tile.
//
// :::{claim} grouped_rate > 1.03 * persistent_rate
// :acknowledged: h200
// The groups raise the ratio to {value}`grouped_ratio`.
// :::
//
// Together, $A$ and $B$ are larger than the L2 cache. In groups, the tiles that run together need a
// smaller part of both matrices. An H200 gains little from this, since its faster memory keeps up
// either way.
// ::::
//
// :::{claim} grouped_ratio > 0.8
// With all three changes, the kernel reaches {value}`grouped_rate`, where cuBLAS reaches
// {value}`baseline_rate`.
// :::
//
// The tensor cores still stop once in every tile, while the consumers store their sums. Lesson
// {lesson}`18.8` shortens that pause.
//
// ## Try it
// 1. On paper, list the stage and the two parities that are waited for, for slices 0 to 9. What
//    would happen if the producer waited for `ring.parity` itself?
// 2. An SM has 65,536 registers. Check that 40 for each producer thread and 232 for each consumer
//    thread fit. Could there be a third consumer?
// 3. (Needs a GPU.) Try two and three stages. How many does the kernel need?
// 4. (Needs a GPU.) Call `compare_other_shapes({persistent, grouped})`. At which shape do the
//    groups matter most?
