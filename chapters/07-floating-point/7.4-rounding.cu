// %%
// # How wrong is one operation?
// The exact result of an operation usually lies between two floats, and the hardware must choose
// one of them. This is *rounding*. We measure its error in units in the last place (ULPs), the gaps
// between floats of lesson {lesson}`7.2`. The nearer float is never more than half a gap away, so
// you will often read that the error of an operation is at most 0.5 ULP. For which operations is
// that true?

// %% fold: Includes
#include <algorithm>
#include <cmath>
#include <wb/lesson.cuh>

#include "spelling.cuh"

// %%
// ## Four ways to round
// Ordinary arithmetic rounds to the nearest float. If the exact result is halfway between two, it
// takes the one whose last bit is 0. There are also three *directed* modes: up, down and towards
// zero.
//
// :::{diagram} rounding
// Rounding a positive result. Every mode chooses one of the same two floats. For a negative result,
// rounding towards zero is the same as rounding up.
// :::
//
// A CPU keeps the rounding mode in a control register. On a GPU it is part of each instruction. You
// choose it with an *intrinsic*, a function that is built into the compiler. The end of its name
// gives the mode: `_rn` (nearest), `_rz` (zero), `_ru` (up) or `_rd` (down).

/// Divides, rounding to nearest, towards zero, up and down.
__global__ void divide_four_ways(float a, float b, float* quotients) {
  quotients[0] = __fdiv_rn(a, b);
  quotients[1] = __fdiv_rz(a, b);
  quotients[2] = __fdiv_ru(a, b);
  quotients[3] = __fdiv_rd(a, b);
}

// %% fold: Dividing −1 by 3
double error_in_ulps(float computed, double exact) {
  const double gap = std::ldexp(1.0, std::max(std::ilogb(exact), -126) - 23);
  return std::fabs(computed - exact) / gap;
}

void show_rounding_modes() {
  const wb::DeviceBuffer<float> output(4);
  divide_four_ways<<<1, 1>>>(-1, 3, output.data());
  const std::vector<float> quotients = output.to_host();
  const double exact = -1.0 / 3;
  wb::check("rounding down and up bracket the quotient",
            quotients[3] < exact && exact < quotients[2]);
  const char* const modes[] = {"to nearest", "towards zero", "up", "down"};
  wb::Table table{.name = "modes", .columns = {"Rounding", "-1 / 3", "Error (ULP)"}};
  for (int i = 0; i < 4; ++i) {
    table.add({modes[i], decimal(quotients[i]), error_in_ulps(quotients[i], exact)});
  }
  wb::show(table);
}

// %%
// :::{output} modes
// :::
// A directed mode may choose the farther of the two floats, so its error can be almost a whole ULP.
// But if you round once down and once up, you know that the exact answer lies between the two
// results.
//
// ## Measuring the worst error
// The kernel applies one operation to many random operands between 0.01 and 3.14. The host repeats
// each calculation in `double`, where the error is far too small to matter here. There are two
// sines: `sinf` is a library routine of many instructions. The intrinsic `__sinf` uses the *special
// function unit*, a part of the SM that computes a few functions quickly.

enum class Operation { add, multiply, divide, root, sine, fast_sine };

/// Applies one operation to each pair of operands.
__global__ void apply(Operation operation, const float* a, const float* b, float* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  if (operation == Operation::add) out[i] = a[i] + b[i];
  if (operation == Operation::multiply) out[i] = a[i] * b[i];
  if (operation == Operation::divide) out[i] = a[i] / b[i];
  if (operation == Operation::root) out[i] = sqrtf(a[i]);
  if (operation == Operation::sine) out[i] = sinf(a[i]);
  if (operation == Operation::fast_sine) out[i] = __sinf(a[i]);
}

// %% fold: Comparing with double precision
double in_double(Operation operation, double a, double b) {
  if (operation == Operation::add) return a + b;
  if (operation == Operation::multiply) return a * b;
  if (operation == Operation::divide) return a / b;
  return operation == Operation::root ? std::sqrt(a) : std::sin(a);
}

/// The largest errors, overall and in each tenth of a unit of the first operand.
struct Errors {
  double ulps = 0;
  double absolute = 0;
  std::vector<double> ulps_by_tenth = std::vector<double>(32);
};

Errors measure_errors(const std::string& name, Operation operation) {
  const int count = wb::size({.full = 1'000'003, .sanitized = 5'003, .simulated = 20'003});
  const std::vector<float> a = wb::random_floats(count, 0.01f, 3.14f, 1);
  const std::vector<float> b = wb::random_floats(count, 0.01f, 3.14f, 2);
  const wb::DeviceBuffer<float> device_a(a), device_b(b), output(count);
  apply<<<wb::blocks_for(count, 256), 256>>>(operation, device_a.data(), device_b.data(),
                                             output.data(), count);
  const std::vector<float> results = output.to_host();
  std::vector<double> exact(count);
  Errors worst;
  for (int i = 0; i < count; ++i) {
    exact[i] = in_double(operation, a[i], b[i]);
    const double ulps = error_in_ulps(results[i], exact[i]);
    double& worst_nearby = worst.ulps_by_tenth[static_cast<int>(a[i] * 10)];
    worst_nearby = std::max(worst_nearby, ulps);
    worst.ulps = std::max(worst.ulps, ulps);
    worst.absolute = std::max(worst.absolute, std::fabs(results[i] - exact[i]));
  }
  wb::check_close(name + " is near the double result", results, exact,
                  {.absolute = 1e-5, .relative = 1e-6});
  return worst;
}

