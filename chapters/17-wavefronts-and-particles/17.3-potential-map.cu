// %%
// # The electric potential around a molecule
// Every atom of a molecule affects every point in the space around it. When each input contributes
// to each output, should a thread take an input or an output?
//
// Atoms in a molecule share their electrons unevenly, so each has a small **partial charge** $q$.
// At a distance $r$, it creates an **electrostatic potential** of $q / r$. A **potential map**
// holds the total from all atoms, at regularly spaced points. Chemists use it to see where a
// charged particle would be attracted. We simply add up every term, which is called **direct
// Coulomb summation**:
//
// $$V(\text{point}) = \sum_{\text{atoms}} \frac{q}{\sqrt{r^2 + s^2}}$$
//
// The small **softening** length $s$ prevents a division by zero where a point lies on an atom.
// Lengths are in ångströms (1 Å is $10^{-10}$ m), and our map is one slice through space, at
// $z = 0$.

// %% fold: Includes
#include "potential.cuh"

// %%
// An `Atom` is four floats, and a `Map` gives the number and spacing of the points. `rsqrtf(v)`
// computes $1 / \sqrt{v}$ on the special function unit ({lesson}`7.4`), which is much cheaper than
// a square root and a division.

/// Returns the potential that one atom creates at the point (x, y, 0).
__device__ float potential_of(Atom atom, float x, float y) {
  const float dx = x - atom.x;
  const float dy = y - atom.y;
  return atom.charge * rsqrtf(softening_squared + atom.z * atom.z + dx * dx + dy * dy);
}

// %%
// ## Scatter or gather?
// We can take an atom and add its term to every point, which is a scatter ({lesson}`2.2`). Or we
// can take a point and add up the terms of every atom, which is a gather.
//
// :::{diagram} scatter-gather
// Three atoms and four points make twelve terms either way. In the scatter, three blocks add to
// each point. In the gather, each point has one thread, which keeps the sum in a register.
// :::

/// Adds one atom to the whole map with each block. The map must start at zero.
__global__ void scatter(const Atom* atoms, Map map, float* potentials) {
  const Atom atom = atoms[blockIdx.x];
  for (int row = threadIdx.y; row < map.height; row += blockDim.y) {
    for (int column = threadIdx.x; column < map.width; column += blockDim.x) {
      atomicAdd(&potentials[row * map.width + column],
                potential_of(atom, column * map.spacing, row * map.spacing));
    }
  }
}

/// Sums all the atoms at one point with each thread.
__global__ void gather(const Atom* atoms, int count, Map map, float* potentials) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= map.width || row >= map.height) return;
  float sum = 0;
  for (int i = 0; i < count; ++i) {
    const Atom atom = atoms[i];
    sum += potential_of(atom, column * map.spacing, row * map.spacing);
  }
  potentials[row * map.width + column] = sum;
}

// %%
// We time them on {value}`atoms` generated atoms and {value}`points` points.
//
// ::::{predict} Both kernels access memory once for each term. Are they about equally fast?
// :::{claim} gather_speedup > 1.3
// No. Gathering takes {value}`gather_ms`, and scattering takes {value}`scatter_ms`, which is
// {value}`gather_speedup` times as long.
// :::
//
// The scatter's access is an atomic addition, which the L2 cache must carry out for every thread.
// The gather's is a read, and all 32 threads of a warp read the same atom, so they share it.
//
// For the histogram of lesson {lesson}`2.2`, scattering was better. There each input belongs to one
// output, so a gather wastes nearly all its reads. Here every read is useful.
// ::::
//
// ## Several points for each thread
// Now each thread takes four points, which is thread coarsening ({lesson}`6.4a`). It reads each
// atom once for four terms. It saves arithmetic, too: the points of one column have the same `dx`,
// so they share most of the squared distance.
//
// :::{diagram} four-points
// One thread's four points differ only in `dy`. The next thread has the next column, so a warp's
// accesses to the map are still coalesced.
// :::
//
// The work is in a device function that *adds* to the map, so that we can use it again below.

constexpr int points_per_thread = 4;

/// Adds the terms of `count` atoms to this thread's points, which lie in one column.
__device__ void add_to_points(const Atom* atoms, int count, Map map, float* potentials) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int first_row = (blockIdx.y * blockDim.y + threadIdx.y) * points_per_thread;
  if (column >= map.width || first_row >= map.height) return;
  float sums[points_per_thread] = {};
  for (int i = 0; i < count; ++i) {
    const Atom atom = atoms[i];
    const float dx = column * map.spacing - atom.x;
    const float common_part = softening_squared + atom.z * atom.z + dx * dx;
#pragma unroll
    for (int k = 0; k < points_per_thread; ++k) {
      const float dy = (first_row + k) * map.spacing - atom.y;
      sums[k] += atom.charge * rsqrtf(common_part + dy * dy);
    }
  }
