// %%
// # How close can we get to cuBLAS?
//
// The tiled product of lesson {lesson}`5.4` cut the traffic to global memory, yet NVIDIA's library
// cuBLAS is several times faster still, using the same arithmetic units for 32-bit floats (FP32).
// The rest is not magic. It is one idea, reuse, applied again in registers, and then some care that
// the arithmetic never waits. We compute $C = AB$ for square, row-major matrices of any size.

// %% fold: Includes, and rungs 1 and 2: the naive and tiled kernels of earlier chapters
#include <string>
#include <vector>

#ifdef WB_HAVE_CUBLAS
#include <cublas_v2.h>
#endif

#include <wb/lesson.cuh>
#include <wb/profile.cuh>

#include "ladder.cuh"

/// The element at (`row`, `column`), or 0 outside the matrix.
__device__ float element_or_zero(const float* matrix, int row, int column, int size) {
  return row < size && column < size ? matrix[row * size + column] : 0.0f;
}

constexpr int small_tile = 32;

/// Computes one element in each thread, straight from global memory.
__global__ void multiply_naive(const float* a, const float* b, float* c, int size) {
  const int row = blockIdx.y * small_tile + threadIdx.y;
  const int column = blockIdx.x * small_tile + threadIdx.x;
  if (row >= size || column >= size) return;
  float sum = 0;
  for (int k = 0; k < size; ++k) sum += a[row * size + k] * b[k * size + column];
  c[row * size + column] = sum;
}

/// Computes one element in each thread, from tiles in shared memory.
__global__ void multiply_tiled(const float* a, const float* b, float* c, int size) {
  __shared__ float a_tile[small_tile][small_tile];
  __shared__ float b_tile[small_tile][small_tile];
  const int row = blockIdx.y * small_tile + threadIdx.y;
  const int column = blockIdx.x * small_tile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < size; start += small_tile) {
    a_tile[threadIdx.y][threadIdx.x] = element_or_zero(a, row, start + threadIdx.x, size);
    b_tile[threadIdx.y][threadIdx.x] = element_or_zero(b, start + threadIdx.y, column, size);
    __syncthreads();
    for (int k = 0; k < small_tile; ++k) sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    __syncthreads();
  }
  if (row < size && column < size) c[row * size + column] = sum;
}

// %%
// ## Rung 3: a patch of results in registers
//
// The tiled kernel reads two numbers from shared memory for each multiply-add, and shared memory
// cannot keep up. Give a thread an 8×8 *patch* of results instead. With 8 numbers from a column of
// $A$ and 8 from a row of $B$, it does 64 multiply-adds for 16 reads. The loops must be unrolled,
// because an array stays in registers only if every index is known at compile time.

constexpr int tile_size = 128;  // A block computes this many rows and columns of C.
constexpr int patch_columns = 8;
constexpr int patches_across = tile_size / patch_columns;

/// What a thread needs for one value of k: part of a column of A and part of a row of B.
template <int Rows>
struct Operands {
  float a[Rows];
  float b[patch_columns];
};

/// The results that one thread is summing.
template <int Rows>
struct Patch {
  static constexpr int rows = Rows;
  float sums[Rows][patch_columns] = {};

  /// Adds every product of one operand from A and one from B.
  __device__ void accumulate(const Operands<Rows>& operands) {
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
#pragma unroll
      for (int j = 0; j < patch_columns; ++j) sums[i][j] += operands.a[i] * operands.b[j];
    }
  }

  __device__ float result(int i, int j) const { return sums[i][j]; }
};

// %%
// A block of 16×16 threads now covers 128×128 results. It walks along $k$ in thin *slices*, 8 deep.
// A thread's rows and columns lie 16 apart, so that neighbouring threads read neighbouring words.

/// Computes an 8x8 patch in each thread of a 16x16 block.
__global__ void multiply_patches(const float* a, const float* b, float* c, int size) {
  constexpr int depth = 8;
  __shared__ float a_slice[tile_size][depth];
  __shared__ float b_slice[depth][tile_size];
  const int top = blockIdx.y * tile_size;
  const int left = blockIdx.x * tile_size;
  Patch<8> patch;
  for (int start = 0; start < size; start += depth) {
    for (int i = threadIdx.y * 16 + threadIdx.x; i < tile_size * depth; i += 16 * 16) {
      a_slice[i / depth][i % depth] = element_or_zero(a, top + i / depth, start + i % depth, size);
      b_slice[i / tile_size][i % tile_size] =
          element_or_zero(b, start + i / tile_size, left + i % tile_size, size);
    }
    __syncthreads();
    for (int k = 0; k < depth; ++k) {
      Operands<8> operands;
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        operands.a[i] = a_slice[threadIdx.y + 16 * i][k];
        operands.b[i] = b_slice[k][threadIdx.x + 16 * i];
      }
      patch.accumulate(operands);
    }
    __syncthreads();
  }
  // %% fold: Writing the patch
