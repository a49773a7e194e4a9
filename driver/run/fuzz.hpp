// Implements `tspec fuzz`: every property runs on every core, each with different random numbers.
#pragma once

#include <chrono>
#include <vector>

#include "runtime/scheduling/executor.hpp"

namespace tspec {

// The tests that can be fuzzed: properties that are meant to hold. Throws UserError if there is
// none.
std::vector<const Test*> fuzzable(std::vector<const Test*> tests);

// The properties get equal parts of the time, and one result each.
class FuzzExecutor : public Executor {
 public:
  explicit FuzzExecutor(std::chrono::nanoseconds time) : time_(time) {}

  RunResult run(const Plan& plan, const RunOptions& given, Observer& observer) override;

 private:
  std::chrono::nanoseconds time_;
};

}  // namespace tspec
