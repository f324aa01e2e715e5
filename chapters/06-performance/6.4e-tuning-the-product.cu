// %%
// # Fast matrix product 4: tuning
//
// After lesson {lesson}`6.4d`, most of our kernel's instructions are multiply-adds. What still
// separates it from cuBLAS? This lesson makes three smaller changes, and then tries other sizes.
// The changes depend on details of the hardware, and later chapters do not need them.

// %% fold: Includes
#include <vector>

#include "gemm_bench.cuh"
#include "gemm_parts.cuh"

// %%
// ## Prefetch the operands too
//
// A read of shared memory is much quicker than a load from global memory, but a thread still has to
// wait for it. So we use double buffering a second time, in registers: a thread reads the operands
// for $k + 1$ before it multiplies those for $k$. A loop that starts the next iteration's work
// during the current one is called a **software pipeline**.
//
// :::{diagram} gemm-operand-prefetch
// The end of one slice and the start of the next. The reads are always one $k$ ahead of the
// arithmetic, so the barrier comes before the slice's last outer product.
// :::
//
// At the last $k$ of a slice, the next operands lie in the other buffer. So the store, the load and
// the barrier of lesson {lesson}`6.4d` move inside the loop over $k$. That loop is unrolled, so the
// compiler decides the `if`, and it costs nothing at run time. The type of the register tile and
// the depth of a slice are now template parameters, so that we can try several.

/// Prefetches each slice from global memory, and each set of operands from shared memory.
template <class Tile, int Depth, bool WholeTiles>
__global__ void __launch_bounds__(threads_for(Tile::rows), 2)
    multiply_pipelined(const float* a, const float* b, float* c, int size) {
  constexpr int rows = Tile::rows;
  __shared__ Slices<Depth> buffers[2];
  PrefetchRegisters<threads_for(rows), Depth, WholeTiles> prefetch;
  prefetch.load(a, b, 0, size);
  prefetch.store(buffers[0]);
  prefetch.load(a, b, Depth, size);
  __syncthreads();
  Operands<rows> operands = read_operands<rows>(buffers[0], 0);
  Tile tile;
  int current = 0;
  for (int start = 0; start < size; start += Depth) {
#pragma unroll
    for (int k = 0; k < Depth; ++k) {
      if (k == Depth - 1) {
        current = 1 - current;
        prefetch.store(buffers[current]);
        const int ahead = start + 2 * Depth;
        prefetch.load(a, b, ahead < size ? ahead : 0, size);
        __syncthreads();
      }
      const Operands<rows> next = read_operands<rows>(buffers[current], (k + 1) % Depth);
      tile.add_outer_product(operands);
      operands = next;
    }
  }
  write_tile<WholeTiles>(tile, c, size);
}

// %%
// ## Avoid conflicts between register banks
//
// A multiply-add, `FFMA` in the machine code, has three inputs: two operands and a sum. Registers
// lie in banks, as shared memory does. Recent GPUs have two, one for the even-numbered registers
// and one for the odd-numbered, and each bank delivers one value in a cycle. That makes only two
// values. The third can be kept from the instruction before, which `cuobjdump -sass` shows as
// `.reuse`.
//
// So an `FFMA` runs at full speed if it reuses one input, and finds the other two in different
// banks. CUDA C++ cannot choose registers, but two small changes help the compiler to do so. The
// first is to go through the register tile in a zigzag.
//
// :::{diagram} gemm-zigzag
// The order of the multiply-adds in a small register tile. Row by row, steps 5 and 9 share no
// operand with the step before them. In a zigzag, every step after the first shares one.
// :::
//
// The second change looks useless: we add zero to each sum before we store it. Here is why it
// helps. A `float4` must occupy four consecutive registers, starting at a multiple of four. We read
// $B$ and store $C$ as `float4`s, so `operands.b[j]` and `sums[i][j]` are both in even registers
// when `j` is even, and both in odd ones when it is odd. So these two inputs of an `FFMA` are
// always in the same bank.
//
// Adding zero puts the result in another register. Only that copy has to be part of a `float4`, so
// the sum itself can be in either bank. The compiler may not remove the addition, because it
// changes one value: $-0 + 0$ is $+0$.

/// Computes the same sums as `RegisterTile`, with fewer conflicts between register banks.
template <int Rows>
struct ZigzagTile {
  static constexpr int rows = Rows;
  float sums[Rows][thread_columns] = {};