#pragma unroll
  for (int i = 0; i < 8; ++i) {
#pragma unroll
    for (int j = 0; j < patch_columns; ++j) {
      const int row = top + threadIdx.y + 16 * i;
      const int column = left + threadIdx.x + 16 * j;
      if (row < size && column < size) c[row * size + column] = patch.result(i, j);
    }
  }
}

// %%
// ## Rung 4: move four floats at a time
//
// Every load instruction takes an issue slot from a multiply-add, so we move *quads* of four floats
// as one `float4`. That needs aligned addresses and no ragged edge. `Whole` says at compile time
// that the size is a multiple of the tile; for other sizes the same code goes float by float.

/// Four neighbours in a row of a matrix, with zeros outside it.
template <bool Whole>
__device__ float4 load_quad(const float* matrix, int row, int column, int size) {
  if (Whole) return *reinterpret_cast<const float4*>(matrix + row * size + column);
  return make_float4(element_or_zero(matrix, row, column, size),
                     element_or_zero(matrix, row, column + 1, size),
                     element_or_zero(matrix, row, column + 2, size),
                     element_or_zero(matrix, row, column + 3, size));
}

// %%
// The slice of $A$ is stored transposed, so that a thread's operands from it are neighbours too.
// Its rows are padded against bank conflicts ({lesson}`6.2b`), by a whole quad to stay aligned.

/// The slices of A and B that a block is working on, both indexed by k first.
template <int Depth>
struct alignas(16) Slices {
  float a[Depth][tile_size + 4];
  float b[Depth][tile_size];
};

/// The threads in a block whose patches have `rows` rows.
__host__ __device__ constexpr int threads_for(int rows) {
  return tile_size / rows * patches_across;
}

// %%
// The threads of a block share out a slice's quads in reading order, in as many rounds as it takes.

/// The row of this thread's quad in round `i`, when `Threads` share a slice `Width` floats wide.
template <int Width, int Threads>
__device__ int quad_row(int i) {
  constexpr int quads_across = Width / 4;
  return threadIdx.x / quads_across + i * (Threads / quads_across);
}

/// The column at which this thread's quads start, which is the same in every round.
template <int Width>
__device__ int quad_column() {
  return threadIdx.x % (Width / 4) * 4;
}

// %%
// A slice travels in two steps: `fetch` brings it from global memory to registers, and `stash` puts
// it in shared memory. Rung 5 will pull the two apart.

/// One thread's share of the slices, on its way from global to shared memory.
template <int Threads, int Depth, bool Whole>
struct Cargo {
  static constexpr int rounds = tile_size * Depth / 4 / Threads;
  float4 from_a[rounds];
  float4 from_b[rounds];

  __device__ void fetch(const float* a, const float* b, int start, int size) {
    const int top = blockIdx.y * tile_size;
    const int left = blockIdx.x * tile_size;
#pragma unroll
    for (int i = 0; i < rounds; ++i) {
      from_a[i] = load_quad<Whole>(a, top + quad_row<Depth, Threads>(i),
                                   start + quad_column<Depth>(), size);
      from_b[i] = load_quad<Whole>(b, start + quad_row<tile_size, Threads>(i),
                                   left + quad_column<tile_size>(), size);
    }
  }

  // %%
  // A quad of $B$ is stored as it came. A quad of $A$ is dealt out to four rows.

  __device__ void stash(Slices<Depth>& slices) const {
#pragma unroll
    for (int i = 0; i < rounds; ++i) {
      const int row = quad_row<Depth, Threads>(i);
      const int k = quad_column<Depth>();
      slices.a[k][row] = from_a[i].x;
      slices.a[k + 1][row] = from_a[i].y;
      slices.a[k + 2][row] = from_a[i].z;
      slices.a[k + 3][row] = from_a[i].w;
      float* b_row = slices.b[quad_row<tile_size, Threads>(i)];
      *reinterpret_cast<float4*>(b_row + quad_column<tile_size>()) = from_b[i];
    }
  }
};

