// Wherever a simulated program read a clock, its output comes with a warning.
#include "scratch_course.hpp"

namespace workbook {
namespace {

using SimulatedClocks = ScratchCourse;

TEST_F(SimulatedClocks, RunAndThePageSayThatTheirTimesMeanNothing) {
  write("1.1-timed.cu", R"(#include <cstdio>
int main() {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event);
  cudaEventSynchronize(event);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, event, event);
  std::printf("%g ms\n", milliseconds);
})");
  write("1.2-library.cu", R"(#include <wb/lesson.cuh>
__global__ void idle() {}
int main() {
  const auto launch = [] { idle<<<1, 1>>>(); };
  wb::value("ms", wb::time_ms(launch) + wb::wall_time_ms(launch));
  std::puts("done");
})");
  const auto warns = HasSubstr("its times mean nothing");
  workbook("build --backend sim", 0);
  EXPECT_THAT(page("1.1-timed"), warns);
  EXPECT_THAT(page("1.2-library"), AllOf(HasSubstr("\ndone\n"), Not(warns)));
  EXPECT_THAT(workbook("run 1.2 --backend sim", 0), Not(warns));

  EXPECT_THAT(workbook("run 1.1 --backend sim", 0), warns);
  EXPECT_EQ(last.out, "0 ms\n");

  for (const std::string plain :
       {"#include <chrono>\nint main() { (void)std::chrono::steady_clock::now(); }",
        "__device__ long long ticks;\n__global__ void tick() { ticks = clock64(); }\n"
        "int main() { tick<<<1, 1>>>(); return cudaDeviceSynchronize(); }"}) {
    write_file(scratch.path() / "plain.cu", plain);
    EXPECT_THAT(workbook("run plain.cu --backend sim", 0), warns) << plain;
    EXPECT_EQ(last.out, "");
  }
}

}  // namespace
}  // namespace workbook
