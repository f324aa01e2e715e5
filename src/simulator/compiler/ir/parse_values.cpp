#include <algorithm>
#include <charconv>
#include <initializer_list>

#include "simulator/compiler/ir/keywords.hpp"
#include "simulator/compiler/ir/parser.hpp"

namespace wbsim::ir {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

bool is_decimal_digit(char c) {
  return '0' <= c && c <= '9';
}

bool names_integer_type(std::string_view word) {
  return word.size() > 1 && word[0] == 'i' &&
         std::all_of(&word[1], &word[0] + word.size(), is_decimal_digit);
}

const Type* simple_type_named(std::string_view word) {
  for (const auto& [name, type] : simple_types) {
    if (name == word) return &type;
  }
  return nullptr;
}

/// Newer versions of LLVM also write `+inf`, `-qnan` and `f0x3F800000`.
bool is_numeral(std::string_view word) {
  return !word.empty() &&
         (is_decimal_digit(word[0]) || word[0] == '-' || word[0] == '+' || word.starts_with("f0x"));
}

}  // namespace

Type Names::type_named(const std::string& name) {
  if (const auto known = types.find(name); known != types.end()) return known->second;
  // It is opaque while its members are read, so a structure that holds itself has no size.
  Type& type = types[name] = Type::opaque(name);
  const auto text = type_texts.find(name);
  if (text == type_texts.end() || text->second == "opaque") return type;
  const Type body = Parser(text->second, *this).type();
  if (!body.is(Type::Kind::structure)) throw Unreadable{};
  return type = Type::structure(body.members(), body.is_packed(), name);
}

LocalId Names::local_named(std::string_view name) {
  return locals.try_emplace(name, static_cast<LocalId>(locals.size())).first->second;
}

bool Parser::at_type() const {
  const std::string_view next = peek_word();
  return next == "ptr" || names_integer_type(next) || simple_type_named(next) != nullptr;
}

Type Parser::type() {
  if (take('%')) return names_.type_named(name());
  if (take('[')) return sequence_type(false);
  if (take('{')) return structure_type(false);
  if (take('<')) return take('{') ? structure_type(true) : sequence_type(true);
  const std::string_view keyword = word();
  if (keyword == "ptr") return Type::pointer(address_space());
  if (names_integer_type(keyword)) return Type::integer(Cursor(keyword.substr(1)).number());
  const Type* simple = simple_type_named(keyword);
  if (simple == nullptr) throw Unreadable{};
  return *simple;
}

Type Parser::sequence_type(bool is_vector) {
  const std::uint64_t count = number();
  expect("x");
  const Type element = type();
  expect(is_vector ? '>' : ']');
  return is_vector ? Type::vector(count, element) : Type::array(count, element);
}

Type Parser::structure_type(bool is_packed) {
  std::vector<Type> members;
  while (!take('}')) {
    if (!members.empty()) expect(',');
    members.push_back(type());
  }
  if (is_packed) expect('>');
  return Type::structure(std::move(members), is_packed);
}

Type Parser::function_type(const Type& result) {
  std::vector<Type> parameters;
  bool is_variadic = false;
  for (expect('('); !take(')'); take(',')) {
    is_variadic = take("...");
    if (!is_variadic) parameters.push_back(type());
  }
  return Type::function(result, std::move(parameters), is_variadic);
}

unsigned Parser::address_space() {
  return take("addrspace") ? Cursor(bracketed()).number() : 0;
}

NodeId Parser::node() {
  expect('!');
  return number();
}

bool Parser::at_value() const {
  const std::string_view next = peek_word();
  return is_numeral(next) || from_keyword<Opcode>(next) ||
         is_among(next, {"true", "false", "null", "none", "zeroinitializer", "undef", "poison",
                         "splat", "c"});
}

