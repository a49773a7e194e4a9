// Converts values to text.
#pragma once

#include <string>

#include "runtime/values/evaluator.hpp"

namespace tspec {

// str(): a string as it is, anything else as it would be written.
std::string show(Evaluator& evaluator, Slot value, const Type& type);

// What a placeholder gives: the same, but a list's items with blanks between them.
std::string show_plain(Evaluator& evaluator, Slot value, const Type& type);

// repr(): strings in quotes. It ends in "..." after about `limit` bytes.
std::string show_quoted(Evaluator& evaluator, Slot value, const Type& type,
                        std::size_t limit = Arena::kLimit);

}  // namespace tspec