  __device__ void add_outer_product(const Operands<Rows>& operands) {
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
#pragma unroll
      for (int step = 0; step < thread_columns; ++step) {
        const int j = i % 2 == 0 ? step : thread_columns - 1 - step;
        sums[i][j] += operands.a[i] * operands.b[j];
      }
    }
  }

  __device__ float result(int i, int j) const { return sums[i][j] + 0.0f; }
};

// %%
// ## Try other sizes
//
// A register tile of 16×8 does 128 multiply-adds for 24 operands, so it reuses them more than 8×8
// does. The block tile stays the same, so a block then has 128 threads. A slice of depth 16 needs
// half as many barriers. Both changes need more registers, and it is hard to predict whether they
// make the kernel faster. Libraries time several sizes and keep the fastest, which is called
// **autotuning**. We do the same.

/// The kernel with one type of register tile and one depth.
template <class Tile, int Depth, bool WholeTiles>
Version version(const char* name, const char* label) {
  return {name, label, multiply_pipelined<Tile, Depth, WholeTiles>, dim3(threads_for(Tile::rows)),
          block_tile};
}

template <bool WholeTiles>
std::vector<Version> versions() {
  return {version<RegisterTile<8>, 8, WholeTiles>("pipelined", "Operand prefetch"),
          version<ZigzagTile<8>, 8, WholeTiles>("zigzag", "Register banks"),
          version<ZigzagTile<8>, 16, WholeTiles>("deep", "8x8, depth 16"),
          version<ZigzagTile<16>, 8, WholeTiles>("tall", "16x8, depth 8"),
          version<ZigzagTile<16>, 16, WholeTiles>("tall_deep", "16x8, depth 16")};
}

// %% fold: Timing and checking every version
int main() {
  const Fastest fastest = compare_with_cublas(round_size(), versions<true>());
  wb::value("top_rate", fastest.rate, "GFLOP/s");
  wb::value("top_ratio", fastest.ratio);
  if (fastest.rate.measured()) {
    wb::value("top_version", fastest.label);
  } else {
    wb::not_measured("top_version", fastest.rate.why_not);
  }
  compare_with_cublas(awkward_size(), versions<false>(), "awkward_");
  show_registers(versions<true>());
}

// %%
// ## The gain
//
// :::{output} rates
// :::
//
// Relative to cuBLAS, lesson {lesson}`6.4d` reached {value}`ratio@6.4d`. With the operands
// prefetched we get {value}`pipelined_ratio`, and with fewer conflicts between register banks
// {value}`zigzag_ratio`. Prefetching may gain nothing by itself, because the compiler already moves
// many reads early. The next three bars keep all three changes, and vary the sizes.
//
// :::{claim} top_ratio >= 0.9
// Our fastest version, "{value}`top_version`", reaches {value}`top_rate`. That is
// {value}`top_ratio` times the rate of cuBLAS in FP32.
// :::
//
// :::{output} registers
// :::
//
// The 16×8 register tiles use nearly all of the 255 registers that a thread may have, so very few
// warps fit on an SM. That is enough, because prefetching has removed most of the waiting.
//
// ::::{predict} Is the same version sure to be the fastest for matrices of another size?
// :::{output} awkward_rates
// :::
//
// No: compare the order of the bars in the two charts. At the awkward size of
// {value}`awkward_size`, our kernels load one float at a time and test the bounds, which needs
// registers too. The fastest has {value}`awkward_ratio` times the rate of cuBLAS. This is why a
// library holds many kernels, and chooses among them for each call.
// ::::
//
// A library is built from the ideas of these four lessons. It adds more tile sizes, copies from
// global to shared memory that bypass the registers, and a careful order of instructions. You may
// see much higher rates quoted for the shorter number formats TF32 and FP16. Those come from tensor
// cores, which are separate arithmetic units.
//
// ## Try it
//
// 1. Add a version with `ZigzagTile<4>`. How many threads does its block have? Which depth gives
//    each of them a whole `float4` of each slice to load?
// 2. With nvcc: download the lesson, and compile it as the foot of this page shows, with and
//    without the `+ 0.0f`. Compare the register numbers of each `FFMA` in `cuobjdump -sass lesson`.
// 3. On a GPU: time a size of 512, by changing `round_size`. How many blocks is that, and how many
//    SMs does your GPU have?
