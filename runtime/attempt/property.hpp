// What an attempt keeps when its test is a property.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/plan/plan.hpp"

namespace tspec {

struct PropertySettings {
  std::optional<std::uint64_t> examples;
  std::optional<std::chrono::nanoseconds> budget;
  Span budget_span;
  const Step* falsified = nullptr;

  std::vector<const Step*> pinned;
};

// The example that is running.
struct ExampleState {
  const Step* pinned = nullptr;
  const std::vector<std::vector<std::string>>* known_failures = nullptr;
  std::vector<std::string> labels;
  std::optional<std::vector<std::string>> distinct_items;
  const Step* rejected_by = nullptr;
  std::string rejection;  // empty for an ASSUME
  bool is_excluded = false;
  // Each is made when it is first used.
  std::string folder;
  std::string home;

  void remove_folders();
};

}  // namespace tspec
