// Blocks that fit on the device together may wait for one another, each with its own shared memory.
#include "../../conformance/support.cuh"

constexpr int blocks = 8, threads = 128, rounds = 3;

__device__ unsigned arrivals;
__device__ volatile int flag;

// A barrier for the whole grid, which the n-th call passes once n * blocks have arrived.
__device__ void wait_for_grid(unsigned calls) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&arrivals, 1);
    while (atomicAdd(&arrivals, 0) < calls * gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
}

// In each round, every block takes over the values of the next one.
__global__ void pass_around(int* data) {
  __shared__ int held[threads];
  const unsigned next = (blockIdx.x + 1) % gridDim.x;
  for (int round = 0; round < rounds; ++round) {
    held[threadIdx.x] = data[next * threads + threadIdx.x];
    wait_for_grid(2 * round + 1);
    data[blockIdx.x * threads + threadIdx.x] = held[threadIdx.x];
    wait_for_grid(2 * round + 2);
  }
}

// The whole of the first block waits for the last, and changes memory as it does.
__global__ void wait_busily(int* looks) {
  __shared__ int seen;
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) flag = 1;
  if (blockIdx.x != 0) return;
  do {
    __syncthreads();
    if (threadIdx.x == 0) {
      seen = flag;
      ++*looks;
    }
    __syncthreads();
  } while (seen == 0);
}

int main() {
  constexpr int count = blocks * threads;
  const DeviceArray<int> data(sequence(count));
  pass_around<<<blocks, threads>>>(data.data());
  const std::vector<int> moved = data.to_host();
  for (int i = 0; i < count; ++i) REQUIRE(moved[i] == (i + rounds * threads) % count);

  const auto looks = on_device({0});
  wait_busily<<<200, 64>>>(looks.data());
  REQUIRE(looks.to_host()[0] > 0);
}
