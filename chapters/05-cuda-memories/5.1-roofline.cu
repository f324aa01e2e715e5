// %%
// # Is a kernel waiting for arithmetic or for memory?
//
// A GPU has two speed limits: how many operations it can do in a second, and how many bytes its
// memory can deliver. Tuning the wrong one achieves nothing. One number says which a kernel will
// meet first, its *arithmetic intensity*:
//
// $$I = \frac{\text{floating-point operations (FLOP)}}{\text{bytes moved to and from memory}}$$
//
// Vector addition ({lesson}`3.3`) reads two floats and writes one for each addition, so its
// intensity is 1/12. Is that a little or a lot?

// %% fold: Includes
#include <cmath>
#include <string>
#include <vector>

#include <wb/lesson.cuh>

// %%
// ## A kernel with a dial
//
// This kernel reads each float once and writes it once, whatever happens. In between it does
// `steps` multiply-adds, which count as two operations each. Its intensity is therefore
// $2 \cdot \text{steps} / 8$. A `float4` is four floats that move in one instruction; it keeps more
// bytes in flight, and gives each thread four independent sums to work on. `#pragma unroll 16`
// writes the loop's body out 16 times, so that little goes on counting the steps.

constexpr float decay = 0.999F;
constexpr float inflow = 0.001F;

/// Applies `x = x * decay + inflow` to every float, `steps` times.
__global__ void relax(const float4* in, float4* out, int quads, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= quads) return;
  float4 quad = in[i];
#pragma unroll 16
  for (int step = 0; step < steps; ++step) {
    quad.x = quad.x * decay + inflow;
    quad.y = quad.y * decay + inflow;
    quad.z = quad.z * decay + inflow;
    quad.w = quad.w * decay + inflow;
  }
  out[i] = quad;
}

// %% fold: Checking samples against the closed formula
void check_samples(const std::vector<float>& input, const float* device_output, int steps) {
  constexpr std::size_t samples = 64;
  const double limit = inflow / (1.0 - decay);
  std::vector<float> actual(samples);
  std::vector<double> expected(samples);
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const std::size_t i = sample * (input.size() - 1) / (samples - 1);
    WB_CUDA(cudaMemcpy(&actual[sample], device_output + i, sizeof(float), cudaMemcpyDeviceToHost));
    expected[sample] = limit + (input[i] - limit) * std::pow(static_cast<double>(decay), steps);
  }
  wb::check_close("the results match the formula", actual, expected, {.absolute = 2e-4});
}

// %%
// ## Turning the dial
//
// The arrays are much larger than the GPU's caches. A plain copy from one to the other tells us
// what the memory can do. Then we double `steps` again and again.

