#pragma once

#include <cstddef>
#include <functional>

namespace workbook {

/// Calls `work` with each index below `count`, on `jobs` threads, or with 0 on one for each core.
/// The first exception stops what has not begun, and is thrown again here.
void for_each_in_parallel(std::size_t count, unsigned jobs,
                          const std::function<void(std::size_t)>& work);

}  // namespace workbook
