// %%
// # A fast SpMV, step 3: can the reads of x share sectors?
// On the uniform matrix, four different kernels run at nearly the same speed: ELL at
// {value}`uniform_ell@10.3`, the hybrid at {value}`uniform_runs@10.4`, the tiles at
// {value}`uniform_tiles@10.5b` and cuSPARSE at {value}`uniform_cusparse`. That suggests that they
// share one limit, and they do: the reads of `x`.
//
// At full size, `x` takes 6 MB. That fits in the L2 cache of a large GPU, but not in an SM's L1
// cache. The columns are scattered, so for nearly every entry the SM fetches a 32-byte sector from
// L2, and uses 4 bytes of it. The entry itself is only 8 bytes. The power law has the same problem.

// %% fold: Includes
#include <cstdint>
#include <optional>
#include <set>
#include <wb/lesson.cuh>

#include "hybrid.cuh"
#include "panel_plan.cuh"
#include "vendor.cuh"

// %%
// ## Panels, sorted by column
// Other rows need the rest of that sector, but they ask for it at another time or on another SM.
// The fix is **cache blocking**: we reorder the work so that the uses of the same data come close
// together.
//
// Cut the matrix into **panels** of consecutive rows, with one block for each panel and about one
// panel for each SM. The host sorts each panel's entries *by column*. The block then goes through
// `x` once, from start to end, and neighbouring lanes read the same or neighbouring sectors.
//
// After the sort, a row's entries are spread over the whole panel, so no thread can keep a row's
// sum in a register. Each row gets an **accumulator** instead: a float in shared memory, to which
// any thread can add atomically. Each entry stores the number of its accumulator. Dang and Schmidt
// call a format of this kind *sliced COO*.
//
// :::{diagram} panels
// One panel, with $x = (1, 2, 3, 4)$. The columns never decrease, so neighbouring threads read the
// same or neighbouring elements of `x`. Here a row gets one accumulator for every two entries, so
// row 2 has two of them.
// :::
//
// Atomic additions to one address happen one at a time. If a very long row had a single
// accumulator, many lanes of each warp would wait for it. So a row gets one accumulator for every
// 64 entries, and its entries use them in turn.
//
// ## The plan
// `plan_panels`, in `panel_plan.cuh`, makes these arrays once, on the host.
//
// - A panel has at most 16,384 accumulators. They fill 64 KiB of shared memory, and their numbers
//   fit in 16 bits.
// - The number of panels is the smallest multiple of the number of SMs that keeps within this
//   limit. Larger panels are better, because more of their entries fall in each sector of `x`.
// - The panels have about the same number of entries, so that the SMs finish together.
//
// The uniform matrix gets {value}`panels` panels on this machine. In CSR's order, 32 consecutive
// entries need {value}`sectors_before` sectors of `x` on average, and after the sort they need
// {value}`sectors_after`. These sectors also lie close together. The cache handles a warp's load in
// *cache lines* of four sectors ({lesson}`5.2b`), and the number of lines falls from
// {value}`lines_before` to {value}`lines_after`.
//
// ## The kernel
// The kernel has three phases, with barriers between them. It sets the accumulators to zero, adds
// every entry's product to its accumulator, and then adds up each row's accumulators into `y`.
//
// An SM has only one block, so few warps are there to hide the wait for memory ({lesson}`4.7`). We
// therefore use the largest block, and let each thread work on eight entries at once. It loads all
// eight, then reads their eight elements of `x`, and only then adds. Near the end of the panel,
// `min` *clamps* the index: a thread with no entry left loads the panel's last entry, and does not
// add it. That keeps branches out of the loads.

constexpr int block_size = 1024;
constexpr int entries_in_flight = 8;

