// The read before an atomicCAS is only a guess, however long the loop is and however the value
// reaches it.
#include <cassert>

#define FOUR_TIMES(code) code code code code

__device__ void add_slowly(float* total, const float* terms) {
  int old = __float_as_int(*total), assumed;
  do {
    assumed = old;
    float sum = __int_as_float(assumed);
    FOUR_TIMES(FOUR_TIMES(sum += terms[0]; sum += terms[1];))
    old = atomicCAS((int*)total, assumed, __float_as_int(sum));
  } while (assumed != old);
}

__device__ unsigned peek(const unsigned* address) {
  return *address;
}

__device__ bool replace(unsigned* address, unsigned expected, unsigned desired) {
  return atomicCAS(address, expected, desired) == expected;
}

__global__ void update(float* total, const float* terms, unsigned* counts) {
  add_slowly(total, terms);
  for (unsigned old = peek(&counts[0]); !replace(&counts[0], old, old + 1);) ++old;
  for (unsigned old = __ldg(&counts[1]); !replace(&counts[1], old, old + 1);) ++old;
  if (counts[2] == 0) atomicCAS(&counts[2], 0, 7);
}

struct Data {
  float total = 0;
  float terms[2] = {1, 2};
  unsigned counts[3] = {};
};

int main() {
  Data* data;
  cudaMallocManaged(&data, sizeof(Data));
  *data = {};
  update<<<2, 5>>>(&data->total, data->terms, data->counts);
  cudaDeviceSynchronize();
  assert(data->total == 10 * 16 * 3);
  assert(data->counts[0] == 10 && data->counts[1] == 10 && data->counts[2] == 7);
}
