#include "simulator/compiler/ir/layout.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "simulator/compiler/ir/error.hpp"
#include "simulator/compiler/ir/writer.hpp"

namespace wbsim::ir {
namespace {

[[noreturn]] void refuse_layout(std::string_view text) {
  throw CompileError({phrase::unknown_layout, {{"text", text}}});
}

/// The numbers of a rule such as `p3:32:32`. One that is left out is 0.
std::vector<std::uint64_t> numbers_of(std::string_view rule) {
  std::vector<std::uint64_t> numbers;
  const char* const end = rule.data() + rule.size();
  for (const char* at = rule.data(); at != end;) {
    at = std::from_chars(at + 1, end, numbers.emplace_back()).ptr;
    if (at != end && *at != ':') refuse_layout(rule);
  }
  return numbers;
}

}  // namespace

Layout::Layout(std::string_view description) : description_(description) {
  while (!description.empty()) {
    const std::string_view rule = description.substr(0, description.find('-'));
    read_rule(rule);
    description.remove_prefix(std::min(rule.size() + 1, description.size()));
  }
}

void Layout::read_rule(std::string_view rule) {
  // Little-endian bytes, symbols' names, registers, the stack and code move no data.
  if (rule.find_first_of("emnSAGPF") == 0) return;
  const std::vector<std::uint64_t> numbers = numbers_of(rule);
  if (numbers.size() < 2) refuse_layout(rule);
  if (rule[0] == 'p' && numbers.size() > 2) {
    pointers_[numbers[0]] = {numbers[1] / 8, numbers[2] / 8};
  } else if (rule[0] == 'i') {
    integers_[numbers[0]] = numbers[1] / 8;
  } else if (rule[0] == 'f') {
    reals_[numbers[0]] = numbers[1] / 8;
  } else if (rule[0] == 'v') {
    vectors_[numbers[0]] = numbers[1] / 8;
  } else if (rule[0] != 'a' || numbers[1] > 8) {
    refuse_layout(rule);
  }
}

Layout::Extent Layout::extent_of(const Type& type) const {
  const auto scalar = [](std::uint64_t bits, std::uint64_t alignment) {
    return Extent{round_up((bits + 7) / 8, alignment), alignment};
  };
  const auto listed_or_natural = [&](const AlignmentByBits& rules, std::uint64_t bits) {
    const auto rule = rules.find(bits);
    return scalar(bits, rule != rules.end() ? rule->second : std::bit_ceil((bits + 7) / 8));
  };

  switch (type.kind()) {
    case Type::Kind::integer: {
      const auto wider = integers_.lower_bound(type.bits());
      return scalar(type.bits(), (wider != integers_.end() ? wider : std::prev(wider))->second);
    }
    case Type::Kind::real:
      return listed_or_natural(reals_, type.bits());
    case Type::Kind::brain_float:
      return listed_or_natural(reals_, 16);
    case Type::Kind::pointer:
      return pointers_.at(pointers_.contains(type.address_space()) ? type.address_space() : 0);
    case Type::Kind::vector: {
      const Type& element = type.element();
      const auto bits = element.is(Type::Kind::integer) ? element.bits() : 8 * size_of(element);
      return listed_or_natural(vectors_, type.count() * bits);
    }
    case Type::Kind::array: {
      const Extent element = extent_of(type.element());
      return {type.count() * element.size, element.alignment};
    }
    case Type::Kind::structure: {
      const Extent members = extent_of_members(type, type.count());
      return {round_up(members.size, members.alignment), members.alignment};
    }
    default:
      refuse_layout(to_string(type));
  }
}

Layout::Extent Layout::extent_of_members(const Type& structure, std::uint64_t count) const {
  Extent whole{0, 1};
  for (std::uint64_t index = 0; index < count; ++index) {
    const Extent member = extent_of(structure.at(index));
    const std::uint64_t alignment = structure.is_packed() ? 1 : member.alignment;
    whole = {round_up(whole.size, alignment) + member.size, std::max(whole.alignment, alignment)};
  }
  return whole;
}

std::uint64_t Layout::size_of(const Type& type) const {
  return extent_of(type).size;
}

std::uint64_t Layout::alignment_of(const Type& type) const {
  return extent_of(type).alignment;
}

std::uint64_t Layout::offset_of(const Type& aggregate, std::uint64_t index) const {
  const std::uint64_t size = size_of(aggregate.at(index));
  if (!aggregate.is(Type::Kind::structure)) return index * size;
  return extent_of_members(aggregate, index + 1).size - size;
}

Displacement Layout::displacement_of(const Instruction& element_pointer) const {
  Displacement displacement;
  std::uint64_t bytes = 0;  // Unsigned, since a wild index may wrap.
  Type within = Type::array(0, element_pointer.subject);
  for (const Value& index : std::span(element_pointer.operands).subspan(1)) {
    const auto number = static_cast<std::uint64_t>(index.number);
    if (index.is(Value::Kind::integer)) {
      bytes += offset_of(within, number);
    } else {
      displacement.steps.push_back({index, size_of(within.element())});
    }
    within = Type(within.at(number));
  }
  displacement.bytes = static_cast<std::int64_t>(bytes);
  return displacement;
}

}  // namespace wbsim::ir