Value Parser::value(const Type& type) {
  if (type.is(Type::Kind::metadata)) {
    return {.kind = Value::Kind::metadata, .type = type, .text = std::string(item())};
  }
  if (take('%')) return local(type, names_.local_named(spelt_name()));
  if (take('@')) return {.kind = Value::Kind::global, .type = type, .text = name()};
  return peek_word().empty() ? aggregate_value(type) : word_value(type);
}

Value Parser::aggregate_value(const Type& type) {
  if (!type.is_aggregate() && !type.is(Type::Kind::vector)) throw Unreadable{};
  const bool in_angles = take('<');
  const bool in_brackets = !type.is(Type::Kind::vector);
  if (in_brackets) expect(type.is(Type::Kind::array) ? '[' : '{');
  std::vector<Value> elements;
  while (elements.size() < type.count()) {
    if (!elements.empty()) expect(',');
    elements.push_back(typed_value());
  }
  if (in_brackets) expect(type.is(Type::Kind::array) ? ']' : '}');
  if (in_angles) expect('>');
  return aggregate(type, std::move(elements));
}

Value Parser::word_value(const Type& type) {
  if (is_numeral(peek_word())) {
    const std::string_view digits = word();
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (type.is(Type::Kind::integer) && error == std::errc()) return integer(type, number);
    std::string text(digits);
    if (digits.ends_with("nan") && peek() == '(') text.append("(").append(bracketed()).append(")");
    return {.kind = Value::Kind::literal, .type = type, .text = std::move(text)};
  }
  if (take("true")) return integer(type, 1);
  if (take("false") || take("null") || take("none") || take("zeroinitializer")) return zero(type);
  if (take("undef")) return undefined(type);
  if (take("poison")) return {.kind = Value::Kind::poison, .type = type};
  if (take("c")) return bytes(string());
  if (take("splat")) {
    return aggregate(type, std::vector(type.count(), Parser(bracketed(), names_).typed_value()));
  }
  return expression_value(type);
}

Value Parser::expression_value(const Type& type) {
  Instruction computed{expect_keyword<Opcode>(*this), type};
  flags(computed);
  if (computed.is(Opcode::icmp) || computed.is(Opcode::fcmp)) {
    computed.predicate = expect_keyword<Predicate>(*this);
  }
  // `inrange` only permits the optimiser to split a table of virtual functions.
  if (take("inrange")) bracketed();
  expect('(');
  if (computed.is(Opcode::getelementptr)) {
    computed.subject = this->type();
    expect(',');
  }
  do {
    take("inrange");
    computed.operands.push_back(typed_value());
  } while (take(','));
  if (take("to")) computed.type = this->type();
  expect(')');
  return expression(std::move(computed));
}

std::string Parser::calling_convention() {
  const std::string_view next = peek_word();
  if (next == "cc") throw Unreadable{};  // One that has only a number.
  return next.ends_with("cc") || next.starts_with("ptx_") ? std::string(word()) : "";
}

bool Parser::at_attribute() const {
  if (peek() == '"') return true;
  const std::string_view next = peek_word();
  return !next.empty() && !at_type() && !at_value() &&
         !is_among(next, {"section", "comdat", "partition", "gc", "prefix", "prologue",
                          "personality", "addrspace"});
}

Attribute Parser::attribute() {
  Attribute read{.name = {}, .is_quoted = peek() == '"'};
  read.name = name();
  if (take('=') || (read.name == "align" && peek() != '(')) {
    read.argument = name();
  } else if (is_among(read.name, {"byval", "byref", "sret", "elementtype", "inalloca"})) {
    read.type = Parser(bracketed(), names_).type();
  } else if (peek() == '(') {
    read.argument = bracketed();
  }
  return read;
}

Attributes Parser::attributes() {
  Attributes all;
  while (peek() == '#' || at_attribute()) {
    if (take('#')) {
      const Attributes& group = names_.attribute_groups[number()];
      all.insert(all.end(), group.begin(), group.end());
    } else {
      all.push_back(attribute());
    }
  }
  return all;
}

}  // namespace wbsim::ir
