// The host misuses memory in every kind of place, and is told so at its own line.
#include <cstdio>
#include <cstring>
#include <numeric>
#include <stdexcept>

struct List {
  int* items;
};

struct Reader {
  const int* value;
  ~Reader() { std::printf("%d\n", *value); }  // expect: invalid-pointer
};

__global__ void write_one(int* out) {
  *out = 1;
}

__global__ void read_one(const int* in, int* out) {
  *out = *in;  // expect: uninitialized-read
}

int* on_device() {
  int* memory;
  cudaMalloc(&memory, 64);
  return memory;
}

int main() {
  int *managed, copy[16];
  cudaMallocManaged(&managed, 8192);
  managed[0] = 1;
  read_one<<<1, 1>>>(managed + 1024, on_device());
  write_one<<<1, 1>>>(managed);
  std::printf("%d\n", managed[0]);  // expect: race
  cudaDeviceSynchronize();
  managed[2048] = 1;  // expect: out-of-bounds
  cudaFree(managed);
  managed[0] = 2;  // expect: invalid-pointer, naming freed

  int* device = on_device();
  std::printf("%d\n", std::accumulate(device, device + 4, 0));  // expect: invalid-pointer
  std::memcpy(copy, on_device(), sizeof copy);                  // expect: invalid-pointer
  List* list = reinterpret_cast<List*>(on_device());
  cudaMalloc(&list->items, 64);  // expect: invalid-pointer
  try {
    const Reader reader{on_device()};
    throw std::runtime_error("stop");
  } catch (const std::exception&) {
    *on_device() = copy[0];  // expect: invalid-pointer
    cudaFree(copy);          // expect: unchecked-error
  }
}
