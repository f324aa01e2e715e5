// %%
// # Can one kernel be fast on every matrix?
// This lesson tries two last ideas for uneven rows. One sorts the rows, and the other leaves the
// CSR arrays as they are and cuts the work differently. We then race the whole ladder against
// cuSPARSE, and put the new kernel to work in a solver.

// %% fold: Includes
#include <optional>
#include <utility>
#include <wb/lesson.cuh>

#include "earlier.cuh"
#include "hybrid_rung.cuh"
#include "jds.cuh"
#include "vendor.cuh"

// %%
// ## Sorting the rows: JDS
// **Jagged diagonal storage** is ELL without the padding. Sort the rows from longest to shortest,
// and the rows that use any one slot are all at the front, so each slot can simply stop where they
// end. `slot_start` says where each slot begins, and `original_row` undoes the sort. Loads are
// coalesced, and the threads of a warp have rows of nearly the same length.

/// Computes y = Ax with one thread for each sorted row.
__global__ void jds_product(JdsView a, const float* x, float* y) {
  const int rank = blockIdx.x * blockDim.x + threadIdx.x;
  if (rank >= a.rows) return;
  float sum = 0;
  for (int slot = 0; slot < a.length[rank]; ++slot) {
    const int i = a.slot_start[slot] + rank;
    sum += a.value[i] * x[a.column[i]];
  }
  y[a.original_row[rank]] = sum;
}

// %%
// ## Sharing out the entries: tiles
// JDS, like CSR, shares out rows. Yet *multiplying* needs no rows at all: the
// entries are one long array. Only *adding* needs them. So let a block multiply a stretch of
// entries into shared memory, with perfectly coalesced loads, and then add up the rows from there.
//
// The host plans these **tiles** once. It packs whole rows into a tile until the entries or the
// threads run out. A row that is too long for any tile is cut into pieces, with a tile for each.

constexpr int block_size = 256;
constexpr int entries_per_thread = 4;
constexpr int tile_entries = block_size * entries_per_thread;

struct alignas(16) Tile {
  int first_row, rows, first_entry, entries;
};

std::vector<Tile> plan_tiles(const Csr& a, std::vector<int>& cut_rows) {
  std::vector<Tile> tiles;
  for (int row = 0, next = 0; row < a.rows(); row = next) {
    const int begin = a.row_start[row];
    const int last = std::min(row + block_size, a.rows());
    next = row + 1;
    while (next < last && a.row_start[next + 1] - begin <= tile_entries) ++next;
    const int entries = a.row_start[next] - begin;
    if (entries > tile_entries) cut_rows.push_back(row);
    for (int done = 0; done < std::max(entries, 1); done += tile_entries) {
      tiles.push_back({row, next - row, begin + done, std::min(entries - done, tile_entries)});
    }
  }
  return tiles;
}

// %%
// Each thread asks for all four of its columns and values before it uses any, so that many loads
// are in flight together ({lesson}`4.7`). `__ldcs` is a load that tells the cache that we shall not
// need the data again, which leaves the room to `x`. `__ldg` reads `x` through the read-only path.

/// Fills `products` with each entry of the tile times its element of x.
__device__ void multiply_tile(CsrView a, Tile tile, const float* x, float* products) {
  const int* const tile_columns = a.column + tile.first_entry + threadIdx.x;
  const float* const tile_values = a.value + tile.first_entry + threadIdx.x;
  const int remaining = tile.entries - static_cast<int>(threadIdx.x);
  int columns[entries_per_thread];
  float values[entries_per_thread];
#pragma unroll
  for (int k = 0; k < entries_per_thread; ++k) {
    const int i = k * block_size;
    columns[k] = i < remaining ? __ldcs(tile_columns + i) : 0;
    values[k] = i < remaining ? __ldcs(tile_values + i) : 0;
  }
#pragma unroll
  for (int k = 0; k < entries_per_thread; ++k) {
    products[k * block_size + threadIdx.x] = values[k] * __ldg(x + columns[k]);
  }
}

