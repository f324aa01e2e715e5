// %%
// # Can a correct algorithm give a wrong answer?
// Gaussian elimination solves linear equations exactly, on paper. Here is a pair that looks
// harmless:
//
// $$\varepsilon x + y = 1, \qquad x + y = 2$$
//
// For a small $\varepsilon$, both unknowns are very nearly 1. We solve the pair in floats, and find
// that the order of the two equations decides whether we get that answer.

// %% fold: Includes
#include <algorithm>
#include <cmath>
#include <wb/lesson.cuh>

#include "spelling.cuh"

// %%
// ## Elimination in a block
// Write each equation as a row of numbers: its coefficients, and then its right-hand side. Step $k$
// takes row $k$ as the **pivot row**, and that row's entry in column $k$ as the **pivot**. It
// subtracts a multiple of the pivot row from each row below, so that their entries in column $k$
// become zero.
//
// :::{diagram} elimination
// One step of elimination. The *multiplier* is the entry to be removed, divided by the pivot.
// :::
//
// One block solves one system of up to 32 equations, which it holds in shared memory. The rows can
// be updated independently, so each row has a thread. The kernel does not store the zeros, because
// it never reads those entries again.

constexpr int max_size = 32;
using Row = float[max_size + 1];

/// Removes unknown `k` from every row below row `k`. Each thread updates one row.
__device__ void eliminate(Row* rows, int size, int k) {
  const int row = threadIdx.x;
  if (row > k) {
    const float multiplier = rows[row][k] / rows[k][k];
    for (int column = k + 1; column <= size; ++column) {
      rows[row][column] -= multiplier * rows[k][column];
    }
  }
  __syncthreads();
}

// %%
// The division can cause trouble, because a tiny pivot `rows[k][k]` makes a huge multiplier.
// **Partial pivoting** prevents that. Before each step, find the remaining row whose entry in
// column $k$ has the largest absolute value, and swap it with row $k$. Every multiplier is then
// between −1 and 1.
//
// All threads do the same short search. The first barrier stops a fast thread from swapping rows
// while a slow one is still searching.

/// Swaps row `k` with the row, from `k` down, whose entry in column `k` is largest.
__device__ void choose_pivot(Row* rows, int size, int k) {
  int best = k;
  for (int row = k + 1; row < size; ++row) {
    if (fabsf(rows[row][k]) > fabsf(rows[best][k])) best = row;
  }
  __syncthreads();
  for (int column = threadIdx.x; column <= size; column += blockDim.x) {
    const float displaced = rows[k][column];
    rows[k][column] = rows[best][column];
    rows[best][column] = displaced;
  }
  __syncthreads();
}

// %%
// After elimination, the last equation has only one unknown. The kernel solves it, puts its value
// into the rows above, and repeats this upwards. This is called *back substitution*.

/// Solves one system per block. Launch it with one thread per equation.
__global__ void solve(const float* systems, int size, bool pivoting, float* solutions) {
  __shared__ Row rows[max_size];
  const int row = threadIdx.x;
  const float* const equation = systems + (blockIdx.x * size + row) * (size + 1);
  for (int column = 0; column <= size; ++column) rows[row][column] = equation[column];
  __syncthreads();

  for (int k = 0; k < size - 1; ++k) {
    if (pivoting) choose_pivot(rows, size, k);
    eliminate(rows, size, k);
  }
  for (int k = size - 1; k >= 0; --k) {
    const float unknown = rows[k][size] / rows[k][k];
    if (row == k) solutions[blockIdx.x * size + k] = unknown;
    if (row < k) rows[row][size] -= rows[row][k] * unknown;
    __syncthreads();
  }
}

/// Solves a batch of systems, each of `size` rows of `size + 1` numbers.
std::vector<float> solve_all(const std::vector<float>& systems, int size, bool pivoting) {
  const int count = static_cast<int>(systems.size()) / (size * (size + 1));
  const wb::DeviceBuffer<float> input(systems), solutions(count * size);
  solve<<<count, size>>>(input.data(), size, pivoting, solutions.data());
  return solutions.to_host();
}

// %% fold: Shrinking the pivot
void shrink_the_pivot() {
  wb::Table table{.name = "tiny_pivot",
                  .columns = {"Epsilon", "Exact x", "Without pivoting", "With pivoting"}};
  std::vector<float> pivoted;
  std::vector<double> exact;
  float plain = 0;
  for (const double epsilon : {1e-2, 1e-4, 1e-6, 1e-7, 1e-8}) {
    const std::vector<float> system{static_cast<float>(epsilon), 1, 1, 1, 1, 2};
    plain = solve_all(system, 2, false)[0];
    pivoted.push_back(solve_all(system, 2, true)[0]);
    exact.push_back(1 / (1 - epsilon));
    table.add({decimal(epsilon), decimal(exact.back()), decimal(plain), decimal(pivoted.back())});
  }
  wb::check_close("pivoting finds x for every epsilon", pivoted, exact, {.relative = 1e-6});
  wb::value("plain_x", decimal(plain));
  wb::show(table);
}