/// Computes y = Ax with one block for each panel, and a float of shared memory per accumulator.
__global__ void __launch_bounds__(block_size)
    panel_product(const Panel* panels, const int* __restrict__ column,
                  const float* __restrict__ value, const std::uint16_t* __restrict__ accumulator,
                  const int* accumulator_start, const float* __restrict__ x, float* y) {
  extern __shared__ float sums[];
  const Panel panel = panels[blockIdx.x];
  const int base = accumulator_start[panel.first_row];
  for (int i = threadIdx.x; i < accumulator_start[panel.end_row] - base; i += block_size) {
    sums[i] = 0;
  }
  __syncthreads();

  for (int first = panel.first_entry + threadIdx.x; first < panel.end_entry;
       first += block_size * entries_in_flight) {
    int columns[entries_in_flight];
    int targets[entries_in_flight];
    float products[entries_in_flight];
#pragma unroll
    for (int k = 0; k < entries_in_flight; ++k) {
      const int i = min(first + k * block_size, panel.end_entry - 1);
      columns[k] = column[i];
      products[k] = value[i];
      targets[k] = accumulator[i];
    }
#pragma unroll
    for (int k = 0; k < entries_in_flight; ++k) products[k] *= x[columns[k]];
#pragma unroll
    for (int k = 0; k < entries_in_flight; ++k) {
      if (first + k * block_size < panel.end_entry) atomicAdd(&sums[targets[k]], products[k]);
    }
  }
  __syncthreads();

  for (int row = panel.first_row + threadIdx.x; row < panel.end_row; row += block_size) {
    float sum = 0;
    for (int i = accumulator_start[row]; i < accumulator_start[row + 1]; ++i) sum += sums[i - base];
    y[row] = sum;
  }
}

// %%
// A small class copies the plan to the device and makes the launch. The size of `sums` is given at
// the launch, and a kernel must ask for permission to use more than 48 KiB ({lesson}`5.5`).

class PanelMatrix {
 public:
  explicit PanelMatrix(const PanelPlan& plan)
      : panels_(plan.panels),
        column_(plan.column),
        value_(plan.value),
        accumulator_(plan.accumulator),
        accumulator_start_(plan.accumulator_start),
        shared_bytes_(plan.most_accumulators() * sizeof(float)) {
    WB_CUDA(cudaFuncSetAttribute(panel_product, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 max_accumulators * sizeof(float)));
  }

  void multiply(const float* x, float* y) const {
    panel_product<<<panels_.size(), block_size, shared_bytes_>>>(panels_.data(), column_.data(),
                                                                 value_.data(), accumulator_.data(),
                                                                 accumulator_start_.data(), x, y);
  }

 private:
  wb::DeviceBuffer<Panel> panels_;
  wb::DeviceBuffer<int> column_;
  wb::DeviceBuffer<float> value_;
  wb::DeviceBuffer<std::uint16_t> accumulator_;
  wb::DeviceBuffer<int> accumulator_start_;
  std::size_t shared_bytes_;
};

// %%
// ## Choosing the kernel from the matrix
// The stencil does not have the problem that panels solve. Its entries lie near the diagonal, so
// neighbouring rows already read neighbouring elements of `x`. Panels would only add atomic
// additions, and two bytes for each entry. Plain ELL ({lesson}`10.3`) is better there.
//
// So our final SpMV looks at the matrix first. It takes ELL if padding adds at most a tenth to the
// entries, and if no entry is more than 8,192 columns from the diagonal. The part of `x` that a row
// can read is then 64 KiB, which is about the size of an L1 cache. Otherwise it takes panels. The
// rule uses only the structure of the matrix, and times nothing.

