// %% needs: sm_80
// %%
// # Asynchronous copies and stages
// A block of lesson {lesson}`18.4` copies a slice, waits for it, multiplies, and only then asks for
// the next slice. While it waits, it gives the tensor cores nothing to do. How can it load and
// multiply at the same time?
//
// Lesson {lesson}`6.4d` held the next slice in registers. Here that would take 64 registers in each
// thread, beside 128 for the sums and 32 for the fragments. And one slice ahead may not be enough,
// because tensor cores can finish a slice in less time than a load takes.

// %% fold: Includes
#include "product_test.cuh"
#include "warp_tile.cuh"

// %%
// ## Copying without registers
// GPUs of capability 8.0 have an instruction that copies 16 bytes from global memory straight into
// shared memory. It is an **asynchronous copy**: the thread starts it and goes on at once.
// `mma.cuh` wraps it and its two companions.
//
// | Function | PTX | What it does |
// |---|---|---|
// | `cp_async(to, from)` | `cp.async.cg.shared.global [to], [from], 16` | Starts a copy. |
// | `cp_async_commit()` | `cp.async.commit_group` | Ends a **group** of copies. |
// | `cp_async_wait<n>()` | `cp.async.wait_group n` | Waits for all but the latest `n` groups. |
//
// A thread waits only for its own copies. So a barrier must follow the wait, before threads read
// what other threads have copied.
//
// ## A ring of stages
// We keep three buffers in shared memory, and use them in turn. Each is a **stage**, and the whole
// is a **multistage pipeline**. While the block multiplies one slice, the next two are on their
// way.
//
// :::{diagram} stages
// Slice 3 goes into the stage that slice 0 has just left. Each copy has the time of two products in
// which to arrive.
// :::
//
// Here is the pipeline on a tiny problem. Eight threads each add up one column of a matrix, row by
// row. A row plays the part of a slice, and two threads copy it.

constexpr int stages = 3;

/// Sums each of the eight columns of `in`, which has `rows` rows.
__global__ void sum_columns(const int* in, int rows, int* sums) {
  __shared__ __align__(16) int ring[stages][8];
  const auto fetch = [&](int row) {
    if (row < rows && threadIdx.x < 2) {
      cp_async(reinterpret_cast<bf16*>(&ring[row % stages][4 * threadIdx.x]),
               reinterpret_cast<const bf16*>(&in[8 * row + 4 * threadIdx.x]));
    }
    cp_async_commit();  // Even an empty group counts, so every row has exactly one.
  };
  for (int row = 0; row < stages - 1; ++row) fetch(row);
  int sum = 0;
  for (int row = 0; row < rows; ++row) {
    cp_async_wait<stages - 2>();  // Only the next row may still be on its way.
    __syncthreads();
    fetch(row + stages - 1);
    sum += ring[row % stages][threadIdx.x];
  }
  sums[threadIdx.x] = sum;
}

// %% fold: Recording a replay with five rows
/// Records the replay `ring`.
void replay_ring() {
  std::vector<int> numbers(5 * 8);
  std::vector<int> expected(8);
  for (int i = 0; i < 5 * 8; ++i) {
    numbers[i] = i / 8 * 10 + i % 8;
    expected[i % 8] += numbers[i];
  }
  const wb::DeviceBuffer<int> in(numbers);
  const wb::DeviceBuffer<int> sums(8);
  wb::show(wb::Replay{.name = "ring"}, [&] { sum_columns<<<1, 8>>>(in.data(), 5, sums.data()); });
  wb::check_equal("the sums of the columns", sums.to_host(), expected);
}

// %%
// :::{replay} ring
// The tens digit of a number is its row. Step on, and watch row 3 replace row 0. The replay shows
// each copy when it starts, but on a GPU the data may arrive at any time before the wait ends.
// :::
//
// The one barrier does two jobs. It tells each thread that everyone's copies of this row have
// arrived. It also tells it that everyone has finished with the previous row, whose stage `fetch`
// is about to overwrite.
//
// ## The product
// A stage holds a slice of $A$ and a slice of $B$. At the edges we use `cp_async_or_zeros`, a form
// of the same instruction that can write zeros in place of reading.