// %%
// For the adding, we can now choose between a thread and a warp *for each row*. A thread sums a
// short row alone. `__ballot_sync` then returns a mask of the lanes whose rows are long, and the
// whole warp helps each in turn; `__ffs` finds the lowest set bit, counting from 1.
// `__shfl_xor_sync` makes lanes swap values in pairs, so that every lane ends with the total.

constexpr unsigned all_lanes = 0xffffffff;

/// Sums this thread's range of `products`. All lanes of a warp must call it together.
__device__ float sum_range(const float* products, int begin, int end) {
  const int lane = threadIdx.x % 32;
  const bool is_long = end - begin > 48;
  float sum = 0;
  if (!is_long) {
    for (int i = begin; i < end; ++i) sum += products[i];
  }
  for (unsigned waiting = __ballot_sync(all_lanes, is_long); waiting != 0; waiting &= waiting - 1) {
    const int owner = __ffs(waiting) - 1;
    const int owner_begin = __shfl_sync(all_lanes, begin, owner);
    const int owner_end = __shfl_sync(all_lanes, end, owner);
    float part = 0;
    for (int i = owner_begin + lane; i < owner_end; i += 32) part += products[i];
    for (int offset = 16; offset > 0; offset /= 2) part += __shfl_xor_sync(all_lanes, part, offset);
    if (lane == owner) sum = part;
  }
  return sum;
}

// %%
// The kernel joins the halves with one barrier. Only the pieces of a cut row need an atomic
// addition, so only those rows of `y` have to be cleared first.

/// Computes y = Ax with one block for each tile. Cut rows of y must be zero beforehand.
__global__ void __launch_bounds__(block_size)
    tiled_product(CsrView a, const Tile* tiles, const float* x, float* y) {
  __shared__ float products[tile_entries];
  const Tile tile = tiles[blockIdx.x];
  const int row = tile.first_row + threadIdx.x;
  const bool has_row = row < tile.first_row + tile.rows;
  const int row_begin = has_row ? a.row_start[row] : 0;
  const int row_end = has_row ? a.row_start[row + 1] : 0;
  multiply_tile(a, tile, x, products);
  __syncthreads();

  const float sum = sum_range(products, max(row_begin - tile.first_entry, 0),
                              min(row_end - tile.first_entry, tile.entries));
  if (row_end - row_begin > tile_entries) {
    atomicAdd(&y[row], sum);
  } else if (has_row) {
    y[row] = sum;
  }
}

/// Sets the listed rows of y to zero.
__global__ void clear_rows(const int* rows, int count, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[rows[i]] = 0;
}

// %%
// A small class keeps the plan on the device and makes the launches.

class TiledMatrix {
 public:
  explicit TiledMatrix(const Problem& problem) : a_(problem.csr()) {
    std::vector<int> cut_rows;
    tiles_.emplace(plan_tiles(problem.host, cut_rows));
    if (!cut_rows.empty()) cut_rows_.emplace(cut_rows);
  }

  void multiply(const float* x, float* y) const {
    if (cut_rows_) {
      const int count = static_cast<int>(cut_rows_->size());
      clear_rows<<<wb::blocks_for(count, 256), 256>>>(cut_rows_->data(), count, y);
    }
    tiled_product<<<tiles_->size(), block_size>>>(a_, tiles_->data(), x, y);
  }

 private:
  CsrView a_;
  std::optional<wb::DeviceBuffer<Tile>> tiles_;
  std::optional<wb::DeviceBuffer<int>> cut_rows_;
};

// %% fold: Racing the whole ladder
wb::Measurement measure_tiles(Problem& problem) {
  const TiledMatrix a(problem);
  return problem.measure("tiling", [&] { a.multiply(problem.x(), problem.y()); });
}

wb::Measurement measure_jds(Problem& problem) {
  const Jds a(problem);
  return problem.measure("JDS", [&] {
    jds_product<<<wb::blocks_for(a.view.rows, 256), 256>>>(a.view, problem.x(), problem.y());
  });
}

