// A surface's element is memory like any other once it has been found, so the checks see races on
// it, and reads of what nothing has written.
#include <algorithm>
#include <cstring>

#include "runtime/textures/access.hpp"
#include "runtime/textures/objects.hpp"

namespace wbsim {
namespace {

void report_beyond(const TexelIndex& at, const Texels& texels, bool is_store) {
  report_at_call(FindingKind::out_of_bounds, phrase::guard_the_surface, [&](const auto& who) {
    return Message{is_store ? phrase::writes_beyond_surface : phrase::reads_beyond_surface,
                   {who,
                    {"x", at[0]},
                    {"y", at[1]},
                    {"z", at[2]},
                    {"bytes", texels.pitch},
                    {"height", texels.size[1]},
                    {"depth", texels.size[2]}}};
  });
}

/// `at` counts bytes along a row. Null if the access is not made.
void* find_element(cudaSurfaceObject_t handle, TexelIndex at, unsigned bytes,
                   cudaSurfaceBoundaryMode mode, bool is_store) {
  const Surface* surface = find_surface(handle);
  if (surface == nullptr) {
    report_at_call(FindingKind::invalid_pointer, phrase::create_the_object, phrase::bad_surface);
    return nullptr;
  }
  if (at[0] % bytes != 0) {
    report_at_call(FindingKind::misaligned, phrase::surface_counts_bytes, [&](const auto& who) {
      return Message{phrase::surface_misaligned, {who, {"x", at[0]}, {"bytes", bytes}}};
    });
    return nullptr;
  }
  const Texels& texels = surface->texels;
  const auto last_in_row = (static_cast<std::int64_t>(texels.pitch / bytes) - 1) * bytes;
  const TexelIndex last{last_in_row, texels.size[1] - 1, texels.size[2] - 1};
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (0 <= at[axis] && at[axis] <= last[axis]) continue;
    if (mode == cudaBoundaryModeTrap) report_beyond(at, texels, is_store);
    if (mode != cudaBoundaryModeClamp || last[axis] < 0) return nullptr;
    at[axis] = std::clamp<std::int64_t>(at[axis], 0, last[axis]);
  }
  return reinterpret_cast<void*>(texels.row_address(at[1], at[2]) + at[0]);
}

}  // namespace

void wbsim_surface_read(void* value, unsigned bytes, cudaSurfaceObject_t surface, int x, int y,
                        int z, cudaSurfaceBoundaryMode mode) {
  std::memset(value, 0, bytes);
  if (const void* element = find_element(surface, {x, y, z}, bytes, mode, false)) {
    read_texels(value, element, bytes);
  }
}

void wbsim_surface_write(const void* value, unsigned bytes, cudaSurfaceObject_t surface, int x,
                         int y, int z, cudaSurfaceBoundaryMode mode) {
  if (void* element = find_element(surface, {x, y, z}, bytes, mode, true)) {
    write_texels(element, value, bytes);
  }
}

}  // namespace wbsim
