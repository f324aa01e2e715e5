// An overrun
//
// Four blocks of 32 threads make 128, and the array has 100 elements. A GPU often lets this pass in
// silence. Run it, and then give the kernel a test that keeps the last 28 threads out.
#include <cstdio>

constexpr int count = 100;

__global__ void fill(float* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = 0.5f * i;
}

int main() {
  float* on_device = nullptr;
  cudaMalloc(&on_device, count * sizeof(float));

  fill<<<4, 32>>>(on_device);

  float last = 0;
  cudaMemcpy(&last, on_device + count - 1, sizeof last, cudaMemcpyDeviceToHost);
  std::printf("The last element is %g.\n", last);
  cudaFree(on_device);
}
