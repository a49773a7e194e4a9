// What a test's own directives say about how it is scheduled, retried, counted and cached. They are
// evaluated once, when the plan is made.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/plan/plan.hpp"
#include "runtime/results/result.hpp"
#include "runtime/values/evaluation_context.hpp"

namespace tspec {

struct FlakyNote {
  std::string reason;
  std::optional<std::int64_t> until;  // Unix time
  Span span;

  // "until 2030-03-01: races with the listener"
  std::string describe() const;
};

struct ImageUse {
  std::string reference;  // as it is written
  Span span;
};

struct Traits {
  bool is_serial = false;
  std::vector<std::string> locks;
  std::optional<FlakyNote> flaky;    // a FLAKY that applies to this run
  std::optional<FlakyNote> expired;  // a FLAKY whose `until` date has passed
  std::size_t retries = 0;
  bool has_unconditional_skip = false;
  bool no_auto_retry = false;
  bool prevents_suppression = false;
  std::vector<ImageUse> images;  // and its services', unless SKIP or ARCH rules it out
  std::optional<Finding> fault;  // set if evaluating a condition failed

  // Where locks cannot be shared by name, as between machines, such a test runs alone.
  bool is_exclusive() const { return is_serial || !locks.empty(); }
};

Traits read_traits(const Test& test, const Plan& plan, std::int64_t now);

}  // namespace tspec
