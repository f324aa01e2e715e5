// %%
// # Tiles with halos
// A 5×5 filter reads each pixel 25 times. Shared memory cut such repeated reads for the matrix
// product in lesson {lesson}`5.4`. How many can it remove here, and does the time fall as far?

// %% fold: Includes and the mask
#include <algorithm>
#include <bit>
#include <numeric>
#include <wb/lesson.cuh>
#include <wb/profile.cuh>

#include "test_image.cuh"

/// A variable template: each radius has a mask of its own.
template <int Radius>
__constant__ float mask[(2 * Radius + 1) * (2 * Radius + 1)];

// %%
// ## Straight from global memory
// We are back in two dimensions. The baseline is the filter of lesson {lesson}`8.1` with the two
// improvements of lesson {lesson}`8.3`: a constant mask, and a radius fixed at compile time.
// `Shape` holds the image's width, its height and its **pitch**, the distance from one row to the
// next in floats. `nearest` clamps a coordinate to the image. A block has `Width` by `Height`
// threads, and we begin with 16×16.

/// Filters an image, with each thread reading its neighbourhood from global memory.
template <int Radius, int Width, int Height>
__global__ void filter_direct(const float* in, float* out, Shape shape) {
  constexpr int side = 2 * Radius + 1;
  const int x = blockIdx.x * Width + threadIdx.x;
  const int y = blockIdx.y * Height + threadIdx.y;
  if (x >= shape.width || y >= shape.height) return;
  float sum = 0;
#pragma unroll
  for (int j = 0; j < side; ++j) {
    const float* row = in + nearest(y + j - Radius, shape.height) * shape.pitch;
#pragma unroll
    for (int i = 0; i < side; ++i) {
      sum += mask<Radius>[j * side + i] * row[nearest(x + i - Radius, shape.width)];
    }
  }
  out[y * shape.pitch + x] = sum;
}

// %%
// ## The input tile is larger than the output tile
// The outputs of one block are its **output tile**. Those at the edge of the tile need pixels from
// outside it, in a band as wide as the radius. This band is the **halo**. The halo and the pixels
// under the output tile together form the **input tile**, which the block copies from global
// memory to shared memory.
//
// :::{diagram} halo
// A block of 4×4 threads with a 3×3 mask. It loads 6×6 pixels to compute 4×4. The marked output
// needs the nine marked pixels, and five of them are in the halo.
// :::
//
// Most halo cells are real pixels, which lie under a neighbouring block's output tile. Only at the
// image's border are they ghost cells. Blocks cannot see one another's shared memory, so each loads
// its own copy of the halo.
//
// There are now more cells than threads. We number the cells row by row, and the threads load them
// in a loop. In the drawing, thread 0 loads cells 0, 16 and 32. This works for any radius, and
// neighbouring threads read neighbouring pixels.

/// Filters an image through a shared tile that includes the halo.
template <int Radius, int Width, int Height>
__global__ void filter_tiled(const float* in, float* out, Shape shape) {
  constexpr int columns = Width + 2 * Radius;
  constexpr int rows = Height + 2 * Radius;
  __shared__ float tile[rows][columns];
  const int left = blockIdx.x * Width;
  const int top = blockIdx.y * Height;
  const int thread = threadIdx.y * Width + threadIdx.x;
  for (int cell = thread; cell < rows * columns; cell += Width * Height) {
    const int row = nearest(top - Radius + cell / columns, shape.height);
    const int column = nearest(left - Radius + cell % columns, shape.width);
    tile[cell / columns][cell % columns] = in[row * shape.pitch + column];
  }
  __syncthreads();

  // %%
  // A thread outside the image must not return any earlier, because it loads cells for the others.
  // The loops that follow need no clamping: the tile already holds values for the ghost cells.
  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (x >= shape.width || y >= shape.height) return;
  constexpr int side = 2 * Radius + 1;
  float sum = 0;
#pragma unroll
  for (int j = 0; j < side; ++j) {
#pragma unroll
    for (int i = 0; i < side; ++i)
      sum += mask<Radius>[j * side + i] * tile[threadIdx.y + j][threadIdx.x + i];
  }
  out[y * shape.pitch + x] = sum;
}

// %%
// :::{replay} tiled
// :step: 3
// Four blocks of 4×4 threads filter an image 5 pixels wide and 7 high, with a 3×3 mask of ones.
// Block (0,0) is in the last of three rounds of filling its 6×6 tile. At the right and the bottom,
// its halo holds real pixels. At the left and the top, ghost cells repeat the border. Follow one
// thread and press "Next line" to see it read its nine cells after the barrier.
// :::

