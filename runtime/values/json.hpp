// JSON values. Only json.cpp and json_text.cpp know how they are held.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "runtime/values/evaluator.hpp"

namespace tspec {

// Throws EvaluationError.
Slot parse_json(Arena& arena, std::string_view text);
std::string dump_json(Slot value);
std::string dump_json_without_secrets(Slot value);
// A JSON string without its quotes; anything else as JSON.
std::string json_as_text(Slot value);

std::partial_ordering order_json(Slot a, Slot b);
// Whether two unequal values differ only by marks of saving, or as "7" does from 7.
bool is_nearly_same_json(Evaluator& evaluator, Slot a, Slot b);
// Exact. Anything but a number is an error.
std::partial_ordering order_json_number(Slot value, long double number);
double nearest_float(Slot value);

// "null", "boolean", "number", "string", "array" or "object".
std::string_view json_kind(Slot value);
// An array's items, as a list[json].
Slot json_items(Arena& arena, Slot array);
std::vector<std::string_view> json_keys(Slot object);
std::optional<Slot> json_member(Slot object, std::string_view key);

Slot value_to_json(Evaluator& evaluator, Slot value, const Type& type);
// Throws unless the JSON is of that type.
Slot value_from_json(Evaluator& evaluator, Slot value, const Type& type);

}  // namespace tspec