void report_basic(const std::string& name, Operation operation) {
  const Errors worst = measure_errors(name, operation);
  wb::check(name + " is within half a ULP", worst.ulps <= 0.5);
  wb::value(name + "_ulps", worst.ulps, "ULP");
}

void report_sine(const std::string& name, const std::string& label, Operation operation,
                 wb::Chart& chart) {
  const Errors worst = measure_errors(label, operation);
  wb::value(name + "_ulps", wb::on_gpu(worst.ulps), "ULP");
  wb::value(name + "_absolute", wb::on_gpu(worst.absolute));
  for (std::size_t tenth = 0; tenth < worst.ulps_by_tenth.size(); ++tenth) {
    chart.add(label, 0.1 * tenth + 0.05, wb::on_gpu(worst.ulps_by_tenth[tenth]));
  }
}

void report_errors() {
  report_basic("add", Operation::add);
  report_basic("multiply", Operation::multiply);
  report_basic("divide", Operation::divide);
  report_basic("root", Operation::root);
  wb::Chart chart{.name = "sine_errors",
                  .draw = wb::Draw::lines,
                  .x_label = "Angle (radians)",
                  .y_label = "Largest error (ULP)",
                  .log_y = true,
                  .alt = "The largest error of sinf and __sinf for angles between 0 and pi."};
  report_sine("sine", "sinf", Operation::sine, chart);
  report_sine("fast_sine", "__sinf", Operation::fast_sine, chart);
  chart.level("correctly rounded", wb::on_gpu(0.5));
  wb::show(chart);
}

// %%
// ::::{predict} Which of the six operations stay within half a ULP?
// The first four. The worst errors are {value}`add_ulps` for addition, {value}`multiply_ulps` for
// multiplication, {value}`divide_ulps` for division and {value}`root_ulps` for the square root.
// Such operations are called *correctly rounded*. The IEEE 754 standard requires correct rounding
// of these four, so they give the same bits on the host and on any GPU.
//
// :::{claim} 0.5 < sine_ulps <= 2.5 and fast_sine_ulps > 10
// Neither sine stays within half a ULP: the error of `sinf` is up to {value}`sine_ulps`, and that
// of `__sinf` up to {value}`fast_sine_ulps`.
// :::
//
// :::{output} sine_errors
// Only a GPU can draw this: the simulator uses the host's sine for both functions.
// :::
// The fast sine is designed for a small *absolute* error, here at most {value}`fast_sine_absolute`.
// Near 0 and $\pi$ the sine itself is small, so its ULP is tiny, and the same absolute error is
// many ULPs. That is harmless when you compute the colour of a pixel, but harmful if you divide by
// the result.
// ::::
//
// The compiler option `--use_fast_math` turns every `sinf` into `__sinf`. It also chooses faster,
// less accurate versions of division and the square root.
//
// ## Two operations, one rounding
// A **fused multiply-add** (FMA) computes $ab + c$ exactly and rounds once. The compiler fuses
// `a * b + c` by default, but never fuses intrinsics such as `__fmul_rn` and `__fadd_rn`. Take
// $a = 1 + 2^{-13}$, $b = 1 - 2^{-13}$ and $c = -1$, for which the true answer is $-2^{-26}$.

/// Computes `a * b + c` with two roundings, with one, and as the compiler chooses.
__global__ void multiply_add(float a, float b, float c, float* results) {
  results[0] = __fadd_rn(__fmul_rn(a, b), c);
  results[1] = fmaf(a, b, c);
  results[2] = a * b + c;
}

// %% fold: Running the experiments
int main() {
  show_rounding_modes();
  report_errors();

  const float step = std::ldexp(1.0f, -13);
  const wb::DeviceBuffer<float> output(3);
  multiply_add<<<1, 1>>>(1 + step, 1 - step, -1, output.data());
  const std::vector<float> results = output.to_host();
  wb::check("the fused result is exact", results[1] == -step * step);
  wb::value("separate", decimal(results[0]));
  wb::value("fused", decimal(results[1]));
  wb::value("as_compiled", decimal(results[2]));
}

// %%
// Two roundings give {value}`separate`, one gives {value}`fused`, and the plain expression gives
// {value}`as_compiled`. The exact product is $1 - 2^{-26}$. A separate multiplication rounds it to
// 1, with an error well under half a ULP. But then the 1 is subtracted, and the small part that was
// lost is the whole answer.
//
// This is **cancellation**: subtracting two nearly equal numbers turns their small errors into a
// large relative error. So a formula can be very inaccurate although each of its operations is
// correctly rounded.
//
// Your host compiler might not fuse the operations that nvcc fuses. So a kernel and its CPU version
// can differ in the last digits although neither has a bug, and the GPU may be the more accurate.
// Compare your results with a reference computed in `double`, and allow a small difference, the
// *tolerance*.
//
// ## Try it
// 1. (Needs a GPU.) In `apply`, replace `a[i] / b[i]` by the fast division,
//    `__fdividef(a[i], b[i])`. Does the check for half a ULP still pass?
// 2. Change `step` to $2^{-11}$. Why do the three results now agree?
