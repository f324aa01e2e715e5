// %%
// # The fastest stencil: register tiling
// Can a time step be as fast as a copy? We need two more changes. The first moves the sliding
// window of lesson {lesson}`12.3` from shared memory into registers. The second gives each thread
// four columns.

// %% fold: Includes and constants
#include "simple_step.cuh"

constexpr int block_width = 32;
constexpr int block_height = 4;
constexpr int block_size = block_width * block_height;

// %%
// ## The window in registers
// In the planes below and above, a thread reads only its own column. No other thread needs those
// values at that moment, so they need not be in shared memory. The thread can keep its part of the
// window in three variables. Keeping reused values in registers is called **register tiling**.
//
// :::{diagram} register-window
// One thread in three rounds. Each value is loaded as `above`, and is then used again as `here` and
// as `below`.
// :::
//
// The four neighbours within the plane do belong to other threads. Textbooks keep that one plane in
// shared memory. We read them from global memory, because other threads have just loaded them, so
// they are very likely in a cache. The kernel then has no shared memory and no barrier, so no
// warp waits for another.

/// Makes one time step. Each thread computes a column of `Depth` points.
template <int Depth>
__global__ void __launch_bounds__(block_size)
    step_column(const float* __restrict__ in, float* __restrict__ out, Shape shape) {
  const int x = blockIdx.x * block_width + threadIdx.x;
  const int y = blockIdx.y * block_height + threadIdx.y;
  const int first = blockIdx.z * Depth;
  if (x >= shape.nx || y >= shape.ny) return;
  int i = shape.index(x, y, first);
  // A boundary point lacks a neighbour. It reads itself in that place, and does not use the value.
  const int to_west = x > 0 ? -1 : 0;
  const int to_east = x < shape.nx - 1 ? 1 : 0;
  const int to_north = y > 0 ? -shape.pitch : 0;
  const int to_south = y < shape.ny - 1 ? shape.pitch : 0;

  float below = in[first > 0 ? i - shape.plane() : i];
  float here = in[i];
#pragma unroll 4
  for (int round = 0; round < Depth; ++round, i += shape.plane()) {
    const int z = first + round;
    if (z >= shape.nz) break;
    const float above = in[z < shape.nz - 1 ? i + shape.plane() : i];
    const float updated = heat(here, in[i + to_west], in[i + to_east], in[i + to_north],
                               in[i + to_south], below, above);
    out[i] = shape.is_interior(x, y, z) ? updated : here;
    below = here;
    here = above;
  }
}

// %%
// ## Four columns for each thread
// Each round still makes five loads for one point. So we let a thread take four neighbouring points
// of a row, as one `float4` ({lesson}`6.4c`). Their neighbours along x are mostly each other.
// A thread also has four times as many bytes under way, which helps to hide the latency of DRAM.
//
// :::{diagram} four-columns
// One round of the thread that has x = 4 to 7. It makes five loads, as before, but now for four
// points. Only `west` and `east` are loaded as single floats.
// :::
//
// A `float4` must start at a multiple of 16 bytes, which is why the pitch is a multiple of four
// floats. The last `float4` of a row may then include padding. The padding must be initialised, and
// is copied like a boundary point, but no interior point has it as a neighbour. Our tests fill it
// with NaN, which would spoil any result that used it.

/// Loads the four floats that start at `in[i]`, where `i` is a multiple of 4.
__device__ float4 load_four(const float* in, int i) {
  return *reinterpret_cast<const float4*>(in + i);
}

/// The neighbours of four points in a row.
struct Neighbours {
  float west;    ///< Of the first point.
  float east;    ///< Of the last point.
  float4 north;  ///< In the row before.
  float4 south;  ///< In the row after.
  float4 below;  ///< In the plane before.
  float4 above;  ///< In the plane after.
};

/// The next temperatures of the points `x` to `x + 3`, in an interior row of `nx` points.
__device__ float4 heat_four(float4 here, const Neighbours& neighbours, int x, int nx) {
  const auto& [west, east, north, south, below, above] = neighbours;
  float4 next = here;
  if (x > 0 && x < nx - 1) next.x = heat(here.x, west, here.y, north.x, south.x, below.x, above.x);
  if (x + 1 < nx - 1) next.y = heat(here.y, here.x, here.z, north.y, south.y, below.y, above.y);
  if (x + 2 < nx - 1) next.z = heat(here.z, here.y, here.w, north.z, south.z, below.z, above.z);
  if (x + 3 < nx - 1) next.w = heat(here.w, here.z, east, north.w, south.w, below.w, above.w);
  return next;
}

// %%
// The kernel is like `step_column`, with a `float4` in place of each float of the window.

