// %% data: data/table.csv
// # A race, on purpose
// :::{output} race_report
// :::

#include <simulator/profile.hpp>

#include "bytes.cuh"

__global__ void claim(int* owner) {
  *owner = threadIdx.x;  // expect: race
}

int main() {
  int* owner = nullptr;
  cudaMalloc(&owner, sizeof(int));
  wbsim::begin_profile();
  claim<<<1, 2>>>(owner);
  cudaDeviceSynchronize();
  std::printf("stores: %d\n", static_cast<int>(wbsim::end_profile().total.global_stores));
  cudaFree(owner);

  char name[32];
  std::snprintf(name, sizeof name, "data/%s.csv", "table");
  std::printf("bytes: %d\n", count_bytes(name));
}
