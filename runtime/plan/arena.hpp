// Arena allocator for the values of expressions, which are all freed at once.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "base/source.hpp"
#include "runtime/plan/type.hpp"

namespace tspec {

// Evaluating an expression failed: overflow, a bad index, a missing file. Its test gets an error.
class EvaluationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  EvaluationError(const std::string& what, Span at) : runtime_error(what), span(at) {}

  Span span;  // the innermost expression that failed; set by the evaluator
};

class Arena {
 public:
  static constexpr std::size_t kLimit = std::size_t{1} << 30;

  Slot string(std::string_view text);
  // The text must outlive the value.
  Slot borrowed_string(std::string_view text) {
    return to_slot(new (bytes(sizeof(StringValue)))
                       StringValue{static_cast<std::int64_t>(text.size()), text.data()});
  }
  Slot list(std::span<const Slot> items);
  ListValue* unfilled_list(std::size_t size) {
    require_room(size, sizeof(Slot));
    char* memory = bytes(sizeof(ListValue) + size * sizeof(Slot));
    return new (memory) ListValue{static_cast<std::int64_t>(size),
                                  reinterpret_cast<Slot*>(memory + sizeof(ListValue))};
  }

  char* bytes(std::size_t count) {
    count = (count + alignof(Slot)) & ~(alignof(Slot) - 1);
    if (count > free_.size()) add_block(count);
    return std::exchange(free_, free_.subspan(count)).data();
  }

  template <typename Object>
  const Object* keep(Object object, std::size_t weight) {
    require_room(weight + free_.size());
    used_ += weight;
    auto owner = std::make_shared<Object>(std::move(object));
    objects_.push_back(owner);
    return owner.get();
  }

  // Throws EvaluationError unless `count` things of `size` bytes would still fit.
  void require_room(std::size_t count, std::size_t size = 1) const {
    std::size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > kLimit - used_ + free_.size())
      refuse();
  }

  // Frees all values, and keeps a little memory for the next.
  void clear();

 private:
  void add_block(std::size_t least);
  [[noreturn]] static void refuse();

  std::vector<std::unique_ptr<char[]>> blocks_;
  std::span<char> first_block_;
  std::span<char> free_;
  std::vector<std::shared_ptr<const void>> objects_;
  std::size_t used_ = 0;
};

}  // namespace tspec
