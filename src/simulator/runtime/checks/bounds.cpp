#include "runtime/checks/bounds.hpp"

namespace wbsim {
namespace {

/// Also where the index was unsigned, as `threadIdx.x - 1` is, and has wrapped round.
bool is_below_zero(std::int64_t index) {
  constexpr std::int64_t wrap = std::int64_t{1} << 32, likely_reach = 1 << 20;
  return index < 0 || (wrap - likely_reach <= index && index < wrap);
}

Message overrun_advice(const Region& region, const Attempt& attempt) {
  if (region.space == Space::dynamic_shared) return phrase::check_dynamic_shared_size;
  if (region.owner == Owner::program) return phrase::check_declared_size;
  return site_at(attempt.site).has(Site::is_guarded) ? phrase::check_guarded_index
                                                     : phrase::guard_the_access;
}

/// `region` is null, freed or read-only.
Finding invalid_pointer(const Attempt& attempt, const Region* region) {
  const std::string_view name = site_at(attempt.site).variable;
  const messages::Argument who{"who", in_kernel(attempt.thread)};
  const auto finding = [&](Message explanation, Message advice) {
    return Finding{FindingKind::invalid_pointer, place_of(attempt.site), std::move(explanation),
                   std::move(advice)};
  };
  // Null plus a likely index is still below anything that was ever allocated.
  constexpr std::uint64_t null_bytes = has_wide_pointers ? std::uint64_t{1} << 32 : web_null_bytes;
  if (region == nullptr && attempt.address >= null_bytes &&
      site_at(attempt.site).has(Site::calls_virtual)) {
    return finding({phrase::calls_host_virtual, {who}}, phrase::construct_on_the_device);
  }
  if (region == nullptr) {
    const messages::Argument pointer{
        "pointer",
        name.empty() ? phrase::some_pointer : Message(phrase::named_pointer, {{"name", name}})};
    if (attempt.address < null_bytes) {
      return finding({attempt.is_store ? phrase::writes_through_null : phrase::reads_through_null,
                      {who, pointer}},
                     phrase::check_allocation);
    }
    return finding({attempt.is_store ? phrase::writes_through_host_pointer
                                     : phrase::reads_through_host_pointer,
                    {who, pointer}},
                   phrase::use_device_memory);
  }
  const messages::Argument object{"object", describe_region(*region, name)};
  if (region->data != nullptr) {
    return finding({phrase::writes_read_only, {who, object}}, phrase::keep_in_writable_memory);
  }
  if (!region->freed_at) {
    return finding({attempt.is_store ? phrase::writes_freed : phrase::reads_freed, {who, object}},
                   phrase::free_after_last_kernel);
  }
  const messages::Argument place{"place", as_message(user_place(*region->freed_at))};
  return finding(
      {attempt.is_store ? phrase::writes_freed_at : phrase::reads_freed_at, {who, object, place}},
      phrase::free_after_last_kernel);
}

/// Whether this is one of the running thread's local variables, or threadIdx or its like.
bool is_private(const Thread& thread, std::uint64_t address) {
  // What a thread keeps while it waits is in its call stack, and the rest on the machine's.
  const std::uint64_t stack_end = address_of(__builtin_frame_address(0));
  if (stack_end <= address && address < thread.block->launch->stack_top) return true;
  const auto within = [&](const auto& variable) {
    return address - address_of(&variable) < sizeof variable;
  };
  return thread.stack->contains(address) || within(wbsim_thread_index) ||
         within(wbsim_block_index) || within(wbsim_block_size) || within(wbsim_grid_size);
}

/// Every address is a real one, and all of a core's shared memory counts as one variable.
Target resolve_unchecked(const DeviceMemory& memory, std::uint64_t address) {
  auto* const data = reinterpret_cast<std::byte*>(address);
  if (!is_in_cores_shared_memory(data)) return {memory.locate(address).region, data};
  const std::span<std::byte> all = std::as_writable_bytes(cores_shared_memory());
  thread_local Region& shared = *new Region;
  shared.address = address_of(shared.data = all.data());
  shared.bytes = all.size();
  shared.space = Space::shared;
  return {&shared, data};
}

}  // namespace

Target BoundsCheck::resolve(std::uint64_t base, const Attempt& attempt) {
  const DeviceMemory& memory = device_.memory;
  if (is_unchecked()) return resolve_unchecked(memory, attempt.address);
  if (memory.region_near(base) == nullptr) {
    if (!permits_callers_array(base, attempt)) return {};
    if (is_private(attempt.thread, attempt.address)) {
      return {nullptr, reinterpret_cast<std::byte*>(attempt.address)};
    }
  }
  Located where = memory.locate(base);
  where.offset += attempt.address - base;
  if (where.region == nullptr) where = memory.locate(attempt.address);
  if (where.region != nullptr) {
    Region& region = attempt.thread.block->use(*where.region);
    where.region = &region;
    if (region.data != nullptr && region.holds(where.offset, attempt.bytes) &&
        !(attempt.is_store && region.is_read_only())) {
      return {&region, region.data + where.offset};
    }
  }
  report_refusal(attempt, where);
  return {};
}

/// A function that is handed a local array knows its size only from the frame of the call.
bool BoundsCheck::permits_callers_array(std::uint64_t base, const Attempt& attempt) {
  for (const Frame* call = wbsim_frame; call != nullptr; call = call->caller) {
    if (!site_at(call->site).has(Site::passes_array)) continue;
    const std::uint64_t begin = address_of(call->array), offset = attempt.address - begin;
    if (base - begin >= call->array_bytes) continue;
    if (offset <= call->array_bytes && attempt.bytes <= call->array_bytes - offset) return true;
    report_local_overrun(attempt, offset, call->array_bytes);
    return false;
  }
  return true;
}

void BoundsCheck::report_refusal(const Attempt& attempt, Located where) {
  const Region* region = where.region;
  if (region == nullptr || region->data == nullptr || region->holds(where.offset, attempt.bytes)) {
    if (is_new(attempt, FindingKind::invalid_pointer)) {
      reporter_.report(invalid_pointer(attempt, region));
    }
  } else if (is_new(attempt, FindingKind::out_of_bounds)) {
    report_overrun(attempt, where.offset, region->bytes,
                   describe_region(*region, site_at(attempt.site).variable),
                   overrun_advice(*region, attempt));
  }
}

bool BoundsCheck::is_new(const Attempt& attempt, FindingKind kind) {
  return reported_.emplace(attempt.site, kind).second;
}

void BoundsCheck::report_local_overrun(const Attempt& attempt, std::uint64_t offset,
                                       std::uint64_t capacity) {
  if (!is_new(attempt, FindingKind::out_of_bounds)) return;
  report_overrun(attempt, offset, capacity, describe_local(site_at(attempt.site).variable),
                 phrase::check_declared_size);
}

void BoundsCheck::report_overrun(const Attempt& attempt, std::uint64_t offset,
                                 std::uint64_t capacity, Message object, Message advice) {
  if (has_overflowed_) return;
  const auto signed_offset = static_cast<std::int64_t>(offset);
  const auto size = static_cast<std::int64_t>(attempt.bytes);
  const messages::Argument who{"who", in_kernel(attempt.thread)};
  const messages::Argument target{"target",
                                  describe_part(std::move(object), signed_offset, attempt.bytes)};
  const std::uint64_t room = capacity / attempt.bytes;
  const bool has_whole_elements = signed_offset % size == 0 && room * attempt.bytes == capacity;
  const Message explanation =
      has_whole_elements && room != 0
          ? Message{attempt.is_store ? phrase::write_overruns_elements
                                     : phrase::read_overruns_elements,
                    {who, target, {"last", room - 1}}}
          : Message{attempt.is_store ? phrase::write_overruns : phrase::read_overruns,
                    {who, target, {"room", room}, {"bytes", capacity}}};
  reporter_.report(
      {FindingKind::out_of_bounds, place_of(attempt.site), explanation,
       is_below_zero(signed_offset / size) ? phrase::guard_the_lower_end : std::move(advice)});
}

void BoundsCheck::report_subscript(const Thread& thread, std::int64_t index, std::uint64_t count,
                                   SiteId site) {
  if (!reported_.emplace(site, FindingKind::out_of_bounds).second || has_overflowed_) return;
  const std::string_view name = site_at(site).variable;
  const Message array =
      name.empty() ? phrase::some_array : Message(phrase::named_pointer, {{"name", name}});
  reporter_.report(
      {FindingKind::out_of_bounds,
       place_of(site),
       {phrase::bad_subscript,
        {{"who", in_kernel(thread)}, {"index", index}, {"array", array}, {"last", count - 1}}},
       is_below_zero(index) ? phrase::guard_the_lower_end : phrase::check_each_subscript});
}

void BoundsCheck::report_overflow(const Thread& thread, const Overflow& sum, SiteId site) {
  has_overflowed_ = true;
  if (!reported_.emplace(site, FindingKind::integer_overflow).second) return;
  reporter_.report({FindingKind::integer_overflow,
                    place_of(site),
                    {phrase::sum_overflows,
                     {{"who", in_kernel(thread)},
                      {"left", sum.left},
                      {"sign", std::string_view(&sum.sign, 1)},
                      {"right", sum.right},
                      {"bits", sum.bits}}},
                    phrase::use_wider_type});
}

}  // namespace wbsim