// %% fold: Loading fragments from swizzled slices, as before
/// Loads a warp's fragments for one quarter of a slice. Its 64 rows start at `a` and at `b`.
__device__ inline void load_fragments(Fragments& fragments, const bf16* a, const bf16* b,
                                      int quarter) {
  const int lane = threadIdx.x % 32;
  a += swizzle(lane % 16, 2 * quarter + lane / 16);
  b += swizzle(lane % 8 + lane / 16 * 8, 2 * quarter + lane / 8 % 2);
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    ldmatrix(fragments.a[i], a + 16 * i * depth);
    ldmatrix(fragments.b[i], b + 16 * i * depth);
  }
}

/// The slices for a block tile that is `width` columns wide.
template <int width>
struct Stage {
  bf16 a[block_tile * depth];  ///< Swizzled rows of A.
  bf16 b[width * depth];       ///< Swizzled rows of B.
};

/// Adds the product of a stage's slices to the warp tile at (`top`, `left`) of the block tile.
__device__ inline void multiply_slices(WarpSums& sums, const Stage<block_tile>& stage, int top,
                                       int left) {
#pragma unroll
  for (int quarter = 0; quarter < 4; ++quarter) {
    Fragments fragments;
    load_fragments(fragments, &stage.a[top * depth], &stage.b[left * depth], quarter);
    multiply_fragments(sums, fragments);
  }
}

// %%

/// Starts copying the columns of a band from `start` on. The whole block must call it.
__device__ inline void start_copies(bf16* slice, const Band& band, int start) {
  const int row = threadIdx.x / 8;
  const int chunk = threadIdx.x % 8;
#pragma unroll
  for (int down = 0; down < block_tile; down += block_size / 8) {
    const bool inside = band.has(row + down, start + 8 * chunk);
    const bf16* const from = inside ? band.at(row + down, start + 8 * chunk) : band.matrix;
    cp_async_or_zeros(&slice[swizzle(row, chunk) + down * depth], from, inside);
  }
}

/// Computes 128 × 128 elements of C in each block, with a ring of stages.
static __global__ void __launch_bounds__(block_size, 2) multiply_async(Product product) {
  extern __shared__ __align__(128) unsigned char shared_bytes[];
  auto* const ring = reinterpret_cast<Stage<block_tile>*>(shared_bytes);
  const int top = blockIdx.y * block_tile;
  const int left = blockIdx.x * block_tile;
  const int warp_top = threadIdx.x / 32 / 2 * warp_tile;
  const int warp_left = threadIdx.x / 32 % 2 * warp_tile;
  const int slices = (product.k + depth - 1) / depth;
  const auto fetch = [&](int slice) {
    if (slice < slices) {
      start_copies(ring[slice % stages].a, product.a_band(top), slice * depth);
      start_copies(ring[slice % stages].b, product.b_band(left), slice * depth);
    }
    cp_async_commit();
  };

  for (int slice = 0; slice < stages - 1; ++slice) fetch(slice);
  WarpSums sums = {};
  for (int slice = 0; slice < slices; ++slice) {
    cp_async_wait<stages - 2>();
    __syncthreads();
    fetch(slice + stages - 1);
    multiply_slices(sums, ring[slice % stages], warp_top, warp_left);
  }
  store_warp_tile(sums, product, top + warp_top, left + warp_left);
}

// %%
// Three stages take 96 KB. A block may have more than 48 KB only as dynamic shared memory, and only
// if we ask for it first ({lesson}`5.5`).

