// What a test's own directives say about its reliability.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/plan/plan.hpp"
#include "runtime/results/result.hpp"
#include "runtime/values/situation.hpp"

namespace tspec {

struct FlakyNote {
  std::string reason;
  std::optional<std::int64_t> until;  // Unix time
  Span span;

  // "until 2030-03-01: races with the listener"
  std::string describe() const;
};

struct Traits {
  std::optional<FlakyNote> flaky;    // one that applies here and now
  std::optional<FlakyNote> expired;  // one that would, but for its date
  std::size_t retries = 0;
  bool no_auto_retry = false;
  bool prevents_suppression = false;
  std::optional<Finding> fault;  // a condition had no value
};

Traits read_traits(const Test& test, const World& world, const MachineCode& code, std::int64_t now);

}  // namespace tspec
