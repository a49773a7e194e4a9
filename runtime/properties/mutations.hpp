// Makes new examples from those that reached new code. They are changed as choices, so each is a
// value that its generators could have drawn.
#pragma once

#include <string>
#include <vector>

#include "runtime/properties/choices.hpp"

namespace tspec {

// Two values that the program has compared. Numbers are in this machine's order of bytes.
struct ComparedPair {
  std::string left;
  std::string right;
  bool is_of_numbers = false;

  auto operator<=>(const ComparedPair&) const = default;
};

std::vector<Choice> with_value(const Recording& example, const DrawnValue& value,
                               std::string_view bytes);

// The example with one side of a comparison, wherever it is found there, made the other.
std::vector<std::vector<Choice>> solutions_of(const Recording& example,
                                              const std::vector<ComparedPair>& comparisons);

// `other` lends parts, and `tokens` are worth putting into text and numbers.
std::vector<Choice> mutated(const Recording& example, const Recording& other,
                            const std::vector<std::string>& tokens, Random& random);

}  // namespace tspec
