// %%
// # The barrier picture
//
// So far each thread has worked alone. **What does it take for one thread to use a value that
// another has computed?** It takes a place to leave the value, and a way to know that it is there.
//
// - A variable marked `__shared__` lives in *shared memory*, on the chip. Each block gets its own
//   copy, which lasts as long as the block. All of the block's threads see that copy, and other
//   blocks see only their own. It is much quicker to reach than global memory ({lesson}`5.2b`), and
//   nothing clears it for you.
// - `__syncthreads()` is a *barrier*. No thread passes it until every thread of the block has
//   arrived, and what they wrote before it is visible to all of them after it.
//
// A much-copied tutorial shows both with a picture. Each thread computes one point of a green wave
// and leaves it in a 16×16 shared tile. Then it paints its pixel with the value from the *opposite*
// cell, so that every tile comes out turned by half a circle. Without the barrier the picture is
// speckled. With it, the tutorial says, the picture is regular, and therefore right.
//
// ::::{predict} The tutorial launches blocks of 10×10 threads, which divide its 600×600 picture exactly. The barrier is in place. How much of the picture is wrong?
// Most of it: {value}`published_wrong:.0f` of the pixels in this run. A barrier waits for writes,
// but it cannot supply a write that no thread makes.
// ::::

// %% fold: Includes
#include <algorithm>
#include <cmath>
#include <numbers>
#include <wb/image.hpp>
#include <wb/lesson.cuh>

// %%
// ## The wave

constexpr int tile_side = 16;
constexpr int last = tile_side - 1;
constexpr int period = 128;

/// The brightness of the wave at column `x` and row `y`, from 0 to 255.
__device__ float wave(int x, int y) {
  constexpr float radians_per_pixel = 2 * std::numbers::pi_v<float> / period;
  return 255 * (sinf(x * radians_per_pixel) + 1) * (sinf(y * radians_per_pixel) + 1) / 4;
}

// %%
// Eyes are poor judges, so the host works out in double precision what each pixel should be: the
// wave at the position of the opposite cell. `judge` shows a picture beside a map in which every
// pixel that is off by more than one level of brightness is red.

// %% fold: Judging a picture on the host
/// The picture that blocks of `block_side` by `block_side` threads are meant to paint.
cv::Mat intended(int side, int block_side) {
  std::vector<double> factors;
  for (int i = 0; i < side; ++i) {
    const int opposite = i / block_side * block_side + last - i % block_side;
    factors.push_back((std::sin(2 * std::numbers::pi * opposite / period) + 1) / 2);
  }
  std::vector<unsigned char> levels;
  for (const double row : factors) {
    for (const double column : factors) levels.push_back(std::floor(255 * row * column));
  }
  return cv::Mat(levels, true).reshape(1, side);
}

/// A copy of the square picture in `green`.
cv::Mat fetch(const wb::DeviceBuffer<unsigned char>& green, int side) {
  return cv::Mat(green.to_host(), true).reshape(1, side);
}

/// A mask of the pixels that differ by more than rounding can explain.
cv::Mat differing(const cv::Mat& one, const cv::Mat& other) {
  cv::Mat distance;
  cv::absdiff(one, other, distance);
  return distance > 1;
}

/// The share of a mask that is set, in per cent.
double percent(const cv::Mat& mask) {
  return 100.0 * cv::countNonZero(mask) / mask.total();
}

/// Draws how often each thread of a block was wrong, over all blocks.
void show_by_thread(const std::string& name, const cv::Mat& wrong, int block_side) {
  std::vector<double> errors(block_side * block_side);
  std::vector<int> pixels(errors.size());
  for (int y = 0; y < wrong.rows; ++y) {
    for (int x = 0; x < wrong.cols; ++x) {
      const int thread = y % block_side * block_side + x % block_side;
      errors[thread] += wrong.at<unsigned char>(y, x) != 0 ? 100 : 0;
      ++pixels[thread];
    }
  }
  for (std::size_t i = 0; i < errors.size(); ++i) errors[i] = std::round(errors[i] / pixels[i]);
  wb::show(wb::Heatmap{.name = name,
                       .width = block_side,
                       .x_label = "threadIdx.x",
                       .y_label = "threadIdx.y",
                       .value_label = "Wrong pixels (%)",
                       .alt = "For each thread of a block, how often its pixel was wrong."},
           errors);
}