// %%
// A patch is now made of 4×4 squares spread evenly over the tile. Neighbouring threads read
// neighbouring quads, and threads work in pairs that want the same quad of $B$, which shared memory
// broadcasts to both.

/// The row of the tile that holds row `i` of this thread's patch.
template <int Rows>
__device__ int tile_row(int i) {
  const int down = threadIdx.x / 32 * 2 + threadIdx.x % 2;
  return i / 4 * (4 * tile_size / Rows) + 4 * down + i % 4;
}

/// The column of the tile that holds column `j` of this thread's patch.
__device__ int tile_column(int j) {
  const int across = threadIdx.x / 2 % patches_across;
  return j / 4 * (4 * patches_across) + 4 * across + j % 4;
}

// %%
// :::{output} owners
// :::
//
// Reading the operands for an 8×8 patch now takes four instructions.

/// Copies four aligned floats with one load.
__device__ void read_quad(const float* source, float* destination) {
  const float4 quad = *reinterpret_cast<const float4*>(source);
  destination[0] = quad.x;
  destination[1] = quad.y;
  destination[2] = quad.z;
  destination[3] = quad.w;
}

/// This thread's operands for row `k` of the slices.
template <int Rows, int Depth>
__device__ Operands<Rows> read_operands(const Slices<Depth>& slices, int k) {
  Operands<Rows> operands;
#pragma unroll
  for (int i = 0; i < Rows; i += 4) read_quad(&slices.a[k][tile_row<Rows>(i)], &operands.a[i]);
#pragma unroll
  for (int j = 0; j < patch_columns; j += 4) {
    read_quad(&slices.b[k][tile_column(j)], &operands.b[j]);
  }
  return operands;
}

// %% fold: Writing the patch, a quad at a time
/// Writes four neighbours in a row of a matrix, leaving out those beyond its edge.
template <bool Whole>
__device__ void store_quad(float* matrix, int row, int column, int size, const float (&four)[4]) {
  if (Whole) {
    *reinterpret_cast<float4*>(matrix + row * size + column) =
        make_float4(four[0], four[1], four[2], four[3]);
  } else {
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      if (row < size && column + j < size) matrix[row * size + column + j] = four[j];
    }
  }
}

/// Writes this thread's patch to its places in C.
template <bool Whole, class AnyPatch>
__device__ void write_patch(const AnyPatch& patch, float* c, int size) {
#pragma unroll
  for (int i = 0; i < AnyPatch::rows; ++i) {
#pragma unroll
    for (int j = 0; j < patch_columns; j += 4) {
      store_quad<Whole>(c, blockIdx.y * tile_size + tile_row<AnyPatch::rows>(i),
                        blockIdx.x * tile_size + tile_column(j), size,
                        {patch.result(i, j), patch.result(i, j + 1), patch.result(i, j + 2),
                         patch.result(i, j + 3)});
    }
  }
}

// %%
// With those pieces the kernel is short. `__launch_bounds__` gives the compiler the block size and
// asks it to use few enough registers for two blocks to share an SM.

/// As `multiply_patches`, with every transfer four floats wide.
template <bool Whole>
__global__ void __launch_bounds__(threads_for(8), 2)
    multiply_quads(const float* a, const float* b, float* c, int size) {
  constexpr int depth = 8;
  __shared__ Slices<depth> slices;
  Cargo<threads_for(8), depth, Whole> cargo;
  Patch<8> patch;
  for (int start = 0; start < size; start += depth) {
    cargo.fetch(a, b, start, size);
    cargo.stash(slices);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < depth; ++k) patch.accumulate(read_operands<8>(slices, k));
    __syncthreads();
  }
  write_patch<Whole>(patch, c, size);
}

// %%
// ## Rung 5: ask early, use late
//
// Rung 4 stands still while each slice arrives, and with so many registers a thread, the SM has few
// other warps to run. But a load stalls a thread only when its result is *used*. So we fetch the
// next slice, compute on the present one, and only then stash, into a second buffer. This is
// *double buffering*. Nobody is reading that buffer, so one barrier a slice is enough. The operands
// get the same treatment: those for $k+1$ are read before those for $k$ are multiplied.
//
// The fetch stands just before the barrier, as soon as the cargo is free. Written at the top of the
// loop it would mean the same, but the compiler may then move it down to the stash to save
// registers, which undoes the overlap. `cuobjdump -sass` shows where the loads, `LDG`, ended up.

