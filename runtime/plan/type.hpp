// The types of values, and how generated code and the runtime hold values.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tspec {

// Every value is 64 bits: a number, a float's bits, or a pointer. A duration counts nanoseconds,
// a size bytes, a date days since 1970.
using Slot = std::int64_t;

// What a string or a version points to.
struct StringValue {
  std::int64_t size;
  const char* bytes;

  std::string_view view() const { return {bytes, static_cast<std::size_t>(size)}; }
};

// What a list or a record points to.
struct ListValue {
  std::int64_t size;
  Slot* items;

  std::span<const Slot> view() const { return {items, static_cast<std::size_t>(size)}; }
};

inline Slot to_slot(const void* pointer) { return std::bit_cast<Slot>(pointer); }

template <typename Target>
const Target& pointee(Slot slot) {
  return *std::bit_cast<const Target*>(slot);
}

inline std::string_view as_string(Slot slot) { return pointee<StringValue>(slot).view(); }
inline std::span<const Slot> as_list(Slot slot) { return pointee<ListValue>(slot).view(); }

// Types are interned: compare them by address.
struct Type {
  enum class Kind {
    Invalid,  // of an expression whose error was reported
    Never,    // the item type of []
    Bool,
    Int,
    Float,
    Duration,
    Size,
    Date,
    String,
    Version,
    Json,
    List,
    Record,
    Dictionary,  // held as a list of its entries, in the order of their keys
    Variable,    // the T of a generic function
  };
  struct Field {
    std::string name;
    const Type* type;
  };

  Kind kind;
  std::string name;
  const Type* item = nullptr;
  std::vector<Field> fields;
  const Type* entry = nullptr;  // of a Dictionary: the record of `key` and `value`

  const Type* key() const { return entry->fields[0].type; }
  const Type* value() const { return entry->fields[1].type; }
  bool is(Kind wanted) const { return kind == wanted; }
  // Held in the slot itself as a whole number.
  bool is_integral() const { return kind >= Kind::Bool && kind <= Kind::Date && !is(Kind::Float); }
};

// The unique instance of a kind, from Invalid to Json.
const Type* basic_type(Type::Kind kind);

}  // namespace tspec
