// %% kind: debug
// # Reverse
//
// The kernel should reverse `data`, which one block covers.

__global__ void reverse(int* data, int n) {
  __shared__ int copy[32];
  const int mine = threadIdx.x;
  copy[mine] = data[mine];
  // %% solution:
  // No thread may read the copy before all have written it.
  __syncthreads();
  // %% starter:
  // %%
  data[mine] = copy[n - 1 - mine];
}

// %% hint:
// Who writes the element that this thread reads?

// %% harness:
void run(int* data, int n) {
  reverse<<<1, n>>>(data, n);
}

// %% checker:
#include <wb/exercise/checker.hpp>

void check(wb::Checker& checker) {
  const std::vector<int> before = checker.ints<int>(8, 1, 99);
  const std::vector<int> after(before.rbegin(), before.rend());
  checker.add_case().update("data", before, after).number("n", 8);
}