/// Overlaps the loads of each slice with the arithmetic of the one before.
template <class AnyPatch, int Depth, bool Whole>
__global__ void __launch_bounds__(threads_for(AnyPatch::rows), 2)
    multiply_buffered(const float* a, const float* b, float* c, int size) {
  constexpr int rows = AnyPatch::rows;
  __shared__ Slices<Depth> slices[2];
  Cargo<threads_for(rows), Depth, Whole> cargo;
  cargo.fetch(a, b, 0, size);
  cargo.stash(slices[0]);
  cargo.fetch(a, b, Depth, size);
  __syncthreads();
  Operands<rows> operands = read_operands<rows>(slices[0], 0);
  AnyPatch patch;
  int current = 0;
  for (int start = 0; start < size; start += Depth) {
#pragma unroll
    for (int k = 0; k < Depth; ++k) {
      if (k == Depth - 1) {
        current = 1 - current;
        cargo.stash(slices[current]);
        const int ahead = start + 2 * Depth;
        cargo.fetch(a, b, ahead < size ? ahead : 0, size);  // Past the end, any slice will do.
        __syncthreads();
      }
      const Operands<rows> upcoming = read_operands<rows>(slices[current], (k + 1) % Depth);
      patch.accumulate(operands);
      operands = upcoming;
    }
  }
  write_patch<Whole>(patch, c, size);
}

// %%
// ## Rung 6: registers have banks too
//
// By now most instructions are multiply-adds, `FFMA` in the machine code, and what matters is how
// fast each gets its three inputs. On recent GPUs the registers lie in two banks, even and odd, and
// a bank delivers one value a cycle. An input can also be kept from the instruction before, which
// the listing marks `.reuse`. So an `FFMA` runs at full speed if it reuses one input and finds the
// other two in different banks. CUDA C++ cannot name a register, but two small changes let the
// compiler arrange that.
//
// - Walk the patch in a zigzag. Then even the first product of a row shares an operand with the
//   product before it.
// - Do not store the sums themselves. A `float4` occupies four consecutive registers, starting at a
//   multiple of four. With $B$ loaded and $C$ stored in quads, `sums[i][j]` is forced into the same
//   bank as `operands.b[j]`. Adding zero makes a copy, which frees the sum to live anywhere. The
//   compiler may not drop that addition, since it turns $-0$ into $+0$.

/// A patch that computes the same sums as `Patch`, with fewer conflicts between register banks.
template <int Rows>
struct ZigzagPatch {
  static constexpr int rows = Rows;
  float sums[Rows][patch_columns] = {};

  __device__ void accumulate(const Operands<Rows>& operands) {
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
#pragma unroll
      for (int step = 0; step < patch_columns; ++step) {
        const int j = i % 2 == 0 ? step : patch_columns - 1 - step;
        sums[i][j] += operands.a[i] * operands.b[j];
      }
    }
  }

  __device__ float result(int i, int j) const { return sums[i][j] + 0.0f; }
};

// %%
// ## Rung 7: try other shapes
//
// A taller patch reuses each operand more, and a deeper slice needs fewer barriers. Both cost
// registers. Libraries settle such trades by measuring, and so do we: three more shapes.

using ProductKernel = void (*)(const float*, const float*, float*, int);

struct Rung {
  std::string name;
  std::string label;
  ProductKernel kernel;
  dim3 block;
  int tile = tile_size;
};

template <bool Whole>
std::vector<Rung> make_rungs() {
  const dim3 square(small_tile, small_tile);
  const dim3 many(threads_for(8));
  const dim3 few(threads_for(16));
  return {{"naive", "1 Naive", multiply_naive, square, small_tile},
          {"tiled", "2 Shared tiles", multiply_tiled, square, small_tile},
          {"patches", "3 Register patches", multiply_patches, dim3(16, 16)},
          {"quads", "4 float4", multiply_quads<Whole>, many},
          {"buffered", "5 Double buffering", multiply_buffered<Patch<8>, 8, Whole>, many},
          {"zigzag", "6 Register banks", multiply_buffered<ZigzagPatch<8>, 8, Whole>, many},
          {"deep", "7 8x8, 16 deep", multiply_buffered<ZigzagPatch<8>, 16, Whole>, many},
          {"tall", "7 16x8, 8 deep", multiply_buffered<ZigzagPatch<16>, 8, Whole>, few},
          {"tall_deep", "7 16x8, 16 deep", multiply_buffered<ZigzagPatch<16>, 16, Whole>, few}};
}

