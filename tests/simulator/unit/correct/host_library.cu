// The standard libraries differ between the platforms, and what a program sees of them must not.
#include <cassert>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <sstream>

__global__ void overloads_keep_their_types(float x, int n) {
  static_assert(sizeof(sqrt(x)) == 4 && sizeof(std::exp(x)) == 4 && sizeof(std::abs(x)) == 4);
  assert(std::sqrt(x) == sqrtf(x) && pow(x, n) == 8 && fabs(-x) == x);
  assert(!isnan(x) && std::isfinite(x) && std::signbit(-x) && std::floor(x + 0.5f) == x);
  printf("%lu %d %ld %lld %d\n", sizeof x, n, -static_cast<std::ptrdiff_t>(n), -1LL << 40, n);
}

__global__ void all_zero(const char* bytes, int count) {
  for (int i = 0; i < count; i += 1024) assert(bytes[i] == 0);
}

int main() {
  overloads_keep_their_types<<<1, 1>>>(2, 3);
  assert(cudaDeviceSynchronize() == cudaSuccess);

  // A library fills managed memory where no pass sees it, and with zeros at that.
  constexpr int count = 3 * 4096;
  char* managed;
  assert(cudaMallocManaged(&managed, count) == cudaSuccess);
  std::istringstream(std::string(count, '\0')).read(managed, count);
  all_zero<<<1, 1>>>(managed, count);
  assert(cudaDeviceSynchronize() == cudaSuccess);

  const std::time_t leap_day = 951'827'696;
  std::cout << std::asctime(std::gmtime(&leap_day)) << 1.5 << '\n';
}
