// In a web page nothing faults: a null pointer reads memory, no page can be guarded, and a trap
// names neither an address nor a line. So there, host code asks the runtime before it follows a
// pointer, and says which line it has reached. runtime/platform/web answers as Linux would.
#pragma once

#include <string>
#include <string_view>

namespace wbsim {

/// From text to text. `library_folders` is as `is_library_file` takes it.
std::string watch_host_code(std::string_view host_module, std::string_view library_folders);

}  // namespace wbsim
