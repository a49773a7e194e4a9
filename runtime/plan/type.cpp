#include "runtime/plan/type.hpp"

#include <array>

namespace tspec {

const Type* basic_type(Type::Kind kind) {
  using enum Type::Kind;
  static const auto types = std::to_array<Type>({{Invalid, "?"},
                                                 {Never, "nothing"},
                                                 {Bool, "bool"},
                                                 {Int, "int"},
                                                 {Float, "float"},
                                                 {Duration, "duration"},
                                                 {Size, "size"},
                                                 {Date, "date"},
                                                 {String, "string"},
                                                 {Version, "version"},
                                                 {Json, "json"}});
  return &types.at(static_cast<std::size_t>(kind));
}

}  // namespace tspec
