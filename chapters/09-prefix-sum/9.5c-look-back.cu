// %%
// # A single pass: decoupled look-back
// The scan in lesson {lesson}`9.5b` visits every tile twice. On the first visit, a block does not
// yet know the sum of the tiles before its own. Could it learn that sum from the other blocks,
// while its tile is still in its registers? Then one visit would be enough.
//
// This third step does so with **decoupled look-back**, a method that Duane Merrill and Michael
// Garland published in 2016. CUB uses it too. It needs blocks to send each other numbers while they
// run, so we also learn how to do that safely.

// %% fold: Includes
#include "long_scan.cuh"
#include "thread_tile.cuh"

// %%
// ## The tile status array
// The blocks share a **tile status array** in global memory. It has one entry for each tile, called
// the tile's **descriptor**. A block *publishes* two numbers there, which means that it stores them
// for other blocks to read:
//
// - The **aggregate** is the sum of its own tile. The block knows this as soon as it has scanned
//   the tile, without help from any other block.
// - The **inclusive prefix** is the sum of its own tile and all the tiles before it.
//
// A third field, the **status flag**, says which of the two numbers are ready.
//
// To get from the first number to the second, a block needs its **exclusive prefix**: the sum of
// all the tiles before its own. It finds this by *looking back*. It goes backwards through the
// descriptors and adds up aggregates, until it meets an inclusive prefix. That number covers all
// the remaining tiles, so the block adds it and stops.
//
// :::{diagram} look-back
// Tile 4 looks back. It adds the aggregates of tiles 3 and 2, and the inclusive prefix of tile 1.
// It does not need tile 0, and it does not wait for tiles 2 and 3 to finish their own look-backs.
// :::
//
// That is what *decoupled* means. If every block waited for the inclusive prefix of the tile just
// before it, the blocks would have to finish one at a time.

/// The values of a status flag. Cleared memory means `nothing_ready`.
enum Status { nothing_ready, aggregate_ready, prefix_ready };

/// What one tile tells the tiles after it.
struct Descriptor {
  int status;
  int aggregate;
  int inclusive_prefix;
};

// %%
// ## Release and acquire
// To publish a number, a thread stores the number and then sets the flag. A reader waits for the
// flag and then loads the number. With ordinary loads and stores, this is a race ({lesson}`2.2`),
// and it can fail in three ways:
//
// - The compiler may load the flag only once, so that the reader waits for ever.
// - The writer's two stores may become visible to other SMs in the opposite order, so that the flag
//   arrives before the number.
// - The reader may see the new flag, but get an old copy of the number from its SM's L1 cache.
//
// We prevent the first by making every access to the flag **atomic**. An atomic load or store moves
// its value in one piece, and may safely run at the same time as other atomic accesses. We prevent
// the other two by giving those accesses a **memory order**:
//
// - A **release** store becomes visible only after everything that the thread wrote before it.
// - An **acquire** load takes effect before everything that the thread reads or writes after it.
//
// They work as a pair. *If an acquire load reads the value that a release store wrote, then the
// reader also sees everything that the writer wrote before that store.* The number itself can
// therefore be an ordinary variable.
//
// :::{diagram} release-acquire
// The three arrows form a chain from the store of 14 to its load. Without the release or without
// the acquire, the chain is broken, and the reader may get an old value.
// :::
//
// In your own programs, use `cuda::atomic_ref` from libcu++, the C++ library that comes with CUDA.
// An atomic's **scope** says which threads take part. Ours are in different blocks, so the scope is
// the whole device.
//
// ```cpp
// #include <cuda/atomic>
//
// cuda::atomic_ref<int, cuda::thread_scope_device> flag(descriptor.status);
//
// // The writer:
// descriptor.aggregate = 14;
// flag.store(aggregate_ready, cuda::memory_order_release);
//
// // The reader:
// while (flag.load(cuda::memory_order_acquire) == nothing_ready) {}
// const int number = descriptor.aggregate;
// ```
//
// libcu++ does not run in this course's browser version, so we write the same two instructions in
// PTX, the GPU's assembly language ({lesson}`3.2`). In them, `.gpu` is the scope, and `%0` and `%1`
// stand for the C++ values that follow. `"l"` passes a 64-bit value, `"r"` a 32-bit one, and `=`
// marks a result. `"memory"` forbids the compiler to move other accesses past the instruction.

