#include "simulator/compiler/ir/type.hpp"

#include <utility>

namespace wbsim::ir {

struct Type::Parts {
  Type inner{};  ///< An element, or a function's result.
  std::vector<Type> members{};
  std::string name{};
  bool is_packed = false;
  bool is_variadic = false;

  bool operator==(const Parts&) const = default;
};

Type::Type(Kind kind) : kind_(kind) {}

Type::Type(Kind kind, std::uint64_t number, std::shared_ptr<const Parts> parts)
    : kind_(kind), number_(number), parts_(std::move(parts)) {}

Type Type::integer(unsigned bits) {
  return {Kind::integer, bits};
}

Type Type::real(unsigned bits) {
  return {Kind::real, bits};
}

Type Type::pointer(unsigned address_space) {
  return {Kind::pointer, address_space};
}

Type Type::array(std::uint64_t count, const Type& element) {
  return {Kind::array, count, std::make_shared<Parts>(Parts{.inner = element})};
}

Type Type::vector(std::uint64_t count, const Type& element) {
  return {Kind::vector, count, std::make_shared<Parts>(Parts{.inner = element})};
}

Type Type::structure(std::vector<Type> members, bool is_packed, std::string name) {
  const std::uint64_t count = members.size();
  Parts parts{.members = std::move(members), .name = std::move(name), .is_packed = is_packed};
  return {Kind::structure, count, std::make_shared<Parts>(std::move(parts))};
}

Type Type::opaque(std::string name) {
  return {Kind::opaque, 0, std::make_shared<Parts>(Parts{.name = std::move(name)})};
}

Type Type::function(const Type& result, std::vector<Type> parameters, bool is_variadic) {
  Parts parts{.inner = result, .members = std::move(parameters), .is_variadic = is_variadic};
  return {Kind::function, 0, std::make_shared<Parts>(std::move(parts))};
}

const Type& Type::at(std::uint64_t index) const {
  return is(Kind::structure) ? parts_->members.at(index) : parts_->inner;
}

const std::vector<Type>& Type::members() const {
  return parts_->members;
}

const Type& Type::result() const {
  return parts_->inner;
}

const std::string& Type::name() const {
  return parts_->name;
}

bool Type::is_packed() const {
  return parts_->is_packed;
}

bool Type::is_variadic() const {
  return parts_->is_variadic;
}

bool Type::operator==(const Type& other) const {
  return kind_ == other.kind_ && number_ == other.number_ &&
         (parts_ == other.parts_ || *parts_ == *other.parts_);
}

}  // namespace wbsim::ir
