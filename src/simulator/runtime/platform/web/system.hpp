// What this folder asks of src/web/system, beyond the WASI calls that the C library makes itself.
// The linker refuses any other undefined function, so these are all that a program can reach.
#pragma once

#include <cstdint>

#define WBSIM_IMPORT(name) __attribute__((import_module("system"), import_name(#name)))

namespace wbsim::platform {

/// A file descriptor, or minus an errno.
WBSIM_IMPORT(open) int system_open(const char* path, int flags);
/// Notes that memory could not grow, which explains a crash that follows.
WBSIM_IMPORT(note_memory_refused) void system_note_memory_refused();
/// Notes the Linux signal that would have ended the program. A trap must follow.
WBSIM_IMPORT(note_crash) void system_note_crash(int signal);

// Within this folder.

/// Lets the runtime have its last word, and ends the program.
[[noreturn]] void die_of(int signal);
/// As Linux would on a fault: returns only if the access can be tried again.
void fault_at(std::uint64_t address);
/// The device pointer that host code has just handed to the C or C++ library, or 0.
inline std::uint64_t lent_device_pointer = 0;

}  // namespace wbsim::platform