void race() {
  wb::Chart chart = speed_chart("every kernel of the chapter and cuSPARSE");
  wb::Measurement product_of_ratios = 1;
  for (const char* name : {"stencil", "uniform", "power_law"}) {
    Problem problem(name);
    earlier::report_csr(problem, chart);
    earlier::report_hybrid(problem, chart);
    problem.report(chart, "jds", "JDS", measure_jds(problem));
    const wb::Measurement tiles = measure_tiles(problem);
    problem.report(chart, "tiles", "CSR, tiles", tiles);
    const wb::Measurement ratio = tiles / report_cusparse(problem, chart);
    wb::value(problem.name + "_ratio", ratio);
    wb::value(problem.name + "_entries", problem.host.entries());
    product_of_ratios = product_of_ratios * ratio;
    const double bytes = 8.0 * problem.host.entries() + 12.0 * problem.host.rows();
    wb::value(problem.name + "_bandwidth", tiles * (bytes / 2 / problem.host.entries()), "GB/s");
  }
  wb::show(chart);
  wb::Measurement mean = product_of_ratios;
  for (double* number : {&mean.value, &mean.low, &mean.high}) *number = std::cbrt(*number);
  wb::value("cusparse_ratio", mean);

  Problem mesh("mesh");
  wb::value("mesh_tiles", measure_tiles(mesh), "GFLOP/s");
}

// %%
// ::::{predict} Which copes with the power law: sorting the rows, or tiling the entries?
// :::{output} speeds
// :::
// :::{claim} power_law_tiles > 3 * power_law_jds
// Tiling, with {value}`power_law_tiles` against {value}`power_law_jds`. Sorting balances the
// threads of a warp, but the longest row is still left to a single thread.
// :::
// ::::
//
// :::{claim} cusparse_ratio >= 0.8
// The tiled kernel is in the library's class. Its speed is {value}`stencil_ratio` times cuSPARSE's
// on the stencil, {value}`uniform_ratio` on the uniform matrix and {value}`power_law_ratio` on the
// power law: a geometric mean of {value}`cusparse_ratio`.
// :::
//
// :::{claim} cusparse_ratio >= 1
// :capability: == 9.0
// It meets [our goal for H100-class GPUs](../ladders.md): a mean of at least 1.
// :::
// Both sides analyse the matrix before the clock starts, and our clearing of cut rows is timed. On
// the stencil, our kernel moves the matrix and the vectors at {value}`stencil_bandwidth`. The other
// two matrices also fetch a whole sector for each scattered element of `x`, and only a better
// numbering ({lesson}`10.1`) could spare them that.
//
// Tiles need not win every race. On the stencil they reach {value}`stencil_tiles`, and the hybrid,
// which is plain ELL there, {value}`stencil_hybrid`. Their merit is to have no bad case and to work
// on the CSR arrays as they are, with no second copy of the matrix.
//
// ## Inside conjugate gradients
// Elimination ({lesson}`7.6`) would fill in the zeros of a sparse matrix. **Conjugate gradients**
// solves $Ax = b$, for a symmetric positive definite $A$, and only ever multiplies by it. (Positive
// definite means that $x^T A x > 0$ for every non-zero $x$, which is true of the stencil.) Each
// iteration moves `x` along a direction, updates the residual $b - Ax$, and turns to a new
// direction that does not undo the earlier ones.

// %% fold: Two vector operations: combine and dot
/// Replaces y by `a * x + b * y`.
__global__ void combine_elements(float a, const float* x, float b, float* y, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = a * x[i] + b * y[i];
}

/// One warp computes a dot product, which is enough for this small plate.
__global__ void dot_in_warp(const float* x, const float* y, int count, float* result) {
  float sum = 0;
  for (int i = threadIdx.x; i < count; i += 32) sum += x[i] * y[i];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(all_lanes, sum, offset);
  if (threadIdx.x == 0) *result = sum;
}

using Vector = wb::DeviceBuffer<float>;