/// Whether the rows need little padding, and all the entries lie near the diagonal.
bool suits_ell(const Csr& a) {
  const double slots = static_cast<double>(a.rows()) * a.longest_row();
  if (slots > 1.1 * a.entries()) return false;
  for (int row = 0; row < a.rows(); ++row) {
    for (int i = a.row_start[row]; i < a.row_start[row + 1]; ++i) {
      if (std::abs(a.column[i] - row) > 8'192) return false;
    }
  }
  return true;
}

/// A matrix in the format that suits it.
class ChosenFormat {
 public:
  ChosenFormat(const Problem& problem, int sms) {
    if (suits_ell(problem.host)) {
      ell_.emplace(problem, problem.host.longest_row());  // A hybrid this wide is plain ELL.
    } else {
      panels_.emplace(plan_panels(problem.host, sms));
    }
  }

  bool is_ell() const { return ell_.has_value(); }

  void multiply(const float* x, float* y) const {
    if (ell_) {
      earlier::ell_product<<<wb::blocks_for(ell_->ell.rows, 256), 256>>>(ell_->ell, x, y);
    } else {
      panels_->multiply(x, y);
    }
  }

 private:
  std::optional<Hybrid> ell_;
  std::optional<PanelMatrix> panels_;
};

// %% fold: Counting sectors, and timing the kernels
wb::Measurement measure_panels(Problem& problem, int sms) {
  const PanelMatrix a(plan_panels(problem.host, sms));
  return problem.measure("the panel kernel", [&] { a.multiply(problem.x(), problem.y()); });
}

/// How many different pieces of x, each of `floats` elements, 32 consecutive entries need.
double pieces_per_warp(const std::vector<int>& columns, int floats) {
  const std::size_t warps = columns.size() / 32;
  double total = 0;
  for (std::size_t warp = 0; warp < warps; ++warp) {
    std::set<int> pieces;
    for (int lane = 0; lane < 32; ++lane) pieces.insert(columns[32 * warp + lane] / floats);
    total += static_cast<double>(pieces.size());
  }
  return total / static_cast<double>(std::max<std::size_t>(warps, 1));
}

/// Compares the first panel's reads of x before and after the sort.
void report_sectors(const Csr& a, int sms) {
  const std::vector<Panel> panels = balance_panels(a, number_accumulators(a), sms);
  std::vector<int> columns(a.column.begin(), a.column.begin() + panels[0].end_entry);
  wb::value("panels", panels.size());
  wb::value("sectors_before", pieces_per_warp(columns, 8));
  wb::value("lines_before", pieces_per_warp(columns, 32));
  std::sort(columns.begin(), columns.end());
  wb::value("sectors_after", pieces_per_warp(columns, 8));
  wb::value("lines_after", pieces_per_warp(columns, 32));
}

void compare(Problem& problem, int sms, wb::Chart& chart) {
  std::optional<ChosenFormat> a;
  const wb::Measurement plan_ms =
      wb::wall_time_ms([&] { a.emplace(problem, sms); }, {.warm_ups = 0, .samples = 1});
  const wb::Measurement best =
      problem.measure("the chosen kernel", [&] { a->multiply(problem.x(), problem.y()); });
  problem.report(chart, "panels", "Panels", a->is_ell() ? measure_panels(problem, sms) : best);
  problem.report(chart, "best", "Chosen: ELL or panels", best);
  const wb::Measurement library = report_cusparse(problem, chart);
  wb::value(problem.name + "_ratio", best / library);
  wb::value(problem.name + "_entries", problem.host.entries());
  wb::value(problem.name + "_format", a->is_ell() ? "ELL" : "panels");

  if (problem.name != "uniform") return;
  report_sectors(problem.host, sms);
  const double million_operations = 2.0 * problem.host.entries() / 1e6;
  const wb::Measurement saved_ms = million_operations / library - million_operations / best;
  wb::value("plan_ms", plan_ms, "ms");
  wb::value("saved_ms", saved_ms, "ms");
  wb::value("products_to_repay", plan_ms / saved_ms);
}

int main() {
  int sms = 0;
  WB_CUDA(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  // This matrix has an empty row, and too few rows to fill every panel.
  Problem example(
      "example",
      {.row_start = {0, 2, 2, 5, 6}, .column = {0, 3, 1, 2, 3, 0}, .value = {5, 2, 7, 1, 4, 3}});
  measure_panels(example, sms);

  wb::Chart chart = speed_chart("the panel kernel, the chosen kernel and cuSPARSE");
  for (const char* name : {"stencil", "uniform", "power_law"}) {
    Problem problem(name);
    compare(problem, sms, chart);
  }
  wb::show(chart);
}

// %%
// ## What it gains
// :::{output} speeds
// :::
// :::{claim} stencil_best > stencil_panels
// The rule chooses {value}`stencil_format` for the stencil, {value}`uniform_format` for the uniform
// matrix and {value}`power_law_format` for the power law. On the stencil, that choice gives
// {value}`stencil_best`, where panels would give {value}`stencil_panels`.
// :::
//
// :::{claim} stencil_ratio >= 1 and uniform_ratio >= 1 and power_law_ratio >= 1
// :capability: == 9.0
// The chosen kernel meets [our goal for H100-class GPUs](../ladders.md): it is at least as fast as
// cuSPARSE on each matrix. Its speed is {value}`stencil_ratio` times the library's on the stencil,
// {value}`uniform_ratio` times on the uniform matrix and {value}`power_law_ratio` times on the
// power law.
// :::
//
// Here are all the kernels of the chapter. Each was timed in its own lesson's run, so small
// differences between them mean little.
//
// :::{list-table}
// :header-rows: 1
//
// * - Kernel
//   - Stencil
//   - Uniform
//   - Power law
// * - CSR, thread per row ({lesson}`10.2`)
//   - {value}`stencil_thread@10.2`
//   - {value}`uniform_thread@10.2`
//   - {value}`power_law_thread@10.2`
// * - CSR, warp per row ({lesson}`10.2`)
//   - {value}`stencil_warp@10.2`
//   - {value}`uniform_warp@10.2`
//   - {value}`power_law_warp@10.2`
// * - ELL ({lesson}`10.3`)
//   - {value}`stencil_ell@10.3`
//   - {value}`uniform_ell@10.3`
//   - Too large
// * - Hybrid ({lesson}`10.4`)
//   - {value}`stencil_runs@10.4`
//   - {value}`uniform_runs@10.4`
//   - {value}`power_law_runs@10.4`
// * - JDS ({lesson}`10.5`)
//   - {value}`stencil_jds@10.5`
//   - {value}`uniform_jds@10.5`
//   - {value}`power_law_jds@10.5`
// * - CSR, tiles ({lesson}`10.5b`)
//   - {value}`stencil_tiles@10.5b`
//   - {value}`uniform_tiles@10.5b`
//   - {value}`power_law_tiles@10.5b`
// * - **Chosen: ELL or panels**
//   - {value}`stencil_best`
//   - {value}`uniform_best`
//   - {value}`power_law_best`
// * - cuSPARSE
//   - {value}`stencil_cusparse`
//   - {value}`uniform_cusparse`
//   - {value}`power_law_cusparse`
// :::
//
// ## What it costs
// - **A second copy of the matrix.** Panels take 10 bytes for each entry, and ELL takes 8 for each
//   slot.
// - **The sort.** It is not included in the rates above, and it must be repeated if the matrix
//   changes.
// - **Results that vary.** The atomic additions happen in any order, so the last digits of `y` can
//   change from run to run ({lesson}`7.5`).
//
// The comparison also favours us. cuSPARSE is timed on the plain CSR arrays: it may analyse them
// before the clock starts, but only our kernels get a converted matrix. And the gain depends on the
// size. With a much longer `x`, the columns of a panel's entries would lie too far apart for their
// reads to share sectors.
//
// ::::{predict} How many products does it take to repay the conversion: 10, 100, or more?
// For the uniform matrix, one host thread takes {value}`plan_ms` to make the plan and copy it to
// the device. Each product then saves {value}`saved_ms` compared with cuSPARSE, so it takes about
// {value}`products_to_repay:.0f` products. For fewer than that, use the library or the tiles of
// lesson {lesson}`10.5b`.
// ::::
//
// ## Try it
// 1. Replace the `atomicAdd` by `+=`, and run the lesson on the simulator. What does it report?
// 2. In `panel_plan.cuh`, lower `max_accumulators` to 256. What happens to the number of panels,
//    and to the sectors that 32 entries need?
// 3. (Needs a GPU.) Set `entries_in_flight` to 2 and to 4. Then restore it, and set `block_size` to
//    512. Why do both changes cost speed?
// 4. (Needs a GPU.) Raise `entries_per_accumulator` to 100,000, so that no row has more than one
//    accumulator. Which matrix becomes slower?