/// Sets a flag, after all of this thread's earlier writes.
__device__ void store_release(int* flag, int value) {
  asm volatile("st.release.gpu.s32 [%0], %1;" : : "l"(flag), "r"(value) : "memory");
}

/// Reads a flag, before all of this thread's later reads and writes.
__device__ int load_acquire(const int* flag) {
  int value;
  asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(value) : "l"(flag) : "memory");
  return value;
}

// %%
// You may meet programs that declare the flag as a `volatile` variable instead. That makes the
// compiler repeat the load, but it does not order the flag and the number. (`asm volatile` is
// something else: it only tells the compiler to keep the instruction.)
//
// ## Looking back with a warp
// One warp reads a **window** of 32 descriptors at a time. Lane 0 takes the nearest tile, lane 1
// the one before that, and so on. Three built-in functions help the lanes to decide together:
//
// - `__any_sync` tells every lane whether a condition is true in any lane.
// - `__ballot_sync` returns a number whose bit $k$ is set if the condition is true in lane $k$.
// - `__ffs` finds the lowest bit that is set, counting from 1.
//
// In the first diagram, lanes 0 to 3 read tiles 3 to 0. Lane 2 is the first that sees an inclusive
// prefix, so the warp adds up the numbers of lanes 0 to 2. If no lane sees one, the warp adds all
// 32 aggregates and moves on to the next window.

/// Returns the sum of all the tiles before `tile`. A whole warp must call it.
__device__ int look_back(const Descriptor* descriptors, int tile) {
  const int lane = threadIdx.x % 32;
  int sum = 0;
  for (int other = tile - 1 - lane;; other -= 32) {
    // A lane that has gone past tile 0 acts as if it had found an inclusive prefix of 0.
    const auto read_status = [&]() -> int {
      return other >= 0 ? load_acquire(&descriptors[other].status) : prefix_ready;
    };
    int status = read_status();
    while (__any_sync(all_lanes, status == nothing_ready)) {
      __nanosleep(100);  // Pause, so that our loads do not slow down the blocks that we wait for.
      status = read_status();
    }

    const unsigned lanes_with_prefix = __ballot_sync(all_lanes, status == prefix_ready);
    const int last_lane = lanes_with_prefix != 0 ? __ffs(lanes_with_prefix) - 1 : 31;
    int number = 0;
    if (other >= 0 && lane <= last_lane) {
      const Descriptor& descriptor = descriptors[other];
      number = status == prefix_ready ? descriptor.inclusive_prefix : descriptor.aggregate;
    }
    sum += __shfl_sync(all_lanes, warp_scan(number), 31);  // The total over all the lanes.
    if (lanes_with_prefix != 0) return sum;
  }
}

// %%
// ## The kernel
// Waiting for another block is dangerous. CUDA does not promise to start blocks in the order of
// `blockIdx`. Waiting blocks could fill the GPU, while the block that they need has no room to
// start. They would then wait for ever, which is called a **deadlock**.
//
// So we do not use `blockIdx`. When a block starts, it takes the next tile number from an atomic
// counter. Every earlier tile then belongs to a block that has already started. Such a block
// publishes its aggregate without waiting for anyone, so every wait ends.
//
// `__launch_bounds__` limits the registers so that two blocks fit on an SM ({lesson}`5.5`). One of
// them can then move data while the other waits.

/// Scans a whole array in one launch. The descriptors and `next_tile` must start at zero.
__global__ void __launch_bounds__(block_size, 2)
    scan_single_pass(const int* in, int* out, int count, Descriptor* descriptors, int* next_tile) {
  __shared__ int tile;
  __shared__ int exclusive_prefix;
  if (threadIdx.x == 0) tile = atomicAdd(next_tile, 1);
  __syncthreads();

  ThreadTile mine = load_tile(in, count, tile);
  const int aggregate = scan_tile(mine);

  if (threadIdx.x < 32) {  // The first warp looks back. The others wait at the barrier.
    Descriptor& descriptor = descriptors[tile];
    if (threadIdx.x == 0) {
      descriptor.aggregate = aggregate;
      store_release(&descriptor.status, aggregate_ready);
    }
    const int earlier_tiles = look_back(descriptors, tile);
    if (threadIdx.x == 0) {
      descriptor.inclusive_prefix = earlier_tiles + aggregate;
      store_release(&descriptor.status, prefix_ready);
      exclusive_prefix = earlier_tiles;
    }
  }
  __syncthreads();

  add(mine, exclusive_prefix);
  store_tile(mine, out, count, tile);
}

