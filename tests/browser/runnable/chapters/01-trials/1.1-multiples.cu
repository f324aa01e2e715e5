// %%
// # Multiples
//
// The last multiple is {value}`last`.

// %%
#include <cstdio>
#include <vector>
#include <wb/lesson.cuh>

constexpr int step = 2;

/// Writes each thread's multiple of the step.
__global__ void multiply(int* numbers) {
  numbers[threadIdx.x] = static_cast<int>(threadIdx.x) * step;
}

int main() {
  wb::DeviceBuffer<int> numbers(40);
  multiply<<<1, 40>>>(numbers.data());
  const std::vector<int> multiples = numbers.to_host();
  wb::value("last", multiples.back());
  std::printf("The second is %d.\n", multiples[1]);

  wb::Table table{.name = "steps", .columns = {"Animal", "Step"}};
  table.add({"aardvark", step});
  wb::show(table);
  wb::show(wb::Heatmap{.name = "map", .width = 8}, multiples);
  std::FILE* const picture = std::fopen("shades.pgm", "w");
  std::fprintf(picture, "P2 8 5 255\n");
  for (const int multiple : multiples) std::fprintf(picture, "%d\n", multiple);
  std::fclose(picture);
}