// %%
// ::::{predict} With $\varepsilon = 10^{-8}$ and no pivoting, how many digits of $x$ are right?
// None: it comes out as {value}`plain_x`.
// :::{output} tiny_pivot
// :::
//
// The multiplier is $10^8$, so the second equation becomes $(1 - 10^8)\,y = 2 - 10^8$. Floats of
// that size are 8 apart, so rounding loses both the 1 and the 2. Those numbers were all the
// information in the second equation.
//
// We get $y = 1$, which is very nearly right. But then $x = (1 - y) / \varepsilon$ multiplies the
// small error of $y$ by $10^8$. Each operation was within half a ULP, and the algorithm magnified
// the errors. Such an algorithm is called **numerically unstable**.
// ::::
//
// ## Ordinary systems
// Does pivoting matter when nobody has chosen a tiny pivot on purpose? We solve {value}`systems`
// random systems of {value}`equations` equations, with and without it. The host puts each solution
// back into its equations in `double`, and measures the **relative residual**. For each equation,
// it divides the difference between the two sides by the sum of the absolute values of the terms. A
// system's residual is the largest of these ratios.

// %% fold: Measuring the residuals
std::vector<double> sorted_residuals(const std::vector<float>& systems, int size, bool pivoting) {
  const std::vector<float> solutions = solve_all(systems, size, pivoting);
  std::vector<double> residuals(solutions.size() / size);
  for (std::size_t row = 0; row < solutions.size(); ++row) {
    const float* const equation = &systems[row * (size + 1)];
    const float* const solution = &solutions[row - row % size];
    double mismatch = -equation[size];
    double scale = std::fabs(mismatch);
    for (int column = 0; column < size; ++column) {
      const double term = static_cast<double>(equation[column]) * solution[column];
      mismatch += term;
      scale += std::fabs(term);
    }
    const double residual = std::isfinite(mismatch) ? std::fabs(mismatch) / scale : 1.0;
    residuals[row / size] = std::max(residuals[row / size], residual);
  }
  std::sort(residuals.begin(), residuals.end());
  return residuals;
}

int main() {
  shrink_the_pivot();

  constexpr int size = 23;
  const int count = wb::size({.full = 200, .sanitized = 4, .simulated = 50});
  const std::vector<float> systems = wb::random_floats(count * size * (size + 1), -1, 1);
  const std::vector<double> plain = sorted_residuals(systems, size, false);
  const std::vector<double> pivoted = sorted_residuals(systems, size, true);
  wb::check("every pivoted solution satisfies its equations", pivoted.back() < 1e-5);

  wb::Chart chart{.name = "residuals",
                  .draw = wb::Draw::lines,
                  .x_label = "Systems, from best to worst",
                  .y_label = "Relative residual",
                  .log_y = true,
                  .alt = "The sorted residuals of random systems, with and without pivoting."};
  for (int i = 0; i < count; ++i) {
    chart.add("without pivoting", i + 1, plain[i]);
    chart.add("with pivoting", i + 1, pivoted[i]);
  }
  wb::show(chart);
  wb::value("systems", count);
  wb::value("equations", size);
  wb::value("median_gain", plain[count / 2] / pivoted[count / 2]);
  wb::value("worst_gain", plain.back() / pivoted.back());
}

// %%
// :::{output} residuals
// :::
// :::{claim} median_gain > 3 and worst_gain > 30
// Without pivoting, the median residual is {value}`median_gain` times as large as with it, and the
// worst is {value}`worst_gain` times as large.
// :::
// With pivoting, every system is solved about as well as floats allow. Without it, some systems are
// solved well and others badly, and nothing warns you which.
//
// A small residual does not always mean an accurate solution. If one equation is nearly a
// combination of the others, very different solutions fit almost equally well. Such a system is
// called *ill-conditioned*, and only more precise data and arithmetic will help.
//
// In a parallel program, pivoting costs a search and two more barriers per step. Inside one block
// that is not much. When a matrix is spread over many blocks or many GPUs, they must all wait for
// the search. So large solvers use ways of pivoting that need less communication.
//
// ## Try it
// 1. Add 0 to the list of epsilons. What does each solver return, and why ({lesson}`7.3`)?
// 2. In `main`, remove `const` from `systems`, and add `size` to the diagonal entries, which are
//    `systems[row * (size + 1) + row % size]` for each `row` less than `count * size`. Does
//    pivoting still help?
