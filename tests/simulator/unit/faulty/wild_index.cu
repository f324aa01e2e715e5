// Indices that 32-bit addresses would wrap round into the array. A GPU's have 64 bits.
__global__ void left_neighbour(const float* row, float* out) {
  const float* inner = row + 1;
  out[threadIdx.x] = inner[threadIdx.x - 1];  // expect: out-of-bounds, naming 4294967296
}

__global__ void far_ahead(float* row, int index) {
  row[index] = 1;  // expect: out-of-bounds, naming 1073741824
}

__global__ void far_in_local(float* out, int index) {
  float local[4] = {};
  *out = local[index];  // expect: out-of-bounds, naming -1073741823
}

int main() {
  float *row, *out;
  cudaMalloc(&row, 8 * sizeof(float));
  cudaMalloc(&out, 8 * sizeof(float));
  cudaMemset(row, 0, 8 * sizeof(float));
  left_neighbour<<<1, 4>>>(row, out);
  far_ahead<<<1, 1>>>(row, 1 << 30);
  far_in_local<<<1, 1>>>(out, 1 - (1 << 30));
  cudaDeviceSynchronize();
}
