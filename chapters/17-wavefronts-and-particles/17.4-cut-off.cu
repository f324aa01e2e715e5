// %%
// # Leaving out distant atoms
// Direct summation ({lesson}`17.3`) computes a term for every atom at every point. A system with
// four times as many atoms also needs a map with four times as many points, and so sixteen times
// the work. No tuning can keep up with that. Can we leave out the distant atoms, and how wrong is
// the answer then?

// %% fold: Includes
#include "potential.cuh"

// %%
// ## A cut-off
// We choose a **cut-off** distance $c$, and ignore every atom that is further away. If we did only
// that, the potential would jump wherever an atom crosses the limit. So we use a **shifted
// potential**, $q\,(1/r - 1/c)$, which falls gradually to zero at the cut-off. Beyond it, the
// bracket is negative and we replace it with 0.

/// Sums the terms of `atoms[begin]` to `atoms[end - 1]` at (x, y, 0). `shift` is 1 / cut-off, with
/// softening. A shift of 0 means that there is no cut-off.
__device__ float sum_atoms(const Atom* atoms, int begin, int end, float x, float y, float shift) {
  float sum = 0;
  for (int i = begin; i < end; ++i) {
    const Atom atom = atoms[i];
    const float dx = x - atom.x;
    const float dy = y - atom.y;
    const float inverse = rsqrtf(softening_squared + atom.z * atom.z + dx * dx + dy * dy);
    sum += atom.charge * fmaxf(inverse - shift, 0.0f);
  }
  return sum;
}

// %%
// This alone saves nothing, because we must read an atom to learn that it is too far away. We need
// a way to find the near atoms without looking at the others.
//
// ## Cell lists
// Divide space into square **cells** whose side is the cut-off, and sort the atoms by cell. This is
// called **binning**, and its result is a **cell list**. An atom within the cut-off of a point must
// lie in the point's own cell or in one of the eight around it.
//
// :::{diagram} cells
// The point needs atoms 3, 6 and 7, which lie within the cut-off. It reads the nine blue cells, so
// it also tests atoms 1 and 4. It never reads the other atoms, however many there are.
// :::
//
// Our atoms lie in a thin layer, so we divide only $x$ and $y$. Cells in three dimensions work in
// the same way, with 27 to read in place of 9.

/// Square cells that cover a map.
struct Cells {
  int across;
  int down;
  float side;

  /// The column of cells that holds `x`. The outer cells also take whatever lies beyond the map.
  __device__ int column_of(float x) const { return min(max(int(x / side), 0), across - 1); }

  /// The row of cells that holds `y`.
  __device__ int row_of(float y) const { return min(max(int(y / side), 0), down - 1); }

  /// The index of the cell that holds an atom.
  __device__ int index_of(Atom atom) const { return row_of(atom.y) * across + column_of(atom.x); }
};

// %%
// Three small kernels build the list. The first counts the atoms of each cell, which is a histogram
// ({lesson}`2.2`). The second reserves that many places for each cell in one array. The third
// copies each atom to the next free place of its cell.
//
// :::{diagram} binning
// Eight atoms are sorted into four cells. The atoms of a cell end up side by side, from its `begin`
// to just before its `end`. No cell can overflow, and an empty cell takes no places.
// :::

/// Counts the atoms of each cell. The counts must start at zero.
__global__ void count_atoms(const Atom* atoms, int count, Cells cells, int* counts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&counts[cells.index_of(atoms[i])], 1);
}

/// Gives each cell its own range of places, which is still empty. `reserved` must start at zero.
__global__ void reserve_places(const int* counts, int cell_count, int* reserved, int* begins,
                               int* ends) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= cell_count) return;
  const int begin = atomicAdd(reserved, counts[cell]);
  begins[cell] = begin;
  ends[cell] = begin;
}

/// Copies each atom to the end of its cell's range, which grows by one.
__global__ void place_atoms(const Atom* atoms, int count, Cells cells, int* ends, Atom* sorted) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const Atom atom = atoms[i];
  const int place = atomicAdd(&ends[cells.index_of(atom)], 1);
  sorted[place] = atom;
}

