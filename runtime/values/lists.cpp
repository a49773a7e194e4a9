// Lists, and comparing and converting values of any type.
#include <fmt/core.h>

#include <algorithm>
#include <compare>
#include <limits>
#include <set>

#include "runtime/values/evaluator.hpp"
#include "runtime/values/json.hpp"
#include "runtime/values/library.hpp"
#include "runtime/values/show.hpp"

namespace tspec::library {
namespace {

using Kind = Type::Kind;

constexpr std::size_t kBytesPerTreeNode = 48;

long double number_of(Slot value, const Type& type) {
  if (type.is(Kind::Float)) return std::bit_cast<double>(value);
  return value;
}

const Type& part_of(const Type& type, std::size_t index) {
  if (type.entry) return *type.entry;
  return type.item ? *type.item : *type.fields[index].type;
}

// The two types differ at most in how they hold numbers.
std::partial_ordering order(Evaluator& evaluator, Slot a, Slot b, const Type& type,
                            const Type& other) {
  if (type.kind != other.kind) {
    if (type.is(Kind::Json)) return order_json_number(a, number_of(b, other));
    if (other.is(Kind::Json)) return 0 <=> order_json_number(b, number_of(a, type));
    return number_of(a, type) <=> number_of(b, other);
  }
  if (type.is_integral()) return a <=> b;
  evaluator.check_limits();
  if (type.is(Kind::Float)) return std::bit_cast<double>(a) <=> std::bit_cast<double>(b);
  if (type.is(Kind::String)) return as_string(a) <=> as_string(b);
  if (type.is(Kind::Version)) return compare_versions(as_string(a), as_string(b)) <=> 0;
  if (type.is(Kind::Json)) return order_json(a, b);
  const auto left = as_list(a);
  const auto right = as_list(b);
  for (std::size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    const auto result = order(evaluator, left[i], right[i], part_of(type, i), part_of(other, i));
    if (result != 0) return result;
  }
  return left.size() <=> right.size();
}

Slot strict_order(Evaluator& evaluator, Slot a, Slot b, const Type& type, const Type& other) {
  const auto result = order(evaluator, a, b, type, other);
  if (result == std::partial_ordering::unordered) {
    throw EvaluationError(fmt::format("{} and {} have no order",
                                      show_quoted(evaluator, a, type, 60),
                                      show_quoted(evaluator, b, other, 60)));
  }
  return result < 0 ? -1 : static_cast<Slot>(result > 0);
}

Slot converted(Evaluator& evaluator, Slot value, const Type& from, const Type& to) {
  evaluator.check_limits();
  if (&from == &to || (from.is(Kind::Version) && to.is(Kind::String))) return value;
  if (from.is(Kind::Json)) return value_from_json(evaluator, value, to);
  if (to.is(Kind::Json)) return value_to_json(evaluator, value, from);
  if (from.is(Kind::Int)) return from_real(exact_float(value));
  if (from.is(Kind::String)) return (to.is(Kind::Date) ? date : version)({evaluator, &value});
  const auto items = as_list(value);
  ListValue* made = evaluator.arena.unfilled_list(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (to.item || to.entry) {
      made->items[i] = converted(evaluator, items[i], part_of(from, i), part_of(to, i));
    } else {
      const auto source = std::ranges::find(from.fields, to.fields[i].name, &Type::Field::name);
      made->items[i] = converted(evaluator, items[source - from.fields.begin()], *source->type,
                                 *to.fields[i].type);
    }
  }
  return to_slot(made);
}

// Whether two values that are not equal differ only in how their texts are held.
bool are_nearly_equal(Evaluator& evaluator, Slot a, const Type& type, Slot b, const Type& other) {
  if (type.kind != other.kind) return false;
  if (type.is(Kind::String)) {
    const std::string_view left = as_string(a);
    const std::string_view right = as_string(b);
    return evaluator.near_misses.is_one_between(left, right) ||
           goes_on_as(evaluator, left, right) || goes_on_as(evaluator, right, left);
  }
  if (type.is(Kind::Json)) return is_nearly_same_json(evaluator, a, b);
  return type.is(Kind::List) && std::ranges::equal(as_list(a), as_list(b), [&](Slot x, Slot y) {
           return are_equal(evaluator, x, *type.item, y, *other.item) ||
                  are_nearly_equal(evaluator, x, *type.item, y, *other.item);
         });
}

}  // namespace

std::size_t slice_bound(Slot bound, std::size_t size) {
  const auto length = static_cast<Slot>(size);
  return std::clamp<Slot>(bound < 0 ? bound + length : bound, 0, length);
}

std::size_t checked_index(Slot index, std::size_t size) {
  const auto length = static_cast<Slot>(size);
  if (index < -length || index >= length) {
    throw EvaluationError(fmt::format("index {} is out of range: the length is {}", index, size));
  }
  return index < 0 ? index + length : index;
}

bool are_equal(Evaluator& evaluator, Slot a, const Type& type, Slot b, const Type& other) {
  return order(evaluator, a, b, type, other) == 0;
}

// The two operands have names if an ASSERT wants them equal.
Slot equal(Call call) {
  if (are_equal(call.evaluator, call[0], call.type(2), call[1], call.type(3))) return true;
  if (are_nearly_equal(call.evaluator, call[0], call.type(2), call[1], call.type(3)) &&
      call.evaluator.near_misses.answer())
    return true;
  if (call[4] != 0) {
    observe_difference(call.evaluator, {as_string(call.list(4)[0]), call[0], &call.type(2)},
                       {as_string(call.list(4)[1]), call[1], &call.type(3)});
  }
  return false;
}

Slot compare(Call call) {
  return strict_order(call.evaluator, call[0], call[1], call.type(2), call.type(3));
}
Slot difference(Call call) {
  const auto result = order(call.evaluator, call[0], call[1], call.type(2), call.type(3));
  if (result == std::partial_ordering::unordered)
    return from_real(std::numeric_limits<double>::quiet_NaN());
  return from_real(result < 0 ? -1.0 : static_cast<double>(result > 0));
}

// The last argument is true for JSON that is to become a float even if that rounds it.
Slot convert(Call call) {
  if (call[3] != 0) return from_real(nearest_float(call[0]));
  return converted(call.evaluator, call[0], call.type(1), call.type(2));
}

Slot in_list(Call call) {
  const bool is_found = std::ranges::any_of(call.list(1), [&](Slot item) {
    return order(call.evaluator, call[0], item, call.type(2), call.type(3)) == 0;
  });
  const auto is_near = [&](Slot item) {
    return are_nearly_equal(call.evaluator, call[0], call.type(2), item, call.type(3));
  };
  return is_found ||
         (std::ranges::any_of(call.list(1), is_near) && call.evaluator.near_misses.answer());
}

Slot unfilled_list(Call call) { return to_slot(call.arena().unfilled_list(call[0])); }
Slot new_list(Call call) { return call.arena().list({}); }

// Only a comprehension appends, to a list that nothing else has seen yet. That list is full
// whenever its size is a power of two.
Slot append(Call call) {
  auto& list = const_cast<ListValue&>(pointee<ListValue>(call[0]));
  const auto count = static_cast<std::size_t>(list.size);
  if ((count & (count - 1)) == 0) {
    Slot* larger = call.arena().unfilled_list(std::max<std::size_t>(2 * count, 1))->items;
    std::ranges::copy(list.view(), larger);
    list.items = larger;
  }
  list.items[list.size++] = call[1];
  return call[0];
}

Slot list_length(Call call) { return static_cast<Slot>(call.list(0).size()); }

Slot concatenate_lists(Call call) {
  if (call.list(0).empty() || call.list(1).empty()) return call[call.list(0).empty() ? 1 : 0];
  ListValue* made = call.arena().unfilled_list(call.list(0).size() + call.list(1).size());
  std::ranges::copy(call.list(1), std::ranges::copy(call.list(0), made->items).out);
  return to_slot(made);
}

Slot repeat_list(Call call) {
  const auto items = call.list(0);
  const std::size_t times = items.empty() ? 0 : std::max<Slot>(call[1], 0);
  call.arena().require_room(times, items.size_bytes());
  ListValue* made = call.arena().unfilled_list(times * items.size());
  for (std::size_t i = 0; i < times; ++i) std::ranges::copy(items, made->items + i * items.size());
  return to_slot(made);
}

Slot slice_list(Call call) {
  const auto items = call.list(0);
  const std::size_t from = slice_bound(call[1], items.size());
  return call.arena().list(
      items.subspan(from, std::max(slice_bound(call[2], items.size()), from) - from));
}

Slot range(Call call) {
  const Slot step = call[2];
  if (step == 0) throw EvaluationError("the step of a range cannot be 0");
  // Unsigned, because the distance may not fit otherwise.
  const auto start = static_cast<std::uint64_t>(call[0]);
  const auto stop = static_cast<std::uint64_t>(call[1]);
  const auto stride = static_cast<std::uint64_t>(step);
  std::size_t count = 0;
  if (step > 0 && call[0] < call[1]) count = (stop - start - 1) / stride + 1;
  if (step < 0 && call[0] > call[1]) count = (start - stop - 1) / -stride + 1;
  ListValue* made = call.arena().unfilled_list(count);
  for (std::size_t i = 0; i < count; ++i) made->items[i] = static_cast<Slot>(start + i * stride);
  return to_slot(made);
}

// A tree, unlike std::sort, keeps equal items in order and is safe if the order is not total.
Slot sorted(Call call) {
  const auto is_less = [&](Slot a, Slot b) {
    return strict_order(call.evaluator, a, b, call.type(1), call.type(1)) < 0;
  };
  call.arena().require_room(call.list(0).size(), kBytesPerTreeNode);
  std::multiset<Slot, decltype(is_less)> items(is_less);
  for (const Slot item : call.list(0)) {
    call.evaluator.check_limits();
    items.insert(items.end(), item);
  }
  ListValue* made = call.arena().unfilled_list(items.size());
  std::ranges::copy(items, made->items);
  return to_slot(made);
}

Slot unique(Call call) {
  const Type& type = call.type(1);
  const auto is_less = [&](Slot a, Slot b) {
    const auto result = order(call.evaluator, a, b, type, type);
    if (result != std::partial_ordering::unordered) return result < 0;
    return show_quoted(call.evaluator, a, type) < show_quoted(call.evaluator, b, type);
  };
  std::set<Slot, decltype(is_less)> seen(is_less);
  std::vector<Slot> kept;
  for (const Slot item : call.list(0)) {
    call.evaluator.check_limits();
    if (seen.insert(item).second) kept.push_back(item);
    call.arena().require_room(kept.size(), kBytesPerTreeNode);
  }
  return call.arena().list(kept);
}

}  // namespace tspec::library