#pragma unroll
  for (int k = 0; k < points_per_thread; ++k) {
    if (first_row + k < map.height) potentials[(first_row + k) * map.width + column] += sums[k];
  }
}

/// Adds all the atoms to the map, at several points with each thread.
__global__ void gather_coarsened(const Atom* atoms, int count, Map map, float* potentials) {
  add_to_points(atoms, count, map, potentials);
}

constexpr dim3 block_shape(32, 4);

/// Returns the grid that covers a map, if each thread has `points` points of a column.
dim3 grid_for(Map map, int points) {
  return dim3(wb::blocks_for(map.width, block_shape.x),
              wb::blocks_for(map.height, block_shape.y * points));
}

/// Clears a map, and computes it with the coarsened kernel.
void map_coarsened(const Atom* atoms, int count, Map map, float* potentials) {
  WB_CUDA(cudaMemsetAsync(potentials, 0, map.points() * sizeof(float)));
  const dim3 grid = grid_for(map, points_per_thread);
  gather_coarsened<<<grid, block_shape>>>(atoms, count, map, potentials);
}

// %%
// :::{claim} coarse_speedup > 1.1
// This is {value}`coarse_speedup` times as fast as `gather`. It computes {value}`coarse_rate`
// billion terms a second.
// :::
//
// Do not expect four times the speed. Each term still needs its own `rsqrtf`, and an SM has far
// fewer special function units than ordinary arithmetic units.
//
// ## An experiment: atoms in constant memory
// Constant memory is made for data that a whole warp reads together ({lesson}`8.3`), and the first
// GPU programs for potential maps kept their atoms there. Its 64 KiB hold about 4,000 atoms. So the
// host copies in one **chunk** of atoms at a time, and each launch adds that chunk's terms to the
// map. We try chunks of two sizes.

constexpr int large_chunk = 4000;
constexpr int small_chunk = 128;
__constant__ Atom chunk[large_chunk];

/// As `gather_coarsened`, but for the first `count` atoms of `chunk`.
__global__ void gather_chunk(int count, Map map, float* potentials) {
  add_to_points(chunk, count, map, potentials);
}

/// Computes a map, `chunk_size` atoms at a time. `atoms` is in device memory.
void map_by_chunks(const Atom* atoms, int count, int chunk_size, Map map, float* potentials) {
  WB_CUDA(cudaMemsetAsync(potentials, 0, map.points() * sizeof(float)));
  for (int first = 0; first < count; first += chunk_size) {
    const int in_chunk = std::min(chunk_size, count - first);
    // The copy is in the same stream as the launches, so it waits for the previous one.
    WB_CUDA(cudaMemcpyToSymbolAsync(chunk, atoms + first, in_chunk * sizeof(Atom), 0,
                                    cudaMemcpyDeviceToDevice));
    gather_chunk<<<grid_for(map, points_per_thread), block_shape>>>(in_chunk, map, potentials);
  }
}

// %%
// :::{output} rates
// The last two bars are the kernel with four points, reading its atoms from constant memory.
// :::
//
// :::{claim} large_chunk_ratio < 0.7
// :capability: == 9.0
// Large chunks make the kernel much *slower*. It runs at {value}`large_chunk_ratio` times its speed
// with global memory.
// :::
//
// The likely reason is the constant cache, whose first level holds only about 2 KiB. The warps of
// an SM are at different places in the chunk, so they keep replacing each other's atoms there.
//
// A chunk of 128 atoms has just 2 KiB. But small chunks need many more copies and launches, and
// each launch reads and writes the whole map. With them, the kernel runs at
// {value}`small_chunk_ratio` times its speed with global memory.
//
// There was little to gain, because the L1 cache also serves a whole warp with one read. As the
// simulator's counts show, coarsening removes loads, while constant memory only moves them:
//
// :::{output} accesses
// :::
//
// ## A piece of DNA
// Here is the map of a real molecule: a DNA double helix of 12 base pairs, with 758 atoms.
//
// :::{output} dna
// A slice along the helix, which lies from left to right. The small spots are atoms close to the
// slice. The values are for a vacuum; water and salt would bring them much closer to zero.
// :::
//
// The partial charges add up to {value}`dna_charge:.0f` elementary charges. That is why the
// potential is negative everywhere, even at the edge of the map. DNA attracts positive ions, and
// the positively charged proteins that pack DNA in your cells.

