// Host and device must agree on where each member lies: in memory, in a kernel's parameters, in a
// variable's initial value, and in what a function returns.
#include <cassert>

struct Wide {
  int before;
  __int128 value;
  char after;
};

struct Aligned {
  char before;
  alignas(64) int value;
};

struct __attribute__((packed)) Packed {
  char before;
  long long value;
};

struct Bits {
  unsigned low : 3;
  long long value : 40;
  unsigned high : 7;
};

struct Precise {
  char before;
  long double value;
  int after;
};

struct Everything {
  Wide wide[2];
  Aligned aligned;
  Packed packed;
  Bits bits;
  Precise precise;
};

#define SAMPLE                                                                \
  {                                                                           \
    {{1, 42, 2}, {3, __int128{5} << 100, 4}}, {5, 6}, {7, 8}, {1, -9, 100}, { \
      10, 0.5L, 11                                                            \
    }                                                                         \
  }

__device__ Everything in_global = SAMPLE;
__constant__ Everything in_constant = SAMPLE;
__device__ char* into_global = &in_global.wide[1].after;

__host__ __device__ void expect_sample(const Everything& all) {
  assert(all.wide[0].before == 1 && all.wide[0].value == 42 && all.wide[0].after == 2);
  assert(all.wide[1].before == 3 && all.wide[1].value >> 100 == 5 && all.wide[1].after == 4);
  assert(all.aligned.before == 5 && all.aligned.value == 6);
  assert(all.packed.before == 7 && all.packed.value == 8);
  assert(all.bits.low == 1 && all.bits.value == -9 && all.bits.high == 100);
  assert(all.precise.before == 10 && all.precise.after == 11);
}

__device__ Wide second_of(const Everything& all) {
  return all.wide[1];
}

__global__ void read_and_write(char before, __int128 wide, Everything by_value,
                               Everything* in_memory, size_t host_size) {
  assert(before == 1 && wide == 42 && sizeof(Everything) == host_size);
  expect_sample(by_value);
  expect_sample(in_memory[0]);
  expect_sample(in_global);
  expect_sample(in_constant);
  assert(*into_global == 4);
  const Wide returned = second_of(by_value);
  assert(returned.before == 3 && returned.value >> 100 == 5 && returned.after == 4);
  in_memory[1] = by_value;
  in_memory[2].wide[1].after = 12;
  in_memory[2].precise.after = 13;
}

int main() {
  Everything samples[3] = {SAMPLE};
  Everything* on_device;
  cudaMalloc(&on_device, sizeof samples);
  cudaMemcpy(on_device, samples, sizeof samples, cudaMemcpyHostToDevice);
  read_and_write<<<1, 1>>>(1, 42, samples[0], on_device, sizeof(Everything));
  assert(cudaMemcpy(samples, on_device, sizeof samples, cudaMemcpyDeviceToHost) == cudaSuccess);
  expect_sample(samples[1]);
  assert(samples[1].precise.value == 0.5);
  assert(samples[2].wide[1].after == 12 && samples[2].precise.after == 13);
}
