// A recursion whose argument steps over the case that would end it.
__device__ int sum_down(int n) {
  return n == 0 ? 0 : n + sum_down(n - 2);  // expect: out-of-bounds
}

__global__ void add_up(int* total, int n) {
  *total = sum_down(n);
}

int main() {
  int* total;
  cudaMalloc(&total, sizeof(int));
  add_up<<<1, 1>>>(total, 7);
  cudaDeviceSynchronize();
}