// %%
// :::{replay} binning
// The three kernels on the drawing's eight atoms. Choose each launch in turn, and watch how `ends`
// starts equal to `begins` and then grows. Each atom appears as four numbers: x, y, z and charge.
// :::
//
// On a GPU, the atomics happen in any order. So the cells, and the atoms in a cell, may be stored
// in another order on each run, and the last bits of a sum may change ({lesson}`7.5`). A prefix sum
// of the counts ({lesson}`9.1`) would keep the cells in order.
//
// The map is still a gather. We use blocks of 8 by 8 threads, so that a warp covers a small
// rectangle of points. Its threads then usually share a cell, and read the same atoms together.

/// Sums the atoms of nine cells at one point with each thread.
__global__ void gather_near(const Atom* sorted, const int* begins, const int* ends, Cells cells,
                            float shift, Map map, float* potentials) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= map.width || row >= map.height) return;
  const float x = column * map.spacing;
  const float y = row * map.spacing;
  const int home_x = cells.column_of(x);
  const int home_y = cells.row_of(y);
  float sum = 0;
  for (int cell_y = max(home_y - 1, 0); cell_y <= min(home_y + 1, cells.down - 1); ++cell_y) {
    for (int cell_x = max(home_x - 1, 0); cell_x <= min(home_x + 1, cells.across - 1); ++cell_x) {
      const int cell = cell_y * cells.across + cell_x;
      sum += sum_atoms(sorted, begins[cell], ends[cell], x, y, shift);
    }
  }
  potentials[row * map.width + column] = sum;
}

/// The direct sum to compare with: all the atoms, with no cut-off.
__global__ void gather_all(const Atom* atoms, int count, Map map, float* potentials) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= map.width || row >= map.height) return;
  potentials[row * map.width + column] =
      sum_atoms(atoms, 0, count, column * map.spacing, row * map.spacing, 0);
}

// %% fold: Launching and checking the kernels
/// Atoms, their cell list and their map on the device.
class System {
 public:
  /// Copies the atoms to the device, and allocates cells for this cut-off.
  System(const std::vector<Atom>& atoms, Map map, float cutoff)
      : host_atoms_(atoms),
        count_(static_cast<int>(atoms.size())),
        map_(map),
        cutoff_(cutoff),
        cells_{cells_for(map.width), cells_for(map.height), cutoff},
        cell_count_(cells_.across * cells_.down),
        atoms_(atoms),
        sorted_(count_),
        counts_(cell_count_),
        begins_(cell_count_),
        ends_(cell_count_),
        reserved_(1),
        potentials_(map.points()) {
    potentials_.fill_bytes(0xff);
  }

  /// Builds the cell list.
  void bin(int threads = 256) {
    WB_CUDA(cudaMemsetAsync(counts_.data(), 0, counts_.bytes()));
    WB_CUDA(cudaMemsetAsync(reserved_.data(), 0, reserved_.bytes()));
    const int blocks = wb::blocks_for(count_, threads);
    count_atoms<<<blocks, threads>>>(atoms_.data(), count_, cells_, counts_.data());
    reserve_places<<<wb::blocks_for(cell_count_, threads), threads>>>(
        counts_.data(), cell_count_, reserved_.data(), begins_.data(), ends_.data());
    place_atoms<<<blocks, threads>>>(atoms_.data(), count_, cells_, ends_.data(), sorted_.data());
  }

  /// Computes the map with the cut-off, from the cell list.
  void sum_near() {
    const float shift = 1 / std::sqrt(cutoff_ * cutoff_ + softening_squared);
    gather_near<<<grid(), dim3(8, 8)>>>(sorted_.data(), begins_.data(), ends_.data(), cells_, shift,
                                        map_, potentials_.data());
  }

  /// Computes the map by direct summation.
  void sum_all() {
    gather_all<<<grid(), dim3(8, 8)>>>(atoms_.data(), count_, map_, potentials_.data());
  }

  /// Checks the latest map against the host's for `cutoff`, returns it, and erases it.
  std::vector<float> take_map(const std::string& name, double cutoff) {
    std::vector<float> potentials = potentials_.to_host();
    check_map(name, potentials, host_atoms_, map_, cutoff);
    potentials_.fill_bytes(0xff);
    return potentials;
  }

