// Parsing the standard headers is most of a compile, so they are kept precompiled on the disk. Clang
// would trust such a file while its inputs keep their sizes and dates. Here a file is named after
// the flags and the bytes that made it, so one that is out of date is never found.
#pragma once

#include <string>
#include <vector>

#include "simulator/compiler/toolchain.hpp"
#include "support/files.hpp"

namespace wbsim {

/// Does what `Toolchain::run_front_end` says, with the help of a precompiled header in `folder`,
/// which is made if it is not there. Any number of processes may share the folder. Whatever is in
/// it, and even if it cannot be written, the outcome is that of a plain run.
Toolchain::Outcome run_with_header_cache(const workbook::fs::path& folder, const Arguments& flags,
                                         const std::vector<std::string>& headers,
                                         const Arguments& source, Toolchain& toolchain);

}  // namespace wbsim
