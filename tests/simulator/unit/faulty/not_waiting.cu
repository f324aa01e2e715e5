// Loops that resemble a wait and are none, and waits that never end however they are spelt.
__global__ void sum_while_written(int* out) {
  __shared__ volatile int value;
  if (threadIdx.x == 0) value = 0;
  __syncthreads();
  if (threadIdx.x == 32) value = 1;  // expect: race
  if (threadIdx.x != 0) return;
  int round = 0;
  while (round++ < 4) *out += value;
}

__global__ void search_while_written(int* out) {
  __shared__ volatile int values[64];
  values[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x == 32) values[2] = 1;  // expect: race
  if (threadIdx.x != 0) return;
  for (*out = 0; *out < 4; ++*out) {
    if (values[*out] != 0) break;
  }
}

__global__ void count_tries_for_ever(volatile int* flag) {
  for (int tries = 0; *flag == 0; ++tries) {  // expect: hang
  }
}

// clang-format off
__global__ void enter_in_the_middle(volatile int* flag) {
  if (threadIdx.x == 0) goto test; again: __nanosleep(1); test: if (*flag == 0) goto again;  // expect: hang
}
// clang-format on

int main() {
  int* data;
  cudaMalloc(&data, 2 * sizeof(int));
  cudaMemset(data, 0, 2 * sizeof(int));
  sum_while_written<<<1, 64>>>(data);
  search_while_written<<<1, 64>>>(data);
  count_tries_for_ever<<<1, 1>>>(data + 1);
  enter_in_the_middle<<<1, 1>>>(data + 1);
  cudaDeviceSynchronize();
}