/// Makes one time step. Each thread computes four neighbouring columns of `Depth` points.
template <int Depth>
__global__ void __launch_bounds__(block_size)
    step_four_columns(const float* __restrict__ in, float* __restrict__ out, Shape shape) {
  const int x = 4 * (blockIdx.x * block_width + threadIdx.x);
  const int y = blockIdx.y * block_height + threadIdx.y;
  const int first = blockIdx.z * Depth;
  if (x >= shape.nx || y >= shape.ny) return;
  int i = shape.index(x, y, first);
  const int to_west = x > 0 ? -1 : 0;
  const int to_east = x + 4 < shape.nx ? 4 : 0;
  const int to_north = y > 0 ? -shape.pitch : 0;
  const int to_south = y < shape.ny - 1 ? shape.pitch : 0;

  float4 below = load_four(in, first > 0 ? i - shape.plane() : i);
  float4 here = load_four(in, i);
#pragma unroll 4
  for (int round = 0; round < Depth; ++round, i += shape.plane()) {
    const int z = first + round;
    if (z >= shape.nz) break;
    const float4 above = load_four(in, z < shape.nz - 1 ? i + shape.plane() : i);
    const float4 north = load_four(in, i + to_north);
    const float4 south = load_four(in, i + to_south);
    const Neighbours neighbours{in[i + to_west], in[i + to_east], north, south, below, above};
    float4 next = here;
    if (y > 0 && y < shape.ny - 1 && z > 0 && z < shape.nz - 1) {
      next = heat_four(here, neighbours, x, shape.nx);
    }
    *reinterpret_cast<float4*>(out + i) = next;
    below = here;
    here = above;
  }
}

// %% fold: Launching both kernels, and timing other depths and other volumes
/// Launches `step_column` over a volume.
template <int Depth>
void launch_column(const float* in, float* out, Shape shape) {
  const dim3 grid = shape.grid(block_width, block_height, Depth);
  step_column<Depth><<<grid, dim3(block_width, block_height)>>>(in, out, shape);
}

/// Launches `step_four_columns` over a volume.
template <int Depth>
void launch_four_columns(const float* in, float* out, Shape shape) {
  const dim3 grid = shape.grid(4 * block_width, block_height, Depth);
  step_four_columns<Depth><<<grid, dim3(block_width, block_height)>>>(in, out, shape);
}

/// Adds both kernels at one depth to `chart`, and returns the bandwidth of `step_column`.
template <int Depth>
wb::Measurement time_depth(TestVolume& volume, wb::Chart& chart) {
  const std::string depth = " of depth " + std::to_string(Depth);
  const wb::Measurement column = volume.time_and_check("one column" + depth, launch_column<Depth>);
  chart.add("one column", Depth, column);
  chart.add("four columns", Depth,
            volume.time_and_check("four columns" + depth, launch_four_columns<Depth>));
  return column;
}

/// Shows the chart of depths, and returns the best bandwidth of `step_column`.
wb::Measurement show_depths(TestVolume& volume, const wb::Measurement& copy) {
  wb::Chart chart{.name = "depths",
                  .draw = wb::Draw::lines,
                  .x_label = "Depth (points in a column)",
                  .y_label = "Useful bandwidth (GB/s)",
                  .log_x = true,
                  .alt = "Both kernels' bandwidths against the depth, with a copy's as a level."};
  wb::Measurement best;
  for (const wb::Measurement& rate :
       {time_depth<1>(volume, chart), time_depth<2>(volume, chart), time_depth<4>(volume, chart),
        time_depth<8>(volume, chart), time_depth<16>(volume, chart),
        time_depth<64>(volume, chart)}) {
    best = faster(best, rate);
  }
  chart.level("device copy", copy);
  wb::show(chart);
  return best;
}

/// Shows the speed of `step`, as a fraction of a copy's, for other inputs and other shapes.
template <class Step>
void show_other_volumes(Step step) {
  wb::Chart chart{.name = "others",
                  .x_label = "Volume",
                  .y_label = "Speed, as a fraction of a copy's",
                  .alt = "The kernel's speed beside a copy's, for other inputs, shapes and sizes."};
  const auto add = [&](const std::string& name, Shape shape, Input input = Input::random,
                       wb::Repeats repeats = {}) {
    TestVolume volume(shape, input);
    const wb::Measurement rate = volume.time_and_check(name + " input", step, repeats);
    const wb::Measurement ratio = rate / volume.copy_bandwidth(repeats);
    chart.add(name + ", " + volume.size(), ratio);
    return ratio;
  };
  add("skewed", timed_shape(), Input::skewed);
  add("sorted", timed_shape(), Input::sorted);
  add("constant", timed_shape(), Input::constant);
  const int odd = wb::size({.full = 499, .sanitized = 11, .simulated = 11});
  add("odd", padded_shape(odd, odd, odd));
  const int long_side = wb::size({.full = 2048, .sanitized = 12, .simulated = 12});
  wb::value("narrow_ratio", add("narrow", padded_shape(8, long_side, long_side)));
  if (wb::this_run() == wb::Run::full) {
    // These take only microseconds, and such short times vary a lot.
    constexpr wb::Repeats many_repeats{.warm_ups = 20, .samples = 501};
    for (const int side : {256, 128, 32}) {
      add("small", padded_shape(side, side, side), Input::random, many_repeats);
    }
  }
  chart.level("device copy", wb::on_gpu(1.0));
  wb::show(chart);
}

