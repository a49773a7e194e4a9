// The built-in generators, and what generated code calls for GENs and for lists of drawn items.

#include "base/ranges.hpp"
#include "runtime/properties/primitives.hpp"
#include "runtime/properties/trees.hpp"
#include "runtime/values/library.hpp"

namespace tspec::library {
namespace {

Choices& choices_of(Call call) { return *call.evaluator.choices; }

}  // namespace

Slot any_bool(Call call) { return static_cast<Slot>(choices_of(call).uniform(1)); }
Slot any_int(Call call) { return draw_int(choices_of(call), call[0], call[1]); }

Slot any_float(Call call) {
  return from_real(
      draw_float(choices_of(call), {call.real(0), call.real(1), call[2] != 0, call[3] != 0}));
}

Slot any_text(Call call) {
  const auto alphabet = as_list(chars(call));
  return call.string(draw_text(choices_of(call), mapped(alphabet, as_string), call[1], call[2]));
}

Slot any_binary(Call call) { return call.string(draw_bytes(choices_of(call), call[0], call[1])); }

Slot any_tree(Call call) {
  if (call[1] < 0) throw EvaluationError("`max` must not be negative");
  const auto entries =
      draw_tree(choices_of(call), mapped(call.list(0), as_string), call[1], call[2] != 0);
  return call.arena().list(mapped(entries, [&](const DrawnEntry& entry) {
    return call.strings(std::array<std::string_view, 3>{entry.path, entry.kind, entry.content});
  }));
}

Slot choice(Call call) {
  const auto items = call.list(0);
  if (items.empty()) throw Rejection("choice() was given an empty list");
  return items[choices_of(call).uniform(items.size() - 1)];
}

// Zeros leave the items in their order.
Slot permutation(Call call) {
  ListValue* made = call.arena().unfilled_list(call.list(0).size());
  std::ranges::copy(call.list(0), made->items);
  for (std::int64_t i = 0; i + 1 < made->size; ++i) {
    std::swap(made->items[i], made->items[i + choices_of(call).uniform(made->size - 1 - i)]);
  }
  return to_slot(made);
}

Slot drawn(Call call) { return call.evaluator.drawn.at(call[0]); }

Slot argument(Call call) { return call.evaluator.subject_arguments[call[0]]; }

Slot open_generator(Call call) {
  choices_of(call).open(kFirstGenerator + call[0]);
  return 0;
}

Slot close_generator(Call call) {
  choices_of(call).close();
  return call[0];
}

Slot start_over(Call call) {
  if (!choices_of(call).start_over()) throw Rejection("the `assume` of a GEN is hardly ever true");
  return 0;
}

Slot pick(Call call) { return static_cast<Slot>(choices_of(call).pick(call.list(0), call[1])); }

Slot wants_item(Call call) {
  return choices_of(call).wants_item(static_cast<std::int64_t>(call.list(0).size()), call[1],
                                     call[2]);
}

Slot add_item(Call call) {
  choices_of(call).end_item(true);
  return append(call);
}

Slot add_unique_item(Call call) {
  const std::array search = {call[1], call[0], call[2], call[2]};
  const bool is_new = in_list({call.evaluator, search.data()}) == 0;
  choices_of(call).end_item(is_new);
  return is_new ? append(call) : call[0];
}

Slot call_subject(Call call) {
  return call.context().call(pointee<Step>(call[0]), call[1], call.type(2), call.type(3));
}

}  // namespace tspec::library
