// Interns list and record types, and holds the rules for implicit conversion and inference.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runtime/plan/type.hpp"

namespace tspec {

// clang-format off
inline const Type* const kInvalid = basic_type(Type::Kind::Invalid);
inline const Type* const kNever = basic_type(Type::Kind::Never);
inline const Type* const kBool = basic_type(Type::Kind::Bool);
inline const Type* const kInt = basic_type(Type::Kind::Int);
inline const Type* const kFloat = basic_type(Type::Kind::Float);
inline const Type* const kDuration = basic_type(Type::Kind::Duration);
inline const Type* const kSize = basic_type(Type::Kind::Size);
inline const Type* const kDate = basic_type(Type::Kind::Date);
inline const Type* const kString = basic_type(Type::Kind::String);
inline const Type* const kVersion = basic_type(Type::Kind::Version);
inline const Type* const kJson = basic_type(Type::Kind::Json);
// clang-format on

// What each variable of a generic function stands for.
using TypeBindings = std::map<std::string, const Type*>;

class TypeTable {
 public:
  const Type* list_of(const Type* item);
  const Type* record_of(std::vector<Type::Field> fields);
  const Type* dictionary_of(const Type* key, const Type* value);
  const Type* variable(const std::string& name);
  // Creates a new nominal type. The caller fills in its fields, which may refer to it.
  Type& named_record(std::string name);

  // Whether `from` converts implicitly to `to`.
  bool converts(const Type* from, const Type* to);
  // The type that both convert to, or null.
  const Type* common(const Type* a, const Type* b);
  // `to`, but with no float in the places where `from` may hold an integer.
  const Type* unrounded(const Type* from, const Type* to);

  // Binds type variables so that `argument` can match `parameter`. Check with converts() after.
  void infer(const Type* parameter, const Type* argument, TypeBindings& bindings);

 private:
  bool fields_convert(const Type* from, const Type* to);
  const Type* common_fields(const Type* a, const Type* b);

  using Pair = std::pair<const Type*, const Type*>;
  std::deque<Type> types_;
  std::map<std::vector<std::pair<std::string, const Type*>>, const Type*> made_;
  // Memoised: types share their parts, so walking them as trees could take exponential time.
  std::map<Pair, bool> converts_;
  std::map<Pair, const Type*> common_;
  std::map<Pair, const Type*> unrounded_;
};

const Type::Field* find_field(const Type* record, std::string_view name);

}  // namespace tspec
