// 1b Again
//
// Multiply each element of `data` by `factor`, in place. The last block may have threads to spare.

__global__ void scale(float* data, float factor, int n) {
  // TODO: scale this thread's element.
}

// The checker calls your code like this:
//
// void run(float* data, float factor, int n) {
//   const int block_size = n < 32 ? 4 : 256;
//   scale<<<(n + block_size - 1) / block_size, block_size>>>(data, factor, n);
// }