// %%
// ## The gain
// We chose the depth of `step_four_columns` by measuring on an H100. The kernels that it is
// compared with get their best shape or depth in this run.

int main() {
  const auto top_step = launch_four_columns<4>;
  check_awkward_sizes("one column", launch_column<4>);
  check_awkward_sizes("four columns", top_step);
  TestVolume volume(timed_shape());
  const wb::Measurement top = volume.time_and_check("four columns", top_step);
  const wb::Measurement copy = volume.copy_bandwidth();
  const wb::Measurement simple = simple_bandwidth(volume);
  const wb::Measurement column = show_depths(volume, copy);
  const wb::Measurement deep = volume.time_and_check("deep columns", launch_four_columns<64>);
  show_other_volumes(top_step);

  // %% fold: Reporting
  wb::Chart chart{.name = "bandwidths",
                  .x_label = "Kernel",
                  .y_label = "Useful bandwidth (GB/s)",
                  .alt = "The bandwidths of the simple kernel, this lesson's two, and a copy."};
  chart.add("simple", simple);
  chart.add("one column in registers", column);
  chart.add("four columns in registers", top);
  chart.add("device copy", copy);
  wb::show(chart);
  wb::value("shape", volume.size());
  wb::value("count", volume.points());
  wb::value("column_loads", volume.loads_per_point(launch_column<4>));
  wb::value("top_loads", volume.loads_per_point(top_step));
  wb::value("column_ratio", column / copy);
  wb::value("column_gain", column / simple);
  wb::value("deep_ratio", deep / copy);
  wb::value("top_gain", top / simple);
  wb::value("top_rate", top, "GB/s");
  wb::value("baseline_rate", copy, "GB/s");
  wb::value("top_ratio", top / copy);
}

// %%
// :::{output} bandwidths
// :::
//
// :::{claim} column_gain > 1.05
// :capability: == 9.0
// One column in registers is {value}`column_gain` times as fast as the simple kernel, so the
// sliding window pays at last. It reaches {value}`column_ratio` of a copy's speed.
// :::
//
// In shared memory, the window reached only {value}`planes_ratio@12.3` of a copy's speed. Four
// columns then cut the loads for each point from {value}`column_loads` to {value}`top_loads`.
//
// :::{claim} top_ratio >= 0.8 and top_gain > 1.15
// :capability: == 9.0
// On {value}`shape` points, four columns reach {value}`top_ratio` of a copy's speed. That is
// {value}`top_gain` times the speed of the simple kernel.
// :::
//
// :::{claim} top_ratio >= 0.92
// :capability: == 9.0
// :acknowledged: h200
// This meets [our goal for H100-class GPUs](../ladders.md), which is 0.92 of a copy's speed.
// :::
//
// An H200 falls just short of it. Its memory is faster, but its SMs are the same, and they must
// still load each point's neighbours from the caches.
//
// ::::{predict} A deeper column makes fewer loads for each point. Is the deepest one the fastest?
// :::{output} depths
// :::
//
// :::{claim} deep_ratio < top_ratio
// :capability: == 9.0
// No. With a depth of 64, four columns reach only {value}`deep_ratio` of a copy's speed.
// :::
//
// A shallow column does load its two extra planes more often. But the blocks below and above it
// need the same planes at nearly the same time, so those loads mostly hit the L2 cache. There is
// little traffic to DRAM left to save. The deep columns probably lose because there are fewer
// blocks, each runs for longer, and more SMs stand idle while the last blocks finish.
// ::::
//
// ## Where it loses
// The kernel does the same work whatever the temperatures are. The shape of the volume does matter.
//
// :::{output} others
// :::
//
// :::{claim} narrow_ratio < 0.8 * top_ratio
// :capability: == 9.0
// With rows of only eight points, it falls to {value}`narrow_ratio` of a copy's speed.
// :::
//
// A warp covers 128 points of a row, so in that volume 30 of its 32 lanes have nothing to do. The
// two smallest volumes fit in an H100's L2 cache, and take only microseconds. Their times vary a
// lot, and say more about the cost of a launch than about DRAM.
//
// To go faster than a copy, a kernel must make several time steps for each pass through DRAM. This
// is called **temporal blocking**, and exercise 12d does it in one dimension.
//
// ## Try it
// 1. In `step_four_columns`, exchange the last two assignments. Which check fails first, and why do
//    the checks before it pass?
// 2. In `heat_four`, change `x + 1 < nx - 1` to `x + 1 < nx`. Which rows now use their padding?
// 3. In `shape.cuh`, make the pitch equal to `nx`. What does the simulator report?
// 4. (Needs a GPU.) Set `block_width` to 2 and `block_height` to 64. What happens to the narrow
//    volume, and to the cube?
