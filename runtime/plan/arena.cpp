#include "runtime/plan/arena.hpp"

#include <algorithm>

namespace tspec {

void Arena::require_room(std::size_t count, std::size_t size) const {
  if (size != 0 && count > (kLimit - used_) / size) {
    throw EvaluationError("the values need more than 1 GB of memory");
  }
}

void Arena::charge(std::size_t bytes) {
  require_room(bytes);
  used_ += bytes;
}

void* Arena::allocate(std::size_t bytes) {
  charge(bytes);
  return memory_.allocate(std::max<std::size_t>(bytes, 1), alignof(Slot));
}

Slot Arena::string(std::string_view text) {
  char* bytes = static_cast<char*>(allocate(text.size()));
  std::ranges::copy(text, bytes);
  return borrowed_string({bytes, text.size()});
}

Slot Arena::borrowed_string(std::string_view text) {
  return to_slot(new (allocate(sizeof(StringValue)))
                     StringValue{static_cast<std::int64_t>(text.size()), text.data()});
}

ListValue* Arena::unfilled_list(std::size_t size) {
  require_room(size, sizeof(Slot));
  auto* items = static_cast<Slot*>(allocate(size * sizeof(Slot)));
  return new (allocate(sizeof(ListValue))) ListValue{static_cast<std::int64_t>(size), items};
}

Slot Arena::list(std::span<const Slot> items) {
  ListValue* value = unfilled_list(items.size());
  std::ranges::copy(items, value->items);
  return to_slot(value);
}

}  // namespace tspec
