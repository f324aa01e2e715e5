// Coalescing
//
// Memory is fetched in sectors of 32 bytes. Both kernels read the same matrix, one along its rows
// and the other down its columns. Compare their sectors per load request in the table of counters.
#include <cstdio>

constexpr int side = 64;

__global__ void copy(const float* matrix, float* result) {
  const int row = blockIdx.x;
  const int column = threadIdx.x;
  result[row * side + column] = matrix[row * side + column];
}

__global__ void transpose(const float* matrix, float* result) {
  const int row = blockIdx.x;
  const int column = threadIdx.x;
  result[row * side + column] = matrix[column * side + row];
}

int main() {
  constexpr int bytes = side * side * sizeof(float);
  float* matrix = nullptr;
  float* result = nullptr;
  cudaMalloc(&matrix, bytes);
  cudaMalloc(&result, bytes);
  cudaMemset(matrix, 0, bytes);

  copy<<<side, side>>>(matrix, result);
  transpose<<<side, side>>>(matrix, result);

  std::printf("Both kernels ended with: %s\n", cudaGetErrorString(cudaDeviceSynchronize()));
  cudaFree(matrix);
  cudaFree(result);
}
