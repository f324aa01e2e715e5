// %% kind: write
// # The diagonal
//
// Many solvers begin by dividing each equation by its diagonal entry: the one whose column equals
// its row. Find those entries in a square matrix in CSR format ({lesson}`10.1`), with a thread for
// each row.
//
// ```text
//   4 . 1 .      row_start   0  2  3  3  6
//   . . 6 .      column      0  2 | 2 | | 3  0  1
//   . . . .      value       4  1 | 6 | | 9  2  5
//   2 5 . 9
//                diagonal    4  0  0  9
// ```
//
// A dot is an element that is not stored, and so is zero. A row may be empty. Its entries may be in
// any order, but no column occurs in it twice.

/// Sets diagonal[r] to the entry in row r and column r.
__global__ void take_diagonal(const int* row_start, const int* column, const float* value,
                              float* diagonal, int rows) {
  // %% solution:
  // CSR finds a row at once, but a column only by searching the row. The result starts at zero and
  // is stored whatever the search finds, so a row with no diagonal entry gets an answer too.
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float found = 0;
  for (int i = row_start[row]; i < row_start[row + 1]; ++i) {
    if (column[i] == row) found = value[i];
  }
  diagonal[row] = found;
  // %% starter:
  // // TODO: search this thread's row for its diagonal entry.
  // %%
}

// %% hint:
// Which elements of `column` and `value` belong to row 3 of the 4 × 4 matrix? How do you know?

// %% hint:
// Loop from `row_start[row]` up to, but not including, `row_start[row + 1]`. What marks an entry as
// being on the diagonal?

// %% hint:
// Start a local variable at 0, set it to `value[i]` if `column[i] == row`, and store it after the
// loop.

// %% wrong: wrong-element
// Stores nothing for a row that has no diagonal entry.
// - diagonal[row] = found;
// + if (found != 0) diagonal[row] = found;

// %% wrong: wrong-element
// Gives up at the first column beyond the diagonal, as if each row were sorted.
// - if (column[i] == row)
// + if (column[i] > row) break;
// + if (column[i] == row)

// %% harness:
void run(const int* row_start, const int* column, const float* value, float* diagonal, int rows) {
  const int block_size = rows < 32 ? 4 : 128;
  const int blocks = (rows + block_size - 1) / block_size;
  take_diagonal<<<blocks, block_size>>>(row_start, column, value, diagonal, rows);
}

// %% checker:
#include <wb/exercise/checker.hpp>

void check(wb::Checker& checker) {
  checker.require_shared_work();
  for (const int rows : {6, 1, 128, 129, 300}) {
    std::vector<int> row_start{0}, column;
    std::vector<float> value, diagonal(rows);
    const std::vector<int> first_column = checker.ints(rows, 0, rows - 1);
    for (int row = 0; row < rows; ++row) {
      // Of every five rows, one is empty and another lacks its diagonal entry.
      const std::vector<int> dice = checker.ints(rows, 1, rows);
      const std::vector<float> dense = checker.ints<float>(rows, 1, 9);
      for (int k = 0; k < rows && row % 5 != 2; ++k) {
        const int j = (first_column[row] + k) % rows;
        if (j == row ? row % 5 == 1 : dice[j] > 3) continue;
        column.push_back(j);
        value.push_back(dense[j]);
        if (j == row) diagonal[row] = dense[j];
      }
      row_start.push_back(static_cast<int>(column.size()));
    }
    checker.add_case()
        .input("row_start", row_start)
        .input("column", column)
        .input("value", value)
        .output("diagonal", diagonal)
        .number("rows", rows);
  }
}
