// %% kind: debug
// # The product, transposed
//
// Some solvers need the transpose of a matrix times a vector. There is no need to build the
// transpose. For each entry of row `r`, that row's thread can add `value * x[r]` to the element of
// `y` in the entry's column. Below, `y[0]` is 4 * 2 + 2 * 3 = 14.
//
// ```text
//   x        matrix
//   2  -->   4  .  1
//   1  -->   .  3  5
//   3  -->   2  .  .
//            |  |  |
//   y       14  3  7
// ```
//
// This code was adapted from the ordinary SpMV of lesson {lesson}`10.2`, where each thread has
// an element of `y` to itself. Two things that were safe there are wrong here. Find both; lesson
// {lesson}`10.4` also has many threads adding to one `y`.

// %% solution:
// Rows that share a column add to the same element, so the addition must be atomic. And as `y` is
// only ever added to, it has to start at zero. That must be done before the launch: inside the
// kernel, one block could clear what another had already added.

/// Adds each row's contributions to y, with a thread for each row.
__global__ void scatter_rows(const int* row_start, const int* column, const float* value,
                             const float* x, float* y, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int i = row_start[row]; i < row_start[row + 1]; ++i) {
    atomicAdd(&y[column[i]], value[i] * x[row]);
  }
}

/// Sets y, of `columns` elements, to the transposed matrix times x. All are on the device.
void multiply_transposed(const int* row_start, const int* column, const float* value,
                         const float* x, float* y, int rows, int columns) {
  cudaMemset(y, 0, columns * sizeof(float));
  scatter_rows<<<(rows + 63) / 64, 64>>>(row_start, column, value, x, y, rows);
}
// %% starter: race
// /// Adds each row's contributions to y, with a thread for each row.
// __global__ void scatter_rows(const int* row_start, const int* column, const float* value,
//                              const float* x, float* y, int rows) {
//   const int row = blockIdx.x * blockDim.x + threadIdx.x;
//   if (row >= rows) return;
//   for (int i = row_start[row]; i < row_start[row + 1]; ++i) {
//     y[column[i]] += value[i] * x[row];
//   }
// }
//
// /// Sets y, of `columns` elements, to the transposed matrix times x. All are on the device.
// void multiply_transposed(const int* row_start, const int* column, const float* value,
//                          const float* x, float* y, int rows, int columns) {
//   scatter_rows<<<(rows + 63) / 64, 64>>>(row_start, column, value, x, y, rows);
// }
// %%

// %% hint:
// For the 3 × 3 matrix, which threads add to `y[0]`? What if they do so at the same moment?

// %% hint:
// What does `y` hold before the first addition? Whatever clears it must finish before *any* block
// starts adding.

// %% hint:
// Add with `atomicAdd`, and clear all `columns` floats of `y` with `cudaMemset` before the launch.

// %% wrong: race
// Clears y inside the kernel, with a barrier that makes only one block wait.
// - if (row >= rows) return;
// + if (row < rows) y[row] = 0;
// + __syncthreads();
// + if (row >= rows) return;
// - cudaMemset(y, 0, columns * sizeof(float));

// %% wrong: wrong-element
// Makes the additions atomic, but adds to whatever y held.
// - cudaMemset(y, 0, columns * sizeof(float));

// %% harness:
void run(const int* row_start, const int* column, const float* value, const float* x, float* y,
         int rows, int columns) {
  multiply_transposed(row_start, column, value, x, y, rows, columns);
}

// %% checker:
#include <wb/exercise/checker.hpp>

void check(wb::Checker& checker) {
  checker.require_shared_work();
  const int sizes[][2] = {{6, 5}, {1, 40}, {65, 1}, {200, 200}, {150, 333}};
  for (const auto& [rows, columns] : sizes) {
    // Whole numbers add exactly in any order.
    const std::vector<float> x = checker.ints<float>(rows, 1, 5);
    std::vector<int> row_start{0}, column;
    std::vector<float> value, y(columns);
    for (int row = 0; row < rows; ++row) {
      const std::vector<int> dice = checker.ints(columns, 1, columns);
      const std::vector<float> dense = checker.ints<float>(columns, 1, 9);
      for (int j = 0; j < columns && row % 7 != 3; ++j) {
        if (dice[j] > 2 && j != row % columns) continue;
        column.push_back(j);
        value.push_back(dense[j]);
        y[j] += dense[j] * x[row];
      }
      row_start.push_back(static_cast<int>(column.size()));
    }
    checker.add_case()
        .input("row_start", row_start)
        .input("column", column)
        .input("value", value)
        .input("x", x)
        .output("y", y)
        .number("rows", rows)
        .number("columns", columns);
  }
}
