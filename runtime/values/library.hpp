// Declares the implementations of the functions in library.def. They throw on failure.
#pragma once

#include <bit>
#include <span>
#include <string_view>

#include "runtime/values/evaluator.hpp"

namespace tspec::library {

// The arguments of one call, which the checker has proved to be of the right types.
struct Call {
  Evaluator& evaluator;
  const Slot* slots;

  Slot operator[](int index) const { return slots[index]; }
  double real(int index) const { return std::bit_cast<double>(slots[index]); }
  std::string_view text(int index) const { return as_string(slots[index]); }
  std::span<const Slot> list(int index) const { return as_list(slots[index]); }
  const Type& type(int index) const { return pointee<Type>(slots[index]); }

  Arena& arena() const { return evaluator.arena; }
  EvaluationContext& context() const { return *evaluator.context; }
  Slot string(std::string_view value) const { return arena().string(value); }

  template <typename Strings>
  Slot strings(const Strings& values) const {
    ListValue* made = arena().unfilled_list(values.size());
    Slot* item = made->items;
    for (const auto& value : values) *item++ = string(value);
    return to_slot(made);
  }
};

inline Slot from_real(double value) { return std::bit_cast<Slot>(value); }

// A slice's bound as Python reads it: from the end if negative, and clamped.
std::size_t slice_bound(Slot bound, std::size_t size);
// An index as Python reads it. Throws if it is outside.
std::size_t checked_index(Slot index, std::size_t size);
// The two types differ at most in how they hold numbers.
bool are_equal(Evaluator& evaluator, Slot a, const Type& type, Slot b, const Type& other);
// Throws if a float cannot hold the number.
double exact_float(long double whole);
// As `in` answers, which notes a text that colour or marks of saving have hidden.
bool has_text(Call call, std::string_view text, std::string_view part);
// Whether `text` has a row of the screen in which a match starts that goes on past its end.
bool is_cut_by_row_end(Evaluator& evaluator, std::string_view text, std::string_view regex);
// Whether this end of a row of the screen is the start of `text`, which the row cuts.
bool goes_on_as(Evaluator& evaluator, std::string_view end_of_row, std::string_view text);
// Like std::string_view::find, but never quadratic.
std::size_t find_text(std::string_view text, std::string_view part, std::size_t from = 0);

#define FACT(symbol, ...) Slot symbol(Call call);
#define FUNCTION(symbol, ...) Slot symbol(Call call);
#define INTERNAL(symbol) Slot symbol(Call call);
#include "runtime/plan/library.def"
#undef FACT
#undef FUNCTION
#undef INTERNAL

}  // namespace tspec::library
