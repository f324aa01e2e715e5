// A first kernel
//
// Each thread squares one number. Change the sizes, or what a thread computes, and run it again.
#include <cstdio>

__global__ void square(int* squares, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) squares[i] = i * i;
}

int main() {
  constexpr int count = 10;
  int* on_device = nullptr;
  cudaMalloc(&on_device, count * sizeof(int));

  square<<<3, 4>>>(on_device, count);  // Three blocks of four threads: two are left with no work.

  int squares[count];
  cudaMemcpy(squares, on_device, sizeof squares, cudaMemcpyDeviceToHost);
  for (int i = 0; i < count; ++i) std::printf("%d squared is %d\n", i, squares[i]);
  cudaFree(on_device);
}
