// %% kind: debug
// # Dates out of order
//
// Each row of `dates` is a year, a month and a day. `sort_dates` should put the rows in order, the
// earliest first. It works like a radix sort with three digits: it makes one pass for each column.
//
// ```text
//   dates           sorted
//   2021  3  9      2020  3 14
//   2020 11  2      2020 11  2
//   2021  3  1      2021  3  1
//   2020  3 14      2021  3  9
// ```
//
// Each pass does sort the rows by its column, and no row is lost. Yet the result is wrong. There
// are **two mistakes**. Fix them, and keep the three passes. Lesson {lesson}`15.1` says what a
// radix sort needs.

/// The columns of a row.
enum Column { year, month, day, columns };

/// Sorts the n rows by one column. Each thread counts the rows that must go before its own.
__global__ void sort_by(Column column, const int* in, int* out, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  const int mine = in[row * columns + column];
  int place = 0;
  for (int other = 0; other < n; ++other) {
    const int theirs = in[other * columns + column];
    // %% solution:
    // A pass must be stable: of two equal rows, the earlier one stays in front. The starter
    // reversed them, which destroyed the work of the pass before.
    if (theirs < mine || (theirs == mine && other < row)) ++place;
    // %% starter:
    // if (theirs < mine || (theirs == mine && other > row)) ++place;
    // %%
  }
  for (int c = 0; c < columns; ++c) out[place * columns + c] = in[row * columns + c];
}

/// All three arrays are in device memory, and have n rows. `spare` may be overwritten.
void sort_dates(const int* dates, int* sorted, int* spare, int n) {
  const int blocks = (n + 63) / 64;
  // %% solution:
  // The last pass decides the order, and the earlier ones only decide between its equal rows. So
  // the column that matters most must come last.
  sort_by<<<blocks, 64>>>(day, dates, sorted, n);
  sort_by<<<blocks, 64>>>(month, sorted, spare, n);
  sort_by<<<blocks, 64>>>(year, spare, sorted, n);
  // %% starter:
  // sort_by<<<blocks, 64>>>(year, dates, sorted, n);
  // sort_by<<<blocks, 64>>>(month, sorted, spare, n);
  // sort_by<<<blocks, 64>>>(day, spare, sorted, n);
  // %%
}

// %% hint:
// Look at the wrong output. Which of its columns is in order? Which one should be?

// %% hint:
// Suppose that one pass has put two dates in the right order. Follow them through a later pass, in
// whose column they are equal. Which of them gets the smaller `place`?

// %% hint:
// Sort by the day first and by the year last. Among equal rows, count those with a smaller index.

// %% wrong: wrong-element
// Fixes the order of the passes, but each pass still reverses its equal rows.
// - other < row
// + other > row

// %% wrong: race
// Drops the test for equal rows, so that they all get the same place.
// - theirs < mine || (theirs == mine && other < row)
// + theirs < mine

// %% wrong: wrong-element
// Gives the last pass the original dates, which throws away the work of the other two.
// - (year, spare, sorted, n)
// + (year, dates, sorted, n)

// %% harness:
void run(const int* dates, int* sorted, int n) {
  int* spare = nullptr;
  cudaMalloc(&spare, 3 * n * sizeof(int));
  sort_dates(dates, sorted, spare, n);
  cudaFree(spare);
}

// %% checker:
#include <algorithm>
#include <array>

#include <wb/exercise/checker.hpp>

void check(wb::Checker& checker) {
  checker.require_shared_work();
  using Date = std::array<int, 3>;
  const auto flat = [](const std::vector<Date>& dates) {
    std::vector<int> numbers;
    for (const Date& date : dates) numbers.insert(numbers.end(), date.begin(), date.end());
    return numbers;
  };
  const auto add = [&](const std::vector<Date>& dates) {
    std::vector<Date> sorted = dates;
    std::sort(sorted.begin(), sorted.end());
    checker.add_case()
        .input("dates", flat(dates), {.width = 3})
        .output("sorted", flat(sorted), {.width = 3})
        .number("n", static_cast<int>(dates.size()));
  };
  add({{2021, 3, 9}, {2020, 11, 2}, {2021, 3, 1}, {2020, 3, 14}});
  for (const int n : {30, 65, 200}) {
    const std::vector<int> years = checker.ints(n, 2019, 2023);
    const std::vector<int> months = checker.ints(n, 1, 12);
    const std::vector<int> days = checker.ints(n, 1, 28);
    std::vector<Date> dates(n);
    for (int i = 0; i < n; ++i) dates[i] = {years[i], months[i], days[i]};
    add(dates);
  }
}
