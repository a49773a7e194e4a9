// What the `number` of a step that checks the output holds.
#pragma once

#include <cstdint>

#include "runtime/plan/plan.hpp"

namespace tspec {

struct CheckOptions {
  Stream stream = Stream::Both;
  bool is_exact = false;      // of a snapshot: even the last newline counts
  bool forbids_text = false;  // of a forbidden regex: its own text must not appear either

  static CheckOptions of(const Step& step) {
    return {static_cast<Stream>(step.number & kStreamBits), (step.number & kExact) != 0,
            (step.number & kForbidsText) != 0};
  }

  std::int64_t number() const {
    return static_cast<std::int64_t>(stream) | (is_exact ? kExact : 0) |
           (forbids_text ? kForbidsText : 0);
  }

 private:
  static constexpr std::int64_t kStreamBits = 3;
  static constexpr std::int64_t kExact = 4;
  static constexpr std::int64_t kForbidsText = 8;
};

}  // namespace tspec
