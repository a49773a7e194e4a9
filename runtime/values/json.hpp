// JSON values. Only json.cpp knows how they are held.
#pragma once

#include <compare>
#include <string>

#include "runtime/values/evaluator.hpp"

namespace tspec {

// Throws EvaluationError.
Slot parse_json(Arena& arena, std::string_view text);
std::string dump_json(Slot value);
// A JSON string without its quotes; anything else as JSON.
std::string json_as_text(Slot value);

std::partial_ordering order_json(Slot a, Slot b);
// Exact for every 64-bit integer. Anything but a number is an error.
long double json_number(Slot value);

Slot value_to_json(Evaluator& evaluator, Slot value, const Type& type);
// Throws unless the JSON is of that type.
Slot value_from_json(Evaluator& evaluator, Slot value, const Type& type);

}  // namespace tspec