 private:
  int cells_for(int points) const {
    return static_cast<int>(std::ceil(points * map_.spacing / cutoff_));
  }

  dim3 grid() const { return dim3(wb::blocks_for(map_.width, 8), wb::blocks_for(map_.height, 8)); }

  std::vector<Atom> host_atoms_;
  int count_;
  Map map_;
  float cutoff_;
  Cells cells_;
  int cell_count_;
  wb::DeviceBuffer<Atom> atoms_;
  wb::DeviceBuffer<Atom> sorted_;
  wb::DeviceBuffer<int> counts_;
  wb::DeviceBuffer<int> begins_;
  wb::DeviceBuffer<int> ends_;
  wb::DeviceBuffer<int> reserved_;
  wb::DeviceBuffer<float> potentials_;
};

/// Records the replay, with cells of side 10 in two rows and two columns.
void replay_binning() {
  const std::vector<Atom> atoms{{14, 12, 0, 1}, {2, 3, 0, -1}, {17, 4, 0, 1},  {11, 18, 0, -1},
                                {6, 8, 0, 1},   {8, 1, 0, -1}, {19, 15, 0, 1}, {13, 7, 0, -1}};
  System system(atoms, {4, 4, 5.0f}, 10);
  wb::show(wb::Replay{.name = "binning"}, [&] { system.bin(8); });
  system.sum_near();
  system.take_map("the replayed cell list", 10);
}

// %%
// ## How the cost grows
// We generate layers of different sizes, with a cut-off of 12 Å. Each has four times the area of
// the one before, and so four times the atoms and the points. The cell list's time includes
// building it.

// %% fold: Timing and counting four sizes
/// What one way of computing a map costs.
struct Cost {
  wb::Measurement milliseconds;
  wb::Measurement loads;
};

/// Times and counts `compute`. Only the simulator counts, and there one run is enough.
template <class Compute>
Cost cost_of(Compute compute) {
  if (wb::this_run() == wb::Run::simulated) {
    return {wb::unmeasured("only a GPU can measure this"), wb::count(compute).global_loads};
  }
  return {wb::time_ms(compute, {.warm_ups = 0, .samples = 3}), wb::Counts{}.global_loads};
}