// %% fold: The picture, the timing and the reporting
/// Computes, checks and shows the map of the DNA.
void show_dna() {
  const int per_angstrom = wb::size({.full = 2, .sanitized = 1, .simulated = 1});
  const Map map{dna_width * per_angstrom, dna_height * per_angstrom, 1.0f / per_angstrom};
  const std::vector<Atom> dna = read_dna();
  const wb::DeviceBuffer<Atom> atoms(dna);
  const wb::DeviceBuffer<float> potentials(map.points());
  map_coarsened(atoms.data(), static_cast<int>(dna.size()), map, potentials.data());
  const std::vector<float> values = potentials.to_host();
  check_map("the DNA's map", values, dna, map);
  wb::check("it is negative everywhere", *std::max_element(values.begin(), values.end()) < 0);

  constexpr double volts_per_unit = 14.4;  // The potential of one elementary charge at 1 Å.
  std::vector<double> volts;
  for (const float value : values) volts.push_back(std::round(value * volts_per_unit * 10) / 10);
  wb::show(wb::Heatmap{.name = "dna",
                       .width = map.width,
                       .x_label = "Column of the map",
                       .y_label = "Row of the map",
                       .value_label = "Potential (V)",
                       .alt = "A long region of strongly negative potential with small spots in "
                              "it. The potential weakens smoothly towards the edges."},
           volts);
  double charge = 0;
  for (const Atom& atom : dna) charge += atom.charge;
  wb::value("dna_charge", std::round(charge));
}

/// Checks a map of more atoms than one chunk holds.
void check_two_chunks() {
  const Map map{3, 5, 2.0f};
  const std::vector<Atom> host_atoms = neutral_pairs(small_chunk + 77, 30);
  const wb::DeviceBuffer<Atom> atoms(host_atoms);
  const wb::DeviceBuffer<float> potentials(map.points());
  map_by_chunks(atoms.data(), small_chunk + 77, small_chunk, map, potentials.data());
  check_map("a map of two chunks", potentials.to_host(), host_atoms, map);
}

int main() {
  show_dna();
  check_two_chunks();
  const int count = wb::size({.full = 10'001, .sanitized = 51, .simulated = 51});
  const Map map{wb::size({.full = 1'501, .sanitized = 37, .simulated = 37}),
                wb::size({.full = 1'403, .sanitized = 23, .simulated = 23}), 0.125f};
  const double terms = 1.0 * count * map.points();
  const std::vector<Atom> host_atoms = neutral_pairs(count, map.width * map.spacing);
  const wb::DeviceBuffer<Atom> atoms(host_atoms);
  wb::DeviceBuffer<float> potentials(map.points());

  wb::Chart rates{.name = "rates",
                  .x_label = "Kernel",
                  .y_label = "Billions of terms a second",
                  .alt = "The speeds of the scatter and of four versions of the gather."};
  wb::Table accesses{.name = "accesses",
                     .columns = {"For each term", "Atomics", "Global loads", "Constant loads"}};
  const auto measure = [&](const std::string& label, auto compute) {
    potentials.fill_bytes(0xff);
    const wb::Counts counts = wb::count(compute);  // On a GPU, this run is the warm-up.
    const wb::Measurement milliseconds = wb::time_ms(compute, {.warm_ups = 0, .samples = 3});
    check_map(label, potentials.to_host(), host_atoms, map);
    rates.add(label, terms / 1e6 / milliseconds);
    accesses.add({label, counts.atomics / terms, counts.global_loads / terms,
                  counts.constant_loads / terms});
    return milliseconds;
  };
  const wb::Measurement scatter_ms = measure("scatter", [&] {
    WB_CUDA(cudaMemsetAsync(potentials.data(), 0, potentials.bytes()));
    scatter<<<count, block_shape>>>(atoms.data(), map, potentials.data());
  });
  const wb::Measurement gather_ms = measure("gather", [&] {
    gather<<<grid_for(map, 1), block_shape>>>(atoms.data(), count, map, potentials.data());
  });
  const wb::Measurement coarse_ms =
      measure("four points", [&] { map_coarsened(atoms.data(), count, map, potentials.data()); });
  const wb::Measurement large_chunk_ms = measure("large chunks", [&] {
    map_by_chunks(atoms.data(), count, large_chunk, map, potentials.data());
  });
  const wb::Measurement small_chunk_ms = measure("small chunks", [&] {
    map_by_chunks(atoms.data(), count, small_chunk, map, potentials.data());
  });

  wb::show(rates);
  wb::show(accesses);
  wb::value("atoms", count);
  wb::value("points", map.points());
  wb::value("scatter_ms", scatter_ms, "ms");
  wb::value("gather_ms", gather_ms, "ms");
  wb::value("gather_speedup", scatter_ms / gather_ms);
  wb::value("large_chunk_ratio", coarse_ms / large_chunk_ms);
  wb::value("small_chunk_ratio", coarse_ms / small_chunk_ms);
  wb::value("coarse_speedup", gather_ms / coarse_ms);
  wb::value("coarse_rate", terms / 1e6 / coarse_ms);
}

// %%
// ## Try it
// 1. Replace the `atomicAdd` in `scatter` with `+=`. What does the simulator report?
// 2. In `add_to_points`, store to the map with `=` in place of `+=`. Why is the DNA's map still
//    right, and which check fails?
// 3. In `read_dna`, subtract 41.5 in place of 26.5, so that the slice passes beside the molecule.
//    What happens to the spots?
// 4. Time 2, 8 and 16 points for each thread. Where does the gain stop? (Needs a GPU.)