void combine(float a, const Vector& x, float b, Vector& y) {
  const int count = static_cast<int>(x.size());
  combine_elements<<<wb::blocks_for(count, 256), 256>>>(a, x.data(), b, y.data(), count);
}

float dot(const Vector& x, const Vector& y, Vector& scratch) {
  dot_in_warp<<<1, 32>>>(x.data(), y.data(), static_cast<int>(x.size()), scratch.data());
  return scratch.to_host()[0];
}

// %%
// `combine(a, x, b, y)` replaces `y` by $ax + by$, and `dot` returns a dot product. The vectors
// stay on the device throughout.

/// Solves Ax = b, and adds each iteration's relative residual to `progress`.
std::vector<float> solve(const TiledMatrix& a, const std::vector<float>& b, wb::Chart& progress) {
  Vector x(b.size()), residual(b), direction(b), product(b.size()), scratch(1);
  x.fill_bytes(0);
  const float initial = dot(residual, residual, scratch);
  float squared = initial;
  for (int iteration = 1; iteration <= 1000 && squared > 1e-10f * initial; ++iteration) {
    a.multiply(direction.data(), product.data());
    const float step = squared / dot(direction, product, scratch);
    combine(step, direction, 1, x);
    combine(-step, product, 1, residual);
    const float previous = std::exchange(squared, dot(residual, residual, scratch));
    combine(1, residual, squared / previous, direction);
    progress.add(iteration, std::sqrt(squared / initial));
  }
  return x.to_host();
}

// %% fold: Heating a plate
double relative_residual(const Csr& a, const std::vector<float>& x, const std::vector<float>& b) {
  double residual_squared = 0;
  double b_squared = 0;
  for (int row = 0; row < a.rows(); ++row) {
    double residual = b[row];
    for (int i = a.row_start[row]; i < a.row_start[row + 1]; ++i) {
      residual -= static_cast<double>(a.value[i]) * x[a.column[i]];
    }
    residual_squared += residual * residual;
    b_squared += b[row] * b[row];
  }
  return std::sqrt(residual_squared / b_squared);
}

int main() {
  race();

  const int side = wb::size({.full = 63, .sanitized = 9, .simulated = 21});
  const Problem plate("plate", stencil_matrix(side));
  std::vector<float> heat(plate.host.rows());
  for (int i = side / 4; i < 3 * side / 4; ++i) heat[side / 4 * side + i] = 1;
  for (int i = side / 2; i < 3 * side / 4; ++i) heat[i * side + 2 * side / 3] = -2;
  wb::Chart progress{.name = "progress",
                     .draw = wb::Draw::lines,
                     .x_label = "Iteration",
                     .y_label = "Relative residual",
                     .log_y = true,
                     .alt = "The residual of conjugate gradients at each iteration."};
  const std::vector<float> temperature = solve(TiledMatrix(plate), heat, progress);
  wb::check("the temperatures satisfy the equations in double precision",
            relative_residual(plate.host, temperature, heat) < 2e-4);
  wb::value("unknowns", plate.host.rows());
  wb::value("iterations", progress.points.size());
  wb::show(progress);
  wb::show(wb::Heatmap{.name = "temperature",
                       .width = side,
                       .x_label = "Column of the plate",
                       .y_label = "Row of the plate",
                       .value_label = "Degrees above the edge",
                       .alt = "A warm horizontal bar above a cold vertical one, fading outwards."},
           temperature);
}

// %%
// Here the stencil describes a metal plate whose edge is held at a fixed temperature, and $b$ is a
// heating strip and a cooling strip. Its {value}`unknowns` temperatures take {value}`iterations`
// iterations, with one sparse product each.
// :::{output} temperature
// :::
// :::{output} progress
// :::
//
// ## Try it
// 1. Set `entries_per_thread` to 1, 8 and 16. What limits each end of the range?
// 2. Each `dot` makes the host wait for the device. Keep `step` in device memory instead, and test
//    for convergence only every tenth iteration.