int main() {
  const int quads = wb::size({.full = 10'000'019, .sanitized = 1003, .simulated = 1003});
  const std::vector<float> input = wb::random_floats(4 * static_cast<std::size_t>(quads), -1, 0);
  wb::DeviceBuffer<float> in(input), out(input.size());
  const double bytes_moved = 2.0 * in.bytes();

  const wb::Measurement copy_ms = wb::time_ms(
      [&] { WB_CUDA(cudaMemcpy(out.data(), in.data(), in.bytes(), cudaMemcpyDeviceToDevice)); });
  const wb::Measurement bandwidth = wb::gigabytes_per_second(bytes_moved, copy_ms);

  struct Setting {
    int steps;
    wb::Measurement milliseconds, gigaflops;
  };
  std::vector<Setting> settings;
  for (int steps = 1; steps <= 1024; steps *= 2) {
    const wb::Measurement milliseconds = wb::time_ms([&] {
      relax<<<wb::blocks_for(quads, 256), 256>>>(reinterpret_cast<const float4*>(in.data()),
                                                 reinterpret_cast<float4*>(out.data()), quads,
                                                 steps);
    });
    check_samples(input, out.data(), steps);
    const double operations = 2.0 * steps * input.size();
    settings.push_back({steps, milliseconds, wb::gigaflops(operations, milliseconds)});
  }

  // %%
  // ::::{predict} Sixteen steps are 16 times the arithmetic. How much longer do they take?
  // :::{claim} ms_16 / ms_1 <= 1.3
  // Hardly any: {value}`ms_16`, against {value}`ms_1` for one step.
  // :::
  // :::{output} times
  // :::
  // :::{claim} ms_1024 / ms_512 >= 1.7
  // Only at the far end does twice the arithmetic take about twice the time.
  // :::
  // ::::
  //
  // While some warps wait for memory, others calculate, so the two costs overlap and the larger
  // sets the time. While the time stays level the kernel is *memory-bound*, and extra arithmetic is
  // free. Once the time climbs it is *compute-bound*.
  //
  // ## The roofline
  //
  // Plot the same runs as speed against intensity, and the two limits form a roof. With a bandwidth
  // $B$ and a peak rate of arithmetic $P$, no kernel can go faster than
  //
  // $$\min(B \cdot I,\; P).$$
  //
  // :::{output} roofline
  // :::
  //
  // Memory-bound runs lie along the slope, and compute-bound ones under the flat top. Both limits
  // are measured. $B$ is the copy's {value}`bandwidth`, counting bytes read and bytes written. $P$
  // is the {value}`peak` of our last setting, somewhat under the data sheet's figure, since loops
  // and addresses need instructions too. They meet at the *ridge*, $P / B$ = {value}`ridge`. To
  // keep its arithmetic busy, this GPU needs about {value}`operations_per_float:.0f` operations for
  // every float that it moves. The ridge belongs to the machine: give the same SMs a faster memory,
  // and the slope rises while the top stays, so the ridge moves left.
  //
  // Take $B$ as an estimate. Our copy is brief, so the cost of starting it counts, and the longer
  // one of lesson {lesson}`6.4a` measures {value}`add_copy_rate@6.4a`.
  //
  // :::{claim} vector_add_percent < 3
  // The roof allows vector addition {value}`vector_add_percent` of the peak.
  // :::
  //
  // That is no flaw in its code. A kernel that touches the sloping roof is finished, unless you can
  // make it move fewer bytes. A kernel far *below* the roof has some other trouble, such as too few
  // warps ({lesson}`5.5`) or scattered addresses ({lesson}`6.2a`).
  //
  // The matrix product of lesson {lesson}`4.3` asks for two floats for each multiply-add, an
  // intensity of 1/4. Unlike vector addition, it asks for the same floats again and again. The rest
  // of this chapter is about keeping them close at hand, which moves a kernel to the right.

  // %% fold: Drawing the charts
  const wb::Measurement peak = settings.back().gigaflops;
  const wb::Measurement ridge = peak / bandwidth;
  wb::value("bandwidth", bandwidth, "GB/s");
  wb::value("peak", peak, "GFLOP/s");
  wb::value("ridge", ridge, "FLOP/byte");
  wb::value("operations_per_float", ridge * 4);
  wb::value("vector_add_percent", bandwidth / 12 / peak * 100, "%");

  wb::Chart times{.name = "times",
                  .draw = wb::Draw::lines,
                  .x_label = "Multiply-adds per float",
                  .y_label = "Time (ms)",
                  .log_x = true,
                  .log_y = true,
                  .alt = "The kernel's time against the arithmetic done on each float."};
  wb::Chart roofline{.name = "roofline",
                     .draw = wb::Draw::lines,
                     .x_label = "Arithmetic intensity (FLOP/byte)",
                     .y_label = "Speed (GFLOP/s)",
                     .log_x = true,
                     .log_y = true,
                     .alt = "The kernel's speed against its intensity, with the measured roof."};
  if (ridge.measured()) {
    roofline.add("roof", 1.0 / 12, bandwidth / 12);
    roofline.add("roof", ridge.value, peak);
    roofline.add("roof", settings.back().steps / 4.0, peak);
  }
  roofline.mark("limit for vector addition", 1.0 / 12, bandwidth / 12);
  for (const Setting& setting : settings) {
    wb::value("ms_" + std::to_string(setting.steps), setting.milliseconds, "ms");
    times.add(setting.steps, setting.milliseconds);
    roofline.add("relax", setting.steps / 4.0, setting.gigaflops);
  }
  times.level("a plain copy", copy_ms);
  wb::show(times);
  wb::show(roofline);
}

// %%
// ## Try it
//
// 1. What is the intensity of `y[i] = a * x[i] + y[i]`? Read its best possible speed off the roof.
// 2. Two memory-bound kernels run one after the other on the same array. What would you gain by
//    joining them into one?
// 3. Shrink the arrays until both fit in the L2 cache. Which part of the curve moves?
