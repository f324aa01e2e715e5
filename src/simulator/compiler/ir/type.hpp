// Every operand carries its type, so a type is cheap to copy. A named structure holds its members,
// so nobody needs the module to look inside one.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace wbsim::ir {

class Type {
 public:
  enum class Kind {
    nothing,  ///< `void`.
    integer,
    real,
    brain_float,
    pointer,
    array,
    vector,
    structure,
    opaque,  ///< A named structure whose members are unknown.
    function,
    token,
    metadata,
  };

  /// For the kinds that have no parts.
  explicit Type(Kind kind = Kind::nothing);

  static Type integer(unsigned bits);
  static Type real(unsigned bits);
  static Type pointer(unsigned address_space = 0);
  static Type array(std::uint64_t count, const Type& element);
  static Type vector(std::uint64_t count, const Type& element);
  static Type structure(std::vector<Type> members, bool is_packed = false, std::string name = {});
  static Type opaque(std::string name);
  static Type function(const Type& result, std::vector<Type> parameters, bool is_variadic);

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool is_aggregate() const { return is(Kind::array) || is(Kind::structure); }

  /// Of an integer or a real number.
  unsigned bits() const { return static_cast<unsigned>(number_); }
  unsigned address_space() const { return static_cast<unsigned>(number_); }
  /// The elements of an array or vector, or the members of a structure.
  std::uint64_t count() const { return number_; }
  /// The type of that element or member.
  const Type& at(std::uint64_t index) const;
  const Type& element() const { return at(0); }
  /// Of a structure; or a function's parameters.
  const std::vector<Type>& members() const;
  const Type& result() const;
  /// Empty for a structure that is spelt out wherever it is used.
  const std::string& name() const;
  bool is_packed() const;
  bool is_variadic() const;

  bool operator==(const Type& other) const;

 private:
  struct Parts;

  Type(Kind kind, std::uint64_t number, std::shared_ptr<const Parts> parts = {});

  Kind kind_;
  std::uint64_t number_ = 0;
  std::shared_ptr<const Parts> parts_;
};

inline const Type no_type;
inline const Type i1 = Type::integer(1);
inline const Type i8 = Type::integer(8);
inline const Type i32 = Type::integer(32);
inline const Type i64 = Type::integer(64);
inline const Type f32 = Type::real(32);
inline const Type f64 = Type::real(64);
inline const Type ptr = Type::pointer();

}  // namespace wbsim::ir
