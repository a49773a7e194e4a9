#include "runtime/plan/arena.hpp"

#include <algorithm>

namespace tspec {

void Arena::refuse() { throw EvaluationError("the values need more than 1 GB of memory"); }

void Arena::add_block(std::size_t least) {
  constexpr std::size_t kUsualBlock = std::size_t{32} << 10;
  const std::size_t size = std::max(least, kUsualBlock);
  if (size > kLimit - used_) refuse();
  used_ += size;
  free_ = {blocks_.emplace_back(std::make_unique_for_overwrite<char[]>(size)).get(), size};
  if (blocks_.size() == 1) first_block_ = free_;
}

void Arena::clear() {
  objects_.clear();
  if (blocks_.size() > 1) blocks_.resize(1);
  free_ = first_block_;
  used_ = first_block_.size();
}

Slot Arena::string(std::string_view text) {
  char* copy = bytes(text.size());
  std::ranges::copy(text, copy);
  return borrowed_string({copy, text.size()});
}

Slot Arena::list(std::span<const Slot> items) {
  ListValue* value = unfilled_list(items.size());
  std::ranges::copy(items, value->items);
  return to_slot(value);
}

}  // namespace tspec