/// Compares the two methods on layers of four sizes.
void show_growth() {
  // On a GPU the atoms are about as dense as in water. The slower runs take far fewer.
  const float spacing = wb::this_run() == wb::Run::full ? 0.5f : 5.0f;
  int width = wb::size({.full = 100, .sanitized = 3, .simulated = 3});
  int count = wb::size({.full = 6'000, .sanitized = 18, .simulated = 18});
  wb::Chart times{.name = "times",
                  .draw = wb::Draw::lines,
                  .x_label = "Atoms",
                  .y_label = "Time (ms)",
                  .log_x = true,
                  .log_y = true,
                  .alt = "Time against atoms. The direct sum's line is the steeper one."};
  std::vector<Cost> direct;
  std::vector<Cost> binned;
  for (int size = 0; size < 4; ++size, width *= 2, count *= 4) {
    System system(neutral_pairs(count, width * spacing), {width, width, spacing}, 12);
    const std::string atoms = " of " + std::to_string(count) + " atoms";
    direct.push_back(cost_of([&] { system.sum_all(); }));
    system.take_map("the direct sum" + atoms, INFINITY);
    binned.push_back(cost_of([&] {
      system.bin();
      system.sum_near();
    }));
    system.take_map("the cell list" + atoms, 12);
    times.add("direct sum", count, direct.back().milliseconds);
    times.add("cell list", count, binned.back().milliseconds);
  }
  wb::show(times);
  wb::value("direct_growth", direct[3].milliseconds / direct[2].milliseconds);
  wb::value("binned_growth", binned[3].milliseconds / binned[2].milliseconds);
  wb::value("speedup", direct[3].milliseconds / binned[3].milliseconds);
  wb::value("direct_load_growth", direct[3].loads / direct[2].loads);
  wb::value("binned_load_growth", binned[3].loads / binned[2].loads);
}

// %%
// :::{output} times
// :::
//
// :::{claim} direct_growth > 8 and binned_growth < 6 and speedup > 10
// From the third size to the fourth, the direct sum's time grows {value}`direct_growth` times, and
// the cell list's {value}`binned_growth` times. At the largest size, the cell list is
// {value}`speedup` times as fast.
// :::
//
// With cells, each point reads about the same number of atoms, however large the layer is. So the
// work grows in proportion to the system, and no longer with its square. Both lines begin flatter
// than the work would suggest, because a small map does not fill the GPU.
//
// The simulator uses four smaller layers. From its third to its fourth, the direct sum's loads grow
// {value}`direct_load_growth:.1f` times, and the cell list's {value}`binned_load_growth:.1f` times.
//
// ## The error
// The two methods do not compute the same thing. We compare their maps for the DNA of lesson
// {lesson}`17.3`, and for a generated layer in which each positive atom has a negative one beside
// it. The error is the root mean square of the two maps' difference, as a percentage of the direct
// map's root mean square.

// %% fold: Measuring the error
/// Returns the error of `approximate`, in per cent.
double error_percent(const std::vector<float>& approximate, const std::vector<float>& exact) {
  double squared_error = 0;
  double squared_exact = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    squared_error += std::pow(approximate[i] - exact[i], 2);
    squared_exact += std::pow(exact[i], 2);
  }
  return 100 * std::sqrt(squared_error / squared_exact);
}

/// Adds a line to the chart, and records the error for 12 Å as `NAME_error`.
void measure_errors(wb::Chart& chart, const std::string& name, const std::string& label,
                    const std::vector<Atom>& atoms, Map map) {
  System direct(atoms, map, 12);
  direct.sum_all();
  const std::vector<float> exact = direct.take_map(label + " with no cut-off", INFINITY);
  for (const int cutoff : {3, 6, 12, 24}) {
    System system(atoms, map, cutoff);
    system.bin();
    system.sum_near();
    const std::string what = label + " with a cut-off of " + std::to_string(cutoff);
    const double error = error_percent(system.take_map(what, cutoff), exact);
    chart.add(label, cutoff, error);
    if (cutoff == 12) wb::value(name + "_error", error, "%");
  }
}

int main() {
  replay_binning();
  show_growth();
  wb::Chart errors{.name = "errors",
                   .draw = wb::Draw::lines,
                   .x_label = "Cut-off (Å)",
                   .y_label = "Error (%)",
                   .alt = "The error falls as the cut-off grows, but far more slowly for the DNA."};
  measure_errors(errors, "dna", "DNA", read_dna(), {13, 9, 5.0f});
  measure_errors(errors, "pairs", "neutral pairs", neutral_pairs(700, 60), {13, 11, 5.0f});
  wb::show(errors);
}

// %%
// ::::{predict} With a cut-off of 12 Å, is the DNA's map wrong by about 1, 10, or over 50 per cent?
// :::{output} errors
// :::
//
// :::{claim} dna_error > 50 and pairs_error < dna_error
// It is wrong by {value}`dna_error`. For the neutral pairs, the error is {value}`pairs_error`.
// :::
//
// $1/r$ falls slowly. Each distant atom adds little, but there are many of them, and in DNA their
// total charge is negative. The two terms of a distant neutral pair nearly cancel, so less is lost
// there, but still too much to ignore. The shift is part of the error too, since it moves every
// term that we keep towards zero.
// ::::
//
// A cut-off alone suits effects that fade quickly, such as collisions, or the attraction between
// neutral atoms, whose potential falls as $1/r^6$. For charges, simulation programs use a cell list
// for the near part. They add the far part, which is smooth, by a cheaper method on a coarse grid.
// *Particle-mesh Ewald* and *multilevel summation* are two such methods.
//
// ## Try it
// 1. In `System`'s constructor, give the cells a side of `cutoff / 2`. Why does a check fail? How
//    many cells would each point have to read?
// 2. Replace the `atomicAdd` in `place_atoms` with `ends[...]++`. What does the simulator report?
// 3. Add a cut-off of 48 Å to `measure_errors`. How large is the DNA's error now, and how much work
//    do the cells still save?
// 4. Time `bin` alone. What share of the cell list's time is it? (Needs a GPU.)
