// What becomes of a failure when a retried job runs its test again.
#pragma once

#include "runtime/policy/treatment.hpp"

namespace tspec::queue {

// Puts the attempts of `earlier`, if it failed, before those of `result`. A pass is then flaky, and
// anything else that is no failure, such as a skip, leaves the failure standing.
void add_earlier_failure(const TestResult& earlier, const Treatment& treatment, TestResult& result);

}  // namespace tspec::queue