/// Launches one block for each tile of C.
inline void launch_async(const Product& product) {
  constexpr int bytes = stages * sizeof(Stage<block_tile>);
  WB_CUDA(cudaFuncSetAttribute(multiply_async, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  const dim3 grid(wb::blocks_for(product.n, block_tile), wb::blocks_for(product.m, block_tile));
  multiply_async<<<grid, block_size, bytes>>>(product);
}

// %% fold: The previous step, and checking, counting and timing both
/// Copies a swizzled slice through registers.
__device__ void copy_slice(bf16* slice, const Band& band, int start) {
  const int chunk = threadIdx.x % 8;
#pragma unroll
  for (int first_row = 0; first_row < block_tile; first_row += block_size / 8) {
    const int row = first_row + threadIdx.x / 8;
    *reinterpret_cast<uint4*>(&slice[swizzle(row, chunk)]) =
        band.chunk_or_zeros(row, start + 8 * chunk);
  }
}

/// The swizzled kernel of the last lesson, which has one stage.
__global__ void __launch_bounds__(block_size, 2) multiply_swizzled(Product product) {
  __shared__ __align__(128) Stage<block_tile> stage;
  const int top = blockIdx.y * block_tile;
  const int left = blockIdx.x * block_tile;
  const int warp_top = threadIdx.x / 32 / 2 * warp_tile;
  const int warp_left = threadIdx.x / 32 % 2 * warp_tile;
  WarpSums sums = {};
  for (int start = 0; start < product.k; start += depth) {
    copy_slice(stage.a, product.a_band(top), start);
    copy_slice(stage.b, product.b_band(left), start);
    __syncthreads();
    multiply_slices(sums, stage, warp_top, warp_left);
    __syncthreads();
  }
  store_warp_tile(sums, product, top + warp_top, left + warp_left);
}

/// Launches one block for each tile of C.
void launch_swizzled(const Product& product) {
  const dim3 grid(wb::blocks_for(product.n, block_tile), wb::blocks_for(product.m, block_tile));
  multiply_swizzled<<<grid, block_size>>>(product);
}

int main() {
  replay_ring();
  const std::vector<Version> versions = {
      {"swizzled", "One stage, through registers", launch_swizzled},
      {"async", "Three stages, cp.async", launch_async}};
  wb::Table table{.name = "counts",
                  .columns = {"Kernel", "Sectors loaded", "Barriers per warp"},
                  .caption = "Counted for one block and four slices."};
  for (const Version& version : versions) {
    const wb::Counts counts = check_shape(version, {32, 32, 4 * depth});
    table.add({version.label, counts.global_load_sectors, counts.barriers * 32 / block_size});
  }
  wb::show(table);
  check_awkward_shapes(versions.back());
  compare_with_cublas(versions);
}

// %%
// ## The gain
// ::::{predict} Does the new kernel load fewer bytes from global memory than the last one?
// :::{output} counts
// :::
//
// No, it loads exactly the same sectors. It only asks for them earlier, so it hides latency and
// saves no bandwidth. It does need just half as many barriers.
// ::::
//
// :::{output} rates
// :::
//
// :::{claim} async_ratio > 0.4 and gain > 1.15
// :capability: == 9.0
// With three stages the kernel reaches {value}`async_rate`, or {value}`async_ratio` of cuBLAS. That
// is {value}`gain` times the speed of one stage.
// :::
//
// The old kernel already had some overlap. Two of its blocks share an SM, and one can multiply
// while the other waits. Now a block hides its own waits, which lets lesson {lesson}`18.5b` give
// the whole SM to one larger block.
//
// ## Try it
// 1. In `sum_columns`, change the wait to `cp_async_wait<stages - 1>()`. What does the simulator
//    report?
// 2. Move `fetch(row + stages - 1)` above the barrier. Which row does a fast thread now overwrite
//    too early?
// 3. Move `cp_async_commit()` inside the `if`. Which row is now read too early, and why only that
//    one?
// 4. (Needs a GPU.) Try two stages, and four if your GPU has the shared memory. How many blocks fit
//    on an SM in each case?