void launch(const Rung& rung, const float* a, const float* b, float* c, int size) {
  const int tiles = wb::blocks_for(size, rung.tile);
  rung.kernel<<<dim3(tiles, tiles), rung.block>>>(a, b, c, size);
}

// %% fold: The matrices, their reference in double precision, and cuBLAS
struct Problem {
  static constexpr Fractions a_elements{.first = 0};
  static constexpr Fractions b_elements{.first = 1U << 30};

  explicit Problem(int side)
      : size(side),
        a(generate(side * side, a_elements)),
        b(generate(side * side, b_elements)),
        c(a.size()),
        reference(side * side, 2'500, [side](int index) {
          double sum = 0;
          for (int k = 0; k < side; ++k) {
            sum +=
                double{a_elements(index / side * side + k)} * b_elements(k * side + index % side);
          }
          return sum;
        }) {}

  /// The tolerance allows for FP32 sums, and is too tight for TF32 operands.
  void check(const std::string& who) {
    reference.check(who + " matches the host at size " + std::to_string(size), c,
                    {.absolute = 1e-3});
  }

  int size;
  wb::DeviceBuffer<float> a;
  wb::DeviceBuffer<float> b;
  wb::DeviceBuffer<float> c;
  Reference reference;
};

constexpr wb::Repeats repeats{.warm_ups = 1, .samples = 7};

wb::Measurement time_cublas([[maybe_unused]] Problem& problem) {
  if (wb::this_run() != wb::Run::full) return wb::unmeasured("only a GPU can measure this");
#ifdef WB_HAVE_CUBLAS
  cublasHandle_t handle = nullptr;
  wb::check("cuBLAS starts", cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
  // The default mode keeps FP32 operands whole: TF32 has to be asked for.
  bool succeeded = cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH) == CUBLAS_STATUS_SUCCESS;
  const float one = 1;
  const float zero = 0;
  const int n = problem.size;
  const auto multiply = [&] {
    // cuBLAS is column-major, and sees each matrix transposed: B'A' is (AB)'.
    succeeded &=
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, problem.b.data(), n,
                    problem.a.data(), n, &zero, problem.c.data(), n) == CUBLAS_STATUS_SUCCESS;
  };
  const wb::Measurement time = wb::time_ms(multiply, repeats);
  cublasDestroy(handle);
  wb::check("every cuBLAS call succeeds", succeeded);
  problem.check("cuBLAS");
  return time;
#else
  return wb::unmeasured("cuBLAS is not installed");
#endif
}

// %% fold: Timing and checking every rung, at a round size and an awkward one
void climb(const std::string& prefix, int size) {
  Problem problem(size);
  Ladder ladder{.chart = {.name = prefix + "ladder",
                          .x_label = "Kernel",
                          .y_label = "FP32 arithmetic (GFLOP/s)",
                          .caption = "Matrices of side " + std::to_string(size) + ".",
                          .alt = "The rates of nine matrix product kernels and of cuBLAS."},
                .work = 2.0 * size * size * size,
                .unit = "GFLOP/s"};
  wb::Measurement top_rate = wb::on_gpu(0.0);
  std::string top_label;
  for (const Rung& rung : size % tile_size == 0 ? make_rungs<true>() : make_rungs<false>()) {
    const auto run = [&] {
      launch(rung, problem.a.data(), problem.b.data(), problem.c.data(), size);
    };
    const wb::Measurement rate =
        ladder.add(prefix + rung.name, rung.label, wb::time_ms(run, repeats));
    problem.check("the " + rung.name + " kernel");
    if (rate.measured() && rate.value > top_rate.value) {
      top_rate = rate;
      top_label = rung.label;
    }
  }
  const wb::Measurement cublas_rate = ladder.add(prefix + "cublas", "cuBLAS", time_cublas(problem));
  wb::value(prefix + "size", size);
  wb::value(prefix + "top_rate", top_rate, "GFLOP/s");
  wb::value(prefix + "top_ratio", top_rate / cublas_rate);
  if (top_rate.measured()) {
    wb::value(prefix + "top_rung", top_label);
  } else {
    wb::not_measured(prefix + "top_rung", top_rate.why_not);
  }
  wb::show(ladder.chart);
}