// %% fold: Replaying a tiny image, and tracing the loads of a small one
void replay_tiny_image() {
  constexpr Shape shape{.width = 5, .height = 7, .pitch = 5};
  std::vector<float> pixels(35);
  std::iota(pixels.begin(), pixels.end(), 0.0f);
  const std::vector<float> ones(9, 1.0f);
  WB_CUDA(cudaMemcpyToSymbol(mask<1>, ones.data(), ones.size() * sizeof(float)));
  const wb::DeviceBuffer<float> in(pixels);
  const wb::DeviceBuffer<float> out(pixels.size());
  wb::show(wb::Replay{.name = "tiled"}, [&] {
    filter_tiled<1, 4, 4><<<dim3(2, 2), dim3(4, 4)>>>(in.data(), out.data(), shape);
  });
  std::vector<float> expected(pixels.size());
  for (int i = 0; i < 35; ++i) {
    for (int tap = 0; tap < 9; ++tap) {
      const int row = std::clamp(i / 5 + tap / 3 - 1, 0, 6);
      const int column = std::clamp(i % 5 + tap % 3 - 1, 0, 4);
      expected[i] += pixels[row * 5 + column];
    }
  }
  wb::check_equal("the replayed filter", out.to_host(), expected);
}

void trace_loads() {
  const TestImage image(48, 48);
  const Shape shape = image.shape();
  const auto tiled = [&] {
    filter_tiled<2, 16, 16><<<dim3(3, 3), dim3(16, 16)>>>(image.in(), image.out(), shape);
  };
  const auto direct = [&] {
    filter_direct<2, 16, 16><<<dim3(3, 3), dim3(16, 16)>>>(image.in(), image.out(), shape);
  };
  const int pixels = shape.width * shape.height;
  const int floats = shape.pitch * shape.height;
  std::vector<int> readers(pixels);  // One bit for each block.
  for (const wb::Touch& touch : wb::trace(image.in(), floats, tiled)) {
    readers[touch.element / shape.pitch * shape.width + touch.element % shape.pitch] |=
        1 << touch.block;
  }
  for (int& blocks : readers) blocks = std::popcount(static_cast<unsigned>(blocks));
  wb::show_traced(wb::Heatmap{.name = "halos",
                              .width = shape.width,
                              .x_label = "x (pixels)",
                              .y_label = "y (pixels)",
                              .value_label = "Blocks that load the pixel",
                              .alt = "Nine squares, divided by bands that several blocks load."},
                  readers);
  const wb::Measurement direct_loads = wb::count(direct).global_loads / pixels;
  const wb::Measurement tiled_loads = wb::count(tiled).global_loads / pixels;
  wb::value("direct_loads", direct_loads);
  wb::value("tiled_loads", tiled_loads);
  wb::value("load_reduction", direct_loads / tiled_loads);
}

// %%
// ## Who loads what
// The simulator traced a 5×5 filter over an image of three by three blocks, each 16×16.
//
// :::{output} halos
// :::
//
// The middle of each square is loaded by one block. The bands where input tiles overlap are loaded
// by two, and the places where the bands cross by four. Global loads per output fall from
// {value}`direct_loads` to {value}`tiled_loads`, a factor of {value}`load_reduction`. For an output
// tile of side $T$ and a radius $r$, the count is $(T + 2r)^2 / T^2$. So a halo costs least when
// the tile is large and the mask is small.
//
// ## A hidden bank conflict
// Before we time the tile, we should check how it uses the 32 banks of shared memory
// ({lesson}`6.2b`). In a 16×16 block, a warp covers two rows of 16 threads. With a 5×5 mask, a row
// of the tile has 20 floats. So the warp's second half starts 20 banks after its first half, and
// its last four threads wrap around to banks that the first half is using.
//
// :::{diagram} halo-banks
// The banks that warp 0 reads for the first tap. In a 16×16 block, banks 0 to 3 are each asked for
// two different floats, so the read takes two passes. In a 32×8 block, every bank is asked once.
// :::
//
// Every tap has this two-way conflict. The fix is a block of 32×8 threads, in which a warp reads 32
// neighbouring floats of one row. The simulator counts the passes for both shapes.

template <int Width, int Height>
wb::Counts count_tiled(const TestImage& image) {
  return wb::count([&] {
    filter_tiled<2, Width, Height><<<image.grid(Width, Height), dim3(Width, Height)>>>(
        image.in(), image.out(), image.shape());
  });
}

void count_conflicts() {
  const TestImage image(64, 32);
  const wb::Counts square = count_tiled<16, 16>(image);
  const wb::Counts wide = count_tiled<32, 8>(image);
  wb::value("square_passes", square.shared_load_wavefronts / square.shared_load_requests);
  wb::value("wide_passes", wide.shared_load_wavefronts / wide.shared_load_requests);
  wb::value("wide_conflicts", wide.bank_conflicts);
}

// %%
// A warp's read of the tile takes {value}`square_passes:.0f` passes in a 16×16 block, and
// {value}`wide_passes:.0f` in a 32×8 block. With 32×8, the whole launch has
// {value}`wide_conflicts:.0f` bank conflicts.
//
// ## Timing the kernels
// We run both kernels on a large image, with masks from 3×3 to 15×15. The block's shape may matter
// to the direct kernel too, so for a fair comparison we time both kernels with both shapes.

