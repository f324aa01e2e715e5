// Each sanitizer takes memory of the GPU, and a GPU in exclusive mode takes one program at a time.
// Ninja's jobs are separate processes, so the GPU's places are lock files.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "capture/hardware.hpp"
#include "support/files.hpp"

namespace workbook {

/// The file that guards the GPU, or one of its places. All users of the computer share it.
fs::path gpu_lock_file(const Hardware& hardware, const std::string& suffix = "");

/// How many sanitizers fit on the GPU at once; at least one. `free_bytes` is 0 if it is not known.
std::size_t places_on_gpu(const Hardware& hardware, std::size_t free_bytes);

/// Waits until one of the first `places` is free, and holds it.
std::unique_ptr<FileLock> take_place(const Hardware& hardware, std::size_t places);

}  // namespace workbook