void show_resources() {
  wb::Table table{.name = "registers",
                  .columns = {"Kernel", "Registers a thread", "Local bytes", "Warps on an SM"}};
  for (const Rung& rung : make_rungs<true>()) {
    cudaFuncAttributes attributes{};
    WB_CUDA(cudaFuncGetAttributes(&attributes, rung.kernel));
    const int warps = rung.block.x * rung.block.y / 32;
    int blocks = 0;
    WB_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, rung.kernel, warps * 32, 0));
    table.add({rung.label, wb::on_gpu(attributes.numRegs),
               wb::on_gpu(static_cast<double>(attributes.localSizeBytes)),
               wb::on_gpu(blocks * warps)});
  }
  wb::show(table);
}

/// Writes each thread's number into the 4x4 squares that its 8x8 patch covers.
__global__ void mark_squares(int* owners) {
  for (int i = 0; i < 8; i += 4) {
    for (int j = 0; j < patch_columns; j += 4) {
      owners[tile_row<8>(i) / 4 * (tile_size / 4) + tile_column(j) / 4] = threadIdx.x;
    }
  }
}

void draw_first_warp() {
  constexpr int squares_across = tile_size / 4;
  wb::DeviceBuffer<int> owners(std::size_t{squares_across} * squares_across);
  owners.fill_bytes(0xff);
  mark_squares<<<1, 32>>>(owners.data());
  wb::show(
      wb::Heatmap{.name = "owners",
                  .width = squares_across,
                  .x_label = "Column of the tile, in fours",
                  .y_label = "Row of the tile, in fours",
                  .value_label = "Thread",
                  .categories = true,
                  .caption = "The first warp's results. Each thread has four squares.",
                  .alt = "Two bands across a tile, coloured by the thread that computes them."},
      owners.to_host());
}

int main() {
  climb("", wb::size({.full = 4096, .sanitized = 128, .simulated = 128}));
  climb("awkward_", wb::size({.full = 2001, .sanitized = 131, .simulated = 21}));
  show_resources();
  draw_first_warp();
}

// %%
// ## The ladder
//
// ::::{predict} Which step multiplies the speed by more: shared tiles, or register patches?
// :::{output} ladder
// :::
// :::{claim} patches_rate / tiled_rate > tiled_rate / naive_rate
// Register patches. The first three rungs reach {value}`naive_rate`, {value}`tiled_rate` and
// {value}`patches_rate`. The caches were already doing part of what shared tiles do.
// :::
// ::::
//
// :::{claim} top_ratio >= 0.9
// Our fastest kernel, "{value}`top_rung`", reaches {value}`top_rate`. That is {value}`top_ratio`
// times the rate of cuBLAS in FP32, with its lower-precision TF32 mode off.
// :::
//
// :::{output} registers
// :::
//
// The fast kernels keep *fewer* warps on an SM than the slow ones. They hide latency with
// independent work inside each thread, and spend the registers on reuse. A library is built from
// the same ideas, and adds many shapes to choose from, copies that bypass the registers, and
// instructions ordered with the hardware in mind. Its much higher figures for the shorter formats
// TF32 and FP16 come from tensor cores, which are different arithmetic units.
//
// At the awkward size of {value}`awkward_size`, our kernels load float by float and some tiles hang
// over the edge. The best has {value}`awkward_top_ratio` times the rate of cuBLAS there.
//
// :::{output} awkward_ladder
// :::
//
// ## Try it
//
// 1. Count the shared-memory reads for each multiply-add with a 4×4, an 8×8 and a 16×8 patch. Why
//    not 16×16? A thread may have 255 registers.
// 2. Put `#pragma unroll 1` in `accumulate`, and watch the local bytes in the table.
// 3. Download the lesson, and compile it as the foot of this page shows, with and without the
//    `+ 0.0f`. Compare the register numbers of each `FFMA` in `cuobjdump -sass lesson`.
// 4. Time a size of 512. How many blocks is that, and how many SMs have you?
