// libstdc++'s overloads of <cmath> are constexpr, so kernels may call them. libc++'s are not, and
// without this `sqrt(2.0f)` in a kernel would silently become the function for doubles.
#pragma once

#include "c_library.h"

__device__ inline long abs(long x) {
  return labs(x);
}
__device__ inline long long abs(long long x) {
  return llabs(x);
}
__device__ inline float abs(float x) {
  return fabsf(x);
}
__device__ inline double abs(double x) {
  return fabs(x);
}

// What the headers below include must stay as it is. All of <utility> would bring in <cmath>.
#include <__algorithm/max.h>
#include <__utility/pair.h>

#include <limits>
#include <type_traits>

#pragma clang force_cuda_host_device begin
#include <__math/abs.h>
#include <__math/copysign.h>
#include <__math/error_functions.h>
#include <__math/exponential_functions.h>
#include <__math/fdim.h>
#include <__math/fma.h>
#include <__math/gamma.h>
#include <__math/hyperbolic_functions.h>
#include <__math/hypot.h>
#include <__math/inverse_hyperbolic_functions.h>
#include <__math/inverse_trigonometric_functions.h>
#include <__math/logarithms.h>
#include <__math/min_max.h>
#include <__math/modulo.h>
#include <__math/remainder.h>
#include <__math/roots.h>
#include <__math/rounding_functions.h>
#include <__math/traits.h>
#include <__math/trigonometric_functions.h>
#pragma clang force_cuda_host_device end