/// Records a picture, the map of its wrong pixels, their share and the threads that painted them.
void judge(const std::string& name, const std::string& title, const cv::Mat& green,
           int block_side) {
  const cv::Mat wrong = differing(green, intended(green.rows, block_side));
  const cv::Mat black = cv::Mat::zeros(green.size(), CV_8U);
  cv::Mat picture;
  cv::merge(std::vector{black, green, black}, picture);
  cv::Mat map(green.size(), CV_8UC3, cv::Scalar(235, 235, 235));
  map.setTo(cv::Scalar(40, 30, 200), wrong);
  wb::show({.name = name, .caption = title, .alt = "A green wave pattern painted by " + title},
           picture);
  wb::show({.name = name + "_map",
            .caption = "Wrong pixels in red, right ones in grey",
            .alt = "A map of the wrong pixels left by " + title},
           map);
  wb::value(name + "_wrong", percent(wrong), "%");
  if (name != "correct") show_by_thread(name + "_by_thread", wrong, block_side);
}

// %%
// ## First picture: as published
//
// Write your own cell, wait, read the opposite one. Nothing in the kernel looks amiss.

/// Paints through a 16×16 tile, although it is launched with 10×10 threads.
__global__ void paint_as_published(unsigned char* green, int side) {
  __shared__ float tile[tile_side][tile_side];
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  tile[threadIdx.y][threadIdx.x] = wave(x, y);
  __syncthreads();
  const float level =
      tile[last - threadIdx.y][last - threadIdx.x];  // expect: uninitialized-read on sim
  green[y * side + x] = static_cast<unsigned char>(level);
}

/// Launches blocks that divide the picture exactly, but do not match the tile.
void first_picture(int side) {
  wb::DeviceBuffer<unsigned char> green(side * side);
  paint_as_published<<<dim3(side / 10, side / 10), dim3(10, 10)>>>(green.data(), side);
  judge("published", "10×10 blocks with the barrier", fetch(green, side), 10);
}

// %%
// :::{output} published published_map
// :::
//
// The picture is regular, yet {value}`published_wrong:.0f` of it is wrong. On each axis the threads
// write cells 0 to 9 and read cells 15 down to 6. Only threads 6 to 9 read a cell that was written,
// so 4×4 threads of a block make a dot of true colour, and the other 84 paint whatever the memory
// happened to hold. The measured share can be below 84%, because a leftover zero happens to be
// correct wherever the wave is black.
//
// :::{output} published_by_thread
// The map, folded onto one block. The square that is never wrong is the dot.
// :::
//
// The GPU raises no error, since every index is inside the array. NVIDIA's checker,
// compute-sanitizer 13.0, is silent too: it looks for unwritten *global* memory. The simulator also
// keeps track of shared memory, and names the line.
//
// :::{output} uninitialized_read_report
// :::
//
// ## Second picture: the right blocks, no barrier
//
// With 16×16 threads every cell has a writer. But 600 is no multiple of 16, so we round the grid up
// to cover 608×608, and let only the threads inside the picture store a pixel. Now take the barrier
// away.

/// Paints through a tile without waiting for it to be filled.
__global__ void paint_without_barrier(unsigned char* green, int side) {
  __shared__ float tile[tile_side][tile_side];
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  tile[threadIdx.y][threadIdx.x] = wave(x, y);  // expect: race
  const float level = tile[last - threadIdx.y][last - threadIdx.x];
  if (x < side && y < side) green[y * side + x] = static_cast<unsigned char>(level);
}

/// Launches the same kernel several times, and compares the pictures.
void second_picture(int side, dim3 grid, dim3 block) {
  wb::DeviceBuffer<unsigned char> green(side * side);
  std::vector<cv::Mat> pictures;
  wb::Table repeats{.name = "repeats", .columns = {"Launch", "Wrong pixels (%)"}};
  for (int launch = 1; launch <= wb::size({.full = 5, .sanitized = 1, .simulated = 1}); ++launch) {
    paint_without_barrier<<<grid, block>>>(green.data(), side);
    pictures.push_back(fetch(green, side));
    repeats.add({launch, percent(differing(pictures.back(), intended(side, tile_side)))});
  }
  judge("racing", "16×16 blocks without the barrier", pictures.back(), tile_side);
  wb::show(repeats);
  wb::value("changed", wb::on_gpu(percent(differing(pictures.front(), pictures.back()))), "%");
}

