// Owns values, and frees them all at once.
#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "grammar/source.hpp"
#include "runtime/plan/type.hpp"

namespace tspec {

// An expression has no value: overflow, a bad index, a missing file. An error of its test.
class EvaluationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  Span span;  // the innermost expression that failed; set by the evaluator
};

class Arena {
 public:
  static constexpr std::size_t kLimit = std::size_t{1} << 30;

  Slot string(std::string_view text);
  // The text must outlive the value.
  Slot borrowed_string(std::string_view text);
  Slot list(std::span<const Slot> items);
  ListValue* unfilled_list(std::size_t size);

  template <typename Object>
  const Object* keep(Object object, std::size_t weight) {
    charge(weight);
    auto owner = std::make_shared<Object>(std::move(object));
    objects_.push_back(owner);
    return owner.get();
  }

  // Throws EvaluationError unless `count` things of `size` bytes would still fit.
  void require_room(std::size_t count, std::size_t size = 1) const;

 private:
  void charge(std::size_t bytes);
  void* allocate(std::size_t bytes);

  std::pmr::monotonic_buffer_resource memory_;
  std::vector<std::shared_ptr<const void>> objects_;
  std::size_t used_ = 0;
};

}  // namespace tspec
