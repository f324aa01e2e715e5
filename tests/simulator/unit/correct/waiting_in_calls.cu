// A thread keeps its locals, arguments and results however deep in calls it waits.
#include "../../conformance/support.cuh"

constexpr int threads = 64;

struct Row {
  int values[9];
  double weight;
};

__device__ __noinline__ int from_neighbour(int value) {
  __shared__ int tile[threads];
  tile[threadIdx.x] = value;
  __syncthreads();
  value = tile[(threadIdx.x + 1) % threads];
  __syncthreads();
  return value;
}

// Recursion cannot be inlined away, so the structure is passed and returned at each level.
__device__ Row rotated(Row row, int levels, int* calls) {
  ++*calls;
  if (levels == 0) return row;
  row.values[levels] = from_neighbour(row.values[levels]);
  Row result = rotated(row, levels - 1, calls);
  result.weight += row.values[levels];
  return result;
}

struct Source {
  __device__ virtual bool is_odd(int value) const { return value % 2 == 1; }
};
struct NeighbourSource : Source {
  __device__ bool is_odd(int value) const override { return from_neighbour(value) % 2 == 1; }
};

__global__ void gather(Row start, int levels, double* weights, int* odd) {
  alignas(128) int calls = 0;
  for (int& value : start.values) value += threadIdx.x;
  weights[threadIdx.x] = rotated(start, levels, &calls).weight + calls;

  const Source own;
  const NeighbourSource other;
  const Source* sources[] = {&own, &other};
  odd[threadIdx.x] =
      sources[levels % 2]->is_odd(threadIdx.x) + reinterpret_cast<size_t>(&calls) % 128;
}

int main() {
  const DeviceArray<double> weights(threads);
  const DeviceArray<int> odd(threads);
  gather<<<1, threads>>>({{0, 100, 200, 300}, 0.5}, 3, weights.data(), odd.data());
  for (int i = 0; i < threads; ++i) {
    REQUIRE(weights.to_host()[i] == 0.5 + 600 + 3 * ((i + 1) % threads) + 4);
    REQUIRE(odd.to_host()[i] == (i + 1) % 2);
  }
}
