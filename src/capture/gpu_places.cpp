#include "capture/gpu_places.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace workbook {

fs::path gpu_lock_file(const Hardware& hardware, const std::string& suffix) {
  // Not the temporary folder of the moment, which may be this job's own.
  return "/tmp/workbook-" + hardware.gpu + suffix + ".lock";
}

std::size_t places_on_gpu(const Hardware& hardware, std::size_t free_bytes) {
  // A sanitizer takes up to 760 MiB on an H100. The rest is for the lesson's data.
  constexpr std::size_t bytes_of_a_place = 1024 * mebibyte;
  if (hardware.is_exclusive || !hardware.machine) return 1;
  // On a partitioned card, the free memory is that of all partitions.
  const std::size_t total = hardware.machine->memory_bytes;
  const std::size_t room = free_bytes == 0 ? total : std::min(total, free_bytes);
  return std::max<std::size_t>(1, room / bytes_of_a_place);
}

std::unique_ptr<FileLock> take_place(const Hardware& hardware, std::size_t places) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
    for (std::size_t place = 0; place < places; ++place) {
      auto lock = std::make_unique<FileLock>(gpu_lock_file(hardware, "-" + std::to_string(place)),
                                             FileLock::Mode::exclusive_if_free);
      if (!lock->was_busy()) return lock;
    }
  }
}

}  // namespace workbook
