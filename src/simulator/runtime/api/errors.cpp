#include "runtime/api/call.hpp"

cudaError_t cudaGetLastError() {
  return wbsim::ApiCall().last_error(true);
}

cudaError_t cudaPeekAtLastError() {
  return wbsim::ApiCall().last_error(false);
}

const char* cudaGetErrorName(cudaError_t error) {
#define WBSIM_CASE(name, number, text) \
  case name:                           \
    return #name;
  switch (error) { WBSIM_ERROR_CODES(WBSIM_CASE) }
#undef WBSIM_CASE
  return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define WBSIM_CASE(name, number, text) \
  case name:                           \
    return text;
  switch (error) { WBSIM_ERROR_CODES(WBSIM_CASE) }
#undef WBSIM_CASE
  return "unrecognized error code";
}
