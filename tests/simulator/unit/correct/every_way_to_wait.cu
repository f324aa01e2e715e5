// One thread waits for another's volatile flag. No way of spelling that makes it a race.
#include <cassert>

constexpr int ways = 10;

struct Guard {
  int* rounds;
  __device__ ~Guard() { ++*rounds; }
};

__device__ bool is_set(volatile int* flag) {
  return *flag != 0;
}

// clang-format off
__device__ void wait_for(volatile int* flag, int way) {
  int rounds = 0;
  if (way == 0) while (*flag == 0) {}
  if (way == 1) for (; *flag == 0;) {}
  if (way == 2) do {} while (*flag == 0);
  if (way == 3) while (true) { if (*flag) break; }
  if (way == 4) { again: if (*flag == 0) goto again; }
  if (way == 5) for (bool done = false; !done;) { if (*flag == 1) done = true; }
  if (way == 6) for (int seen = *flag; seen == 0;) seen = *flag;
  if (way == 7) while (!is_set(flag)) {}
  if (way == 8) for (int tries = 0; tries < 1'000'000 && *flag == 0; ++tries) {}
  if (way == 9) while (true) { Guard guard{&rounds}; if (*flag) break; }
}
// clang-format on

__global__ void hand_over(volatile int* flags, int* finished) {
  const int way = blockIdx.x;
  if (threadIdx.x == 32) flags[way] = 1;
  if (threadIdx.x == 0) {
    wait_for(&flags[way], way);
    atomicAdd(finished, 1);
  }
}

int main() {
  int* data;
  cudaMallocManaged(&data, (ways + 1) * sizeof(int));
  for (int i = 0; i <= ways; ++i) data[i] = 0;
  hand_over<<<ways, 64>>>(data, data + ways);
  cudaDeviceSynchronize();
  assert(data[ways] == ways);
}
