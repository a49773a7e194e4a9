// Dictionaries. Each is a list of entries in the order of their keys, and none is ever changed.
#include <algorithm>
#include <array>
#include <map>

#include "base/ranges.hpp"
#include "runtime/values/library.hpp"
#include "runtime/values/show.hpp"

namespace tspec::library {
namespace {

// Where the key is in the dictionary that is the first argument, or would go.
struct Place {
  std::span<const Slot> entries;
  std::size_t index;
  bool is_taken;
};

Place place_of(Call call, const Type& key_type) {
  const auto entries = call.list(0);
  const auto order = [&](Slot entry) {
    const std::array<Slot, 4> operands = {as_list(entry)[0], call[1], to_slot(&key_type),
                                          to_slot(&key_type)};
    return compare({call.evaluator, operands.data()});
  };
  const auto found =
      std::ranges::partition_point(entries, [&](Slot entry) { return order(entry) < 0; });
  return {entries, static_cast<std::size_t>(found - entries.begin()),
          found != entries.end() && order(*found) == 0};
}

Slot with_entry(Arena& arena, const Place& place, std::optional<Slot> entry) {
  const auto later = place.entries.subspan(place.index + (place.is_taken ? 1 : 0));
  ListValue* made = arena.unfilled_list(place.index + (entry ? 1 : 0) + later.size());
  Slot* next = std::ranges::copy(place.entries.first(place.index), made->items).out;
  if (entry) *next++ = *entry;
  std::ranges::copy(later, next);
  return to_slot(made);
}

}  // namespace

Slot dict_items(Call call) { return call[0]; }

Slot dict_of_entries(Call call) {
  const Type& key_type = call.type(1);
  const auto is_less = [&](Slot a, Slot b) {
    const std::array<Slot, 4> operands = {a, b, to_slot(&key_type), to_slot(&key_type)};
    return compare({call.evaluator, operands.data()}) < 0;
  };
  std::map<Slot, Slot, decltype(is_less)> by_key(is_less);
  for (const Slot entry : call.list(0)) {
    const Slot key = as_list(entry)[0];
    if (!by_key.emplace(key, entry).second)
      throw EvaluationError("a key is repeated: " + show_quoted(call.evaluator, key, key_type, 60));
  }
  return call.arena().list(mapped(by_key, [](const auto& each) { return each.second; }));
}

Slot put(Call call) {
  return with_entry(call.arena(), place_of(call, call.type(3)),
                    call.arena().list(std::array{call[1], call[2]}));
}

Slot drop(Call call) { return with_entry(call.arena(), place_of(call, call.type(2)), {}); }

Slot in_dict(Call call) {
  const Type& key = call.type(2);
  const Place place = place_of(call, key);
  if (place.is_taken || !key.is(Type::Kind::String)) return place.is_taken;
  NearMisses& misses = call.evaluator.near_misses;
  const auto is_near = [&](Slot entry) {
    return misses.is_one_between(call.text(1), as_string(as_list(entry)[0]));
  };
  // A key that only has a line end more is next in order.
  const auto later = place.entries.subspan(place.index);
  const auto candidates =
      has_marks_of_saving(call.text(1)) ? place.entries : later.first(later.empty() ? 0 : 1);
  return std::ranges::any_of(candidates, is_near) && misses.answer();
}

Slot dict_item(Call call) {
  const Place place = place_of(call, call.type(2));
  if (place.is_taken) return as_list(place.entries[place.index])[1];
  throw EvaluationError("the dictionary has no key " +
                        show_quoted(call.evaluator, call[1], call.type(2), 60));
}

}  // namespace tspec::library