// %% fold: Timing and checking both kernels, with both shapes and four masks
/// Times both kernels with one shape of block, and returns the tiled kernel's time.
template <int Radius, int Width, int Height>
wb::Measurement compare_kernels(const std::string& shape, TestImage& image,
                                const std::vector<float>& weights, wb::Chart& chart) {
  constexpr int side = 2 * Radius + 1;
  const dim3 grid = image.grid(Width, Height);
  const dim3 block(Width, Height);
  const std::string name = shape + "_" + std::to_string(side);
  const wb::Measurement direct_ms = image.time_and_check("direct_" + name, weights, [&] {
    filter_direct<Radius, Width, Height><<<grid, block>>>(image.in(), image.out(), image.shape());
  });
  const wb::Measurement tiled_ms = image.time_and_check("tiled_" + name, weights, [&] {
    filter_tiled<Radius, Width, Height><<<grid, block>>>(image.in(), image.out(), image.shape());
  });
  const std::string threads = std::to_string(Width) + "x" + std::to_string(Height);
  chart.add("direct, " + threads, side, direct_ms);
  chart.add("tiled, " + threads, side, tiled_ms);
  wb::value("direct_" + name + "_ms", direct_ms, "ms");
  wb::value("tiled_" + name + "_ms", tiled_ms, "ms");
  wb::value("speedup_" + name, direct_ms / tiled_ms);
  return tiled_ms;
}

template <int Radius>
void compare(TestImage& image, wb::Chart& chart) {
  constexpr int side = 2 * Radius + 1;
  const std::vector<float> weights = wb::random_floats(std::size_t{side} * side, -0.2f, 0.2f, 2);
  WB_CUDA(cudaMemcpyToSymbol(mask<Radius>, weights.data(), weights.size() * sizeof(float)));
  const wb::Measurement square_ms =
      compare_kernels<Radius, 16, 16>("square", image, weights, chart);
  const wb::Measurement wide_ms = compare_kernels<Radius, 32, 8>("wide", image, weights, chart);
  wb::value("conflict_cost_" + std::to_string(side), square_ms / wide_ms);
}

int main() {
  const int width = wb::size({.full = 6001, .sanitized = 53, .simulated = 37});
  TestImage image(width, width - 16);
  wb::Chart chart{.name = "times",
                  .draw = wb::Draw::lines,
                  .x_label = "Mask width (pixels)",
                  .y_label = "Time (ms)",
                  .log_y = true,
                  .alt =
                      "The times of the direct and the tiled filter against the mask's width, "
                      "for two shapes of block."};
  const wb::Measurement copy_ms = image.time_copy();
  chart.level("device copy", copy_ms);
  wb::value("copy_ms", copy_ms, "ms");
  compare<1>(image, chart);
  compare<2>(image, chart);
  compare<4>(image, chart);
  compare<7>(image, chart);
  wb::show(chart);
  replay_tiny_image();
  trace_loads();
  count_conflicts();
}

// %%
// ::::{predict} The tile removes most global loads. Is the 5×5 filter faster by the same factor?
// :::{output} times
// :::
//
// :::{claim} speedup_wide_5 < 4
// No. Even without bank conflicts, the tiled 5×5 filter runs at {value}`speedup_wide_5` times the
// speed of the direct one.
// :::
//
// The table gives that ratio for each mask. The tile helps where the ratio is above 1, and costs
// more than it saves where it is below.
//
// | Mask | 16×16 blocks, with conflicts | 32×8 blocks, without |
// |---|---|---|
// | 3×3 | {value}`speedup_square_3` | {value}`speedup_wide_3` |
// | 5×5 | {value}`speedup_square_5` | {value}`speedup_wide_5` |
// | 9×9 | {value}`speedup_square_9` | {value}`speedup_wide_9` |
// | 15×15 | {value}`speedup_square_15` | {value}`speedup_wide_15` |
//
// Judge the tile by the last column, because the 16×16 column includes the cost of the bank
// conflict. With the 15×15 mask, the tiled kernel takes {value}`conflict_cost_15` times as long in
// 16×16 blocks as in 32×8 blocks.
//
// Why is the gain so much smaller than the fall in global loads? The loads that we removed hardly
// ever went to device memory. They hit the L1 cache, and on current GPUs the L1 cache and shared
// memory are parts of the same storage on the chip. The tiled kernel still makes 25 loads for each
// output, now from shared memory. Each is a little cheaper, but the kernel must first copy the tile
// and wait at a barrier. A wider mask spreads that fixed cost over more loads.
//
// The first CUDA GPUs did not cache global loads, and there a tile was essential. Today a tile
// helps only with wider masks. So check it for bank conflicts, and then measure it.
// ::::
//
// Lesson {lesson}`8.5` tries another way to reuse pixels: it keeps them in registers.
//
// ## Try it
// 1. In `filter_tiled`, move the early `return`, with `x` and `y`, above the loading loop, and run
//    on the simulator. Which cells does nobody load? At which image sizes would you never notice?
// 2. Work out the global loads per output of a 5×5 filter for blocks of 8×8, 32×8 and 32×32. On a
//    GPU, time them too. Do fewer loads always mean less time?
// 3. Padding can also fix the reads of a 16×16 block. How long must a row of `tile` be, so that the
//    two halves of a warp use different banks? Change its declaration, and check `square_passes` on
//    the simulator.
