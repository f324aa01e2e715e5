// A race
//
// The threads reverse an array through shared memory, but one may read a cell before another has
// filled it. Run it to see which two lines race. Then put __syncthreads() between them.
#include <cstdio>

constexpr int count = 64;

__global__ void reverse(int* numbers) {
  __shared__ int tile[count];
  tile[threadIdx.x] = numbers[threadIdx.x];
  numbers[threadIdx.x] = tile[count - 1 - threadIdx.x];
}

int main() {
  int numbers[count];
  for (int i = 0; i < count; ++i) numbers[i] = i;
  int* on_device = nullptr;
  cudaMalloc(&on_device, sizeof numbers);
  cudaMemcpy(on_device, numbers, sizeof numbers, cudaMemcpyHostToDevice);

  reverse<<<1, count>>>(on_device);

  cudaMemcpy(numbers, on_device, sizeof numbers, cudaMemcpyDeviceToHost);
  std::printf("The first is %d, and should be %d.\n", numbers[0], count - 1);
  cudaFree(on_device);
}