// %%
// The simulator runs one block at a time, and changes to another only if that block ends or waits.
// So there every block finds an inclusive prefix at once. To test a long look-back too, we prepare
// an array of descriptors on the host.

// %% fold: Testing a look-back over three windows
/// Looks back from `tile` through prepared descriptors.
__global__ void look_back_from(const Descriptor* descriptors, int tile, int* result) {
  const int sum = look_back(descriptors, tile);
  if (threadIdx.x == 0) *result = sum;
}

void check_long_look_back() {
  const std::vector<int> aggregates = wb::random_ints(100, -999, 999);
  std::vector<Descriptor> prepared;
  int sum = 0;
  for (int tile = 0; tile < 100; ++tile) {
    sum += aggregates[tile];
    const bool finished = tile == 9 || tile == 21;
    prepared.push_back(finished ? Descriptor{prefix_ready, aggregates[tile], sum}
                                : Descriptor{aggregate_ready, aggregates[tile], 0});
  }
  const wb::DeviceBuffer<Descriptor> descriptors(prepared);
  const wb::DeviceBuffer<int> result(1);
  look_back_from<<<1, 32>>>(descriptors.data(), 100, result.data());
  wb::check("a look-back over three windows finds the sum", result.to_host()[0] == sum);
}

// %%
// ## The gain
// The descriptors and the counter must be cleared before every scan, so we time that too.
// `cudaMemsetAsync` is a `cudaMemset` that, like a launch, returns before its work is done.

int main() {
  check_long_look_back();
  LongScanTest test;
  const wb::DeviceBuffer<Descriptor> descriptors(wb::blocks_for(test.count(), tile_size));
  const wb::DeviceBuffer<int> next_tile(1);
  test.compare("scan", "decoupled look-back", [&](const int* in, int* out, int count) {
    const int tiles = wb::blocks_for(count, tile_size);
    WB_CUDA(cudaMemsetAsync(descriptors.data(), 0, tiles * sizeof(Descriptor)));
    WB_CUDA(cudaMemsetAsync(next_tile.data(), 0, sizeof(int)));
    scan_single_pass<<<tiles, block_size>>>(in, out, count, descriptors.data(), next_tile.data());
  });
}

// %%
// ::::{predict} This scan moves half as many bytes as the previous one. Is it twice as fast?
// :::{output} bandwidths
// :::
//
// It runs at {value}`ratio_to_cub` times the speed of CUB, where the previous step reached
// {value}`ratio_to_cub@9.5b`. The simulator counts {value}`scan_bytes:.1f` bytes for each element,
// about the same as for a copy.
//
// :::{claim} 0.55 < ratio_to_copy < 0.95
// The previous step could reach about half of a copy's speed. This one reaches
// {value}`ratio_to_copy`, which is more, but not twice as much.
// :::
//
// While a block looks back, it neither loads nor stores any of its tile. So the memory is sometimes
// idle, which does not happen in a copy.
// ::::
//
// Lesson {lesson}`9.5d` is the last step. It keeps this algorithm and tunes it.
//
// ## Try it
// 1. Change `ld.acquire` to `ld.relaxed`, which is atomic but orders nothing, and run on the
//    simulator. Which two lines race? Undo that, and try `st.relaxed` in place of `st.release`. A
//    GPU may give the right answer many times with such a mistake, so a test cannot rule it out.
// 2. Move the line that stores `descriptor.inclusive_prefix` below its `store_release`. What does
//    the simulator report, and why?
// 3. Take the tiles in reverse order, with `tile = gridDim.x - 1 - blockIdx.x`. The simulator has
//    room for all six blocks, so this works. Now launch more blocks than it has room for, by
//    setting `rows` to 1 in `thread_tile.cuh`. What happens?
// 4. Why does a descriptor need separate fields for the aggregate and the inclusive prefix? Think
//    of a reader that has just seen `aggregate_ready`, while the writer goes on.
