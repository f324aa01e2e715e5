#include "runtime/libraries/work.hpp"

#include <cstring>
#include <optional>
#include <utility>

namespace wbsim {
namespace {

struct OperandRefused {};

/// From its first byte to its last. Too large a size stays too large.
std::uint64_t span_of(const Operand& operand) {
  std::uint64_t bytes = 0;
  const std::uint64_t elements = (operand.runs - 1) * operand.step + operand.run_length;
  return __builtin_mul_overflow(elements, operand.element_bytes, &bytes) ? INT64_MAX : bytes;
}

/// Runs that touch or overlap are one.
Rows rows_of(const Operand& operand, std::uint64_t offset) {
  if (operand.step <= operand.run_length) return {offset, span_of(operand)};
  return {offset, operand.run_length * operand.element_bytes, operand.step * operand.element_bytes,
          operand.runs};
}

/// Calls `visit(offset, bytes)` for each.
template <class Visit>
void for_each_run(const Operand& operand, std::uint64_t offset, Visit visit) {
  const Rows rows = rows_of(operand, offset);
  for (std::uint64_t row = 0; row < rows.count; ++row) visit(offset + row * rows.pitch, rows.width);
}

struct Objection {
  FindingKind kind;
  Message explanation, advice;
};

std::optional<Objection> objection_to(std::string_view function, const Operand& operand,
                                      Located where, bool is_store) {
  constexpr FindingKind invalid = FindingKind::invalid_pointer;
  const auto [region, offset] = where;
  const messages::Argument call{"call", function}, name{"operand", operand.name};
  if (operand.pointer == nullptr) {
    return Objection{
        invalid,
        {is_store ? phrase::writes_null_operand : phrase::reads_null_operand, {call, name}},
        phrase::check_allocation};
  }
  if (region == nullptr) {
    return Objection{
        invalid,
        {is_store ? phrase::writes_host_operand : phrase::reads_host_operand, {call, name}},
        phrase::give_device_operands};
  }
  if (region->data == nullptr) {
    return Objection{invalid,
                     {is_store ? phrase::writes_freed_operand : phrase::reads_freed_operand,
                      {call, name, {"object", describe_region(*region)}}},
                     phrase::free_after_last_use};
  }
  if (!region->holds(offset, span_of(operand))) {
    return Objection{FindingKind::out_of_bounds,
                     {is_store ? phrase::writes_beyond_operand : phrase::reads_beyond_operand,
                      {call,
                       name,
                       {"bytes", span_of(operand)},
                       {"offset", static_cast<std::int64_t>(offset)},
                       {"object", describe_region(*region)},
                       {"capacity", region->bytes}}},
                     phrase::check_operand_sizes};
  }
  if (address_of(operand.pointer) % operand.element_bytes == 0) return std::nullopt;
  return Objection{FindingKind::misaligned,
                   {is_store ? phrase::writes_misaligned_operand : phrase::reads_misaligned_operand,
                    {call, name, {"alignment", operand.element_bytes}}},
                   phrase::cast_only_where_aligned};
}

std::byte* data_of(const Operand& operand, Located where) {
  return static_cast<std::byte*>(
      platform::reach(where.region->data + where.offset, span_of(operand)));
}

}  // namespace

LibraryWork::LibraryWork(std::string_view call, const HostStack& where)
    : call_(call), where_(where), serial_(simulator().device.record_copy()) {}

const std::byte* LibraryWork::read(const Operand& operand) const {
  const Located where = use(operand, false);
  check_initialized(operand, where);
  return data_of(operand, where);
}

std::byte* LibraryWork::write(const Operand& operand) const {
  const Located where = use(operand, true);
  for_each_run(operand, where.offset, [&](std::uint64_t offset, std::uint64_t bytes) {
    where.region->mark_initialized(offset, bytes);
  });
  return data_of(operand, where);
}

void LibraryWork::report(FindingKind kind, Message explanation, Message advice) const {
  simulator().reporter.report(
      {kind, user_place(where_), std::move(explanation), std::move(advice)});
}

Located LibraryWork::find(const Operand& operand, bool is_store) const {
  const Located where = locate(operand.pointer);
  if (const std::optional<Objection> objection = objection_to(call_, operand, where, is_store)) {
    report(objection->kind, objection->explanation, objection->advice);
    throw OperandRefused{};
  }
  return where;
}

Located LibraryWork::use(const Operand& operand, bool is_store) const {
  const Located where = find(operand, is_store);
  HostRaceCheck& races = simulator().checks.host_races;
  for_each_run(operand, where.offset, [&](std::uint64_t offset, std::uint64_t bytes) {
    races.on_copy(*where.region, offset, bytes, is_store);
  });
  simulator().checks.results.on_use(*where.region);
  races.on_transfer(*where.region,
                    {rows_of(operand, where.offset), is_store, serial_, where_, call_});
  simulator().device.clock.add(operand.runs * operand.run_length * operand.element_bytes);
  return where;
}

void LibraryWork::check_initialized(const Operand& operand, Located where) const {
  Region& region = *where.region;
  simulator().checks.initialization.on_first_use(region);
  if (!region.initialized) return;
  const bool* flags = region.initialized.get();
  const void* unwritten = nullptr;
  for_each_run(operand, where.offset, [&](std::uint64_t offset, std::uint64_t bytes) {
    if (unwritten == nullptr) unwritten = std::memchr(flags + offset, 0, bytes);
  });
  if (unwritten == nullptr) return;
  const std::uint64_t offset = static_cast<const bool*>(unwritten) - flags;
  report(FindingKind::uninitialized_read,
         {phrase::operand_unwritten,
          {{"call", call_},
           {"index", (offset - where.offset) / operand.element_bytes},
           {"operand", operand.name},
           {"object", describe_region(region)}}},
         phrase::fill_the_operand);
}

cudaError_t enqueue_work(std::string_view call, cudaStream_t stream,
                         std::function<void(const LibraryWork&)> body) {
  return enqueue(call, stream,
                 [call, where = platform::capture_host_stack(), body = std::move(body)] {
                   try {
                     body(LibraryWork(call, where));
                   } catch (const OperandRefused&) {
                     // It is reported. The call succeeds, as it does on a GPU, which fails later.
                   }
                   return Status{};
                 });
}

}  // namespace wbsim
