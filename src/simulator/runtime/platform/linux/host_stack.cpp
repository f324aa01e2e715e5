#include "runtime/platform/host_stack.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <link.h>
#include <unwind.h>

#include <map>
#include <mutex>

#include "abi.hpp"

// The linker's marks around the executable's code.
extern "C" const char __executable_start[], etext[];

namespace wbsim::platform {
namespace {

using Lines = std::vector<messages::SourceLine>;

struct Capture {
  HostStack stack;
  std::size_t depth = 0;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* data) {
  Capture& capture = *static_cast<Capture*>(data);
  int was_interrupted = 0;
  std::uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
  if (was_interrupted == 0) --address;  // From where the call returns to, back into the call.
  if (address >= reinterpret_cast<std::uintptr_t>(__executable_start) &&
      address < reinterpret_cast<std::uintptr_t>(etext)) {
    capture.stack.addresses[capture.depth++] = address;
  }
  return capture.depth == capture.stack.addresses.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

/// How far the executable lies from the addresses that its debug information gives.
std::uintptr_t load_bias() {
  std::uintptr_t bias = 0;
  const auto take_first = [](dl_phdr_info* object, std::size_t, void* result) {
    *static_cast<std::uintptr_t*>(result) = object->dlpi_addr;
    return 1;
  };
  dl_iterate_phdr(take_first, &bias);
  return bias;
}

void add_line(Lines& lines, const char* path, int line) {
  if (path == nullptr || line == 0) return;
  std::string_view file = path;
  while (file.starts_with(working_directory_mark)) {
    file.remove_prefix(working_directory_mark.size() + 1);
  }
  lines.push_back({std::string(file), line});
}

Dwarf_Word number_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &value);
  return value;
}

/// Adds the lines of the inlined calls below `scope` that lead to the address, innermost first.
void add_inlined_calls(Lines& lines, Dwarf_Die& scope, Dwarf_Addr address, Dwarf_Files* files) {
  Dwarf_Die inner;
  for (int end = dwarf_child(&scope, &inner); end == 0; end = dwarf_siblingof(&inner, &inner)) {
    if (dwarf_tag(&inner) == DW_TAG_namespace) add_inlined_calls(lines, inner, address, files);
    if (dwarf_haspc(&inner, address) != 1) continue;
    add_inlined_calls(lines, inner, address, files);
    if (dwarf_tag(&inner) == DW_TAG_inlined_subroutine) {
      add_line(lines, dwarf_filesrc(files, number_of(inner, DW_AT_call_file), nullptr, nullptr),
               static_cast<int>(number_of(inner, DW_AT_call_line)));
    }
    return;
  }
}

Lines lines_at(Dwarf_Addr address) {
  static Dwarf* const program = dwarf_begin(open("/proc/self/exe", O_CLOEXEC), DWARF_C_READ);
  Lines lines;
  // Clang writes no index of addresses, so each of the program's few units is asked.
  Dwarf_CU* cursor = nullptr;
  Dwarf_Die unit;
  while (dwarf_get_units(program, cursor, &cursor, nullptr, nullptr, &unit, nullptr) == 0) {
    if (dwarf_haspc(&unit, address) != 1) continue;
    Dwarf_Line* const row = dwarf_getsrc_die(&unit, address);
    int number = 0;
    dwarf_lineno(row, &number);
    add_line(lines, dwarf_linesrc(row, nullptr, nullptr), number);
    Dwarf_Files* files = nullptr;
    dwarf_getsrcfiles(&unit, &files, nullptr);
    add_inlined_calls(lines, unit, address, files);
    break;
  }
  return lines;
}

}  // namespace

HostStack capture_host_stack() {
  Capture capture;
  _Unwind_Backtrace(add_frame, &capture);
  return capture.stack;
}

Lines lines_of(const HostStack& stack) {
  static const std::uintptr_t bias = load_bias();
  // Findings may be described while the program exits, so this is never destroyed.
  static auto& known = *new std::map<std::uintptr_t, Lines>;
  static std::recursive_mutex lock;  // A crash in here is reported through here.
  const std::scoped_lock alone(lock);
  Lines lines;
  for (const std::uintptr_t address : stack.addresses) {
    if (address == 0) break;
    const auto [entry, is_new] = known.try_emplace(address);
    if (is_new) entry->second = lines_at(address - bias);
    lines.insert(lines.end(), entry->second.begin(), entry->second.end());
  }
  return lines;
}

}  // namespace wbsim::platform
