// A plain read is no guess just because an atomicCAS on its address stands near.
__global__ void read_beside(int* value, int* out) {
  out[threadIdx.x] = *value;  // expect: race
  atomicCAS(value, 0, 1);
}

__global__ void guess_overwritten(int* value, int* out) {
  int old = *value;  // expect: race
  out[threadIdx.x] = old;
  old = 1;
  atomicCAS(value, old, 2);
}

__global__ void guess_for_another(int* values) {
  const int old = values[0];  // expect: race
  atomicCAS(&values[1], old, 3);
  atomicCAS(&values[0], 2, 3);
}

int main() {
  int* data;
  cudaMalloc(&data, 4 * sizeof(int));
  cudaMemset(data, 0, 4 * sizeof(int));
  read_beside<<<1, 2>>>(data, data + 2);
  guess_overwritten<<<1, 2>>>(data, data + 2);
  guess_for_another<<<1, 2>>>(data);
  cudaDeviceSynchronize();
}