// %%
// :::{output} racing racing_map
// :::
//
// This time {value}`racing_wrong:.0f` of the pixels are wrong, and the damage runs in horizontal
// streaks. A block runs as *warps* of 32 threads, here two rows each, and each warp goes at its own
// pace. The top warp reads what the bottom warp writes, and the other way round. Whichever is ahead
// may find a stale value. This is a *race*: the result depends on who gets there first.
//
// :::{output} racing_by_thread
// On a GPU, the 32 threads of a warp tend to be early or late together. The simulator runs threads
// one after another, so there it is always the top half that reads too early.
// :::
//
// :::{claim} changed > 0
// On a GPU the same launch gives different pictures: the first and the last differ in
// {value}`changed` of their pixels.
// :::
//
// :::{output} repeats
// :::
//
// A race can also come out right a thousand times, so testing is a poor way to find one. The
// simulator and `compute-sanitizer --tool racecheck` look for the cause instead: a write and a read
// of one cell, by different threads, with no barrier between them.
//
// :::{output} race_report
// :::
//
// ## Third picture: both put right
//
// Notice where the `if` stands. It is tempting to return at once from threads outside the picture,
// but in the last blocks those are the very threads that fill the cells which the others read. So
// *all* threads write the tile and reach the barrier, and only the final store is guarded.

/// Paints each tile turned by half a circle. Blocks must have the shape of the tile.
__global__ void paint(unsigned char* green, int side) {
  __shared__ float tile[tile_side][tile_side];
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  tile[threadIdx.y][threadIdx.x] = wave(x, y);
  __syncthreads();
  const float level = tile[last - threadIdx.y][last - threadIdx.x];
  if (x < side && y < side) green[y * side + x] = static_cast<unsigned char>(level);
}

/// Launches the correct kernel, and checks every pixel.
void third_picture(int side, dim3 grid, dim3 block) {
  wb::DeviceBuffer<unsigned char> green(side * side);
  green.fill_bytes(0xff);
  paint<<<grid, block>>>(green.data(), side);
  const cv::Mat picture = fetch(green, side);
  judge("correct", "16×16 blocks with the barrier", picture, tile_side);
  wb::check_close("with the barrier, every pixel matches the host's formula", wb::pixels(picture),
                  wb::pixels(intended(side, tile_side)), {.absolute = 1});
}

// %%
// :::{output} correct correct_map
// :::
//
// The map is empty. The facets are intended: each is one block's tile, turned round. They also show
// that `tile` is private to a block. All {value}`blocks` blocks wrote `tile[0][0]`, and none
// received another's value.

int main() {
  const int side = wb::size({.full = 600, .sanitized = 40, .simulated = 600});
  const dim3 block(tile_side, tile_side);
  const dim3 grid(wb::blocks_for(side, tile_side), wb::blocks_for(side, tile_side));
  wb::value("blocks", grid.x * grid.y);
  first_picture(side);
  second_picture(side, grid, block);
  third_picture(side, grid, block);
}

// %%
// ## What to remember
//
// | Blocks | Barrier | Wrong pixels | Fault | Found by |
// |---|---|---|---|---|
// | 10×10 | Yes | {value}`published_wrong:.0f` | Reads cells that nobody writes | The simulator |
// | 16×16 | No | {value}`racing_wrong:.0f` | Reads cells too early | The simulator and racecheck |
// | 16×16 | Yes | {value}`correct_wrong:.0f` | None | |
//
// For every read of shared memory, ask who wrote the cell, and which barrier lies between. Never
// put a barrier in a branch that only some of a block's threads take. And a barrier holds one block
// only: to wait for the whole grid, end the kernel and launch another ({lesson}`4.5`).
//
// ## Try it
//
// 1. Put `if (x >= side || y >= side) return;` before the write in `paint`. Predict which pixels go
//    wrong, then run it on the simulator.
// 2. Move the barrier above the write. Every thread still waits: why does that not help?
// 3. Repair the first kernel without changing its launch, by mirroring about `blockDim.x - 1` and
//    `blockDim.y - 1`. Delete its `expect` comment. What must change in `intended`?
// 4. Older texts sometimes spell the keyword `__share__`. See what the compiler makes of that.
