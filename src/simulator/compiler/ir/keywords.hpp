// How LLVM spells each enumerator, for the readers and the writer alike. Every list is in the order
// of its enum, so teaching both a new opcode or flag takes one word here.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "simulator/compiler/ir/cursor.hpp"
#include "simulator/compiler/ir/module.hpp"

namespace wbsim::ir {

template <class Enum>
constexpr auto keywords = nullptr;

// clang-format off
template <>
inline constexpr auto keywords<Opcode> = std::to_array<std::string_view>({
    "ret", "br", "switch", "unreachable",
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
    "fadd", "fsub", "fmul", "fdiv", "frem",
    "trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp",
    "ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast",
    "fneg", "freeze", "icmp", "fcmp", "select", "phi", "call",
    "extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue",
    "alloca", "load", "store", "getelementptr", "fence", "cmpxchg", "atomicrmw"});

template <>
inline constexpr auto keywords<Flag> = std::to_array<std::string_view>({
    "tail", "musttail", "notail", "atomic", "weak", "volatile",
    "inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign",
    "fast", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"});

template <>
inline constexpr auto keywords<Predicate> = std::to_array<std::string_view>({
    "eq", "ne", "sgt", "sge", "slt", "sle", "ugt", "uge", "ult", "ule",
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "une", "uno", "true"});

template <>
inline constexpr auto keywords<Linkage> = std::to_array<std::string_view>({
    "external", "internal", "private", "available_externally", "linkonce", "linkonce_odr", "weak",
    "weak_odr", "extern_weak", "common", "appending"});
// clang-format on

static_assert(keywords<Opcode>.size() == std::size_t(Opcode::carried));
static_assert(keywords<Flag>.size() == std::size_t(Flag::afn) + 1);
static_assert(keywords<Predicate>.size() == std::size_t(Predicate::always) + 1);
static_assert(keywords<Linkage>.size() == std::size_t(Linkage::appending) + 1);

/// The types that are one word, but for integers and pointers.
inline const std::pair<std::string_view, Type> simple_types[] = {
    {"void", Type()},
    {"float", Type::real(32)},
    {"double", Type::real(64)},
    {"half", Type::real(16)},
    {"x86_fp80", Type::real(80)},
    {"fp128", Type::real(128)},
    {"bfloat", Type(Type::Kind::brain_float)},
    {"token", Type(Type::Kind::token)},
    {"metadata", Type(Type::Kind::metadata)},
};

template <class Enum>
std::string_view keyword_of(Enum value) {
  return keywords<Enum>.at(static_cast<std::size_t>(value));
}

template <class Enum>
std::optional<Enum> from_keyword(std::string_view word) {
  const auto found = std::ranges::find(keywords<Enum>, word);
  if (found == keywords<Enum>.end()) return std::nullopt;
  return static_cast<Enum>(found - keywords<Enum>.begin());
}

template <class Enum>
std::optional<Enum> take_keyword(Cursor& cursor) {
  const std::optional<Enum> value = from_keyword<Enum>(cursor.peek_word());
  if (value) cursor.word();
  return value;
}

template <class Enum>
Enum expect_keyword(Cursor& cursor) {
  const std::optional<Enum> value = take_keyword<Enum>(cursor);
  if (!value) throw Unreadable{};
  return *value;
}

}  // namespace wbsim::ir
