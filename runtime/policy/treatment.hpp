// Retry and quarantine decisions: how often a test runs, and whether its failures count.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/plan/policy.hpp"
#include "runtime/policy/traits.hpp"

namespace tspec {

inline constexpr std::string_view kNoAutoRetryMark = "test.test_management.no_auto_retry";
inline constexpr std::string_view kNoSuppressionMark =
    "test.test_management.prevent_failure_suppression";
inline constexpr std::string_view kQuarantinedMark = "test.test_management.is_quarantined";
inline constexpr std::string_view kDisabledMark = "test.test_management.is_test_disabled";
inline constexpr std::string_view kAttemptToFixMark = "test.test_management.is_attempt_to_fix";
inline constexpr std::string_view kAnnotatedMark = "test.test_management.is_marked_flaky";
inline constexpr std::string_view kNewMark = "test.is_new";

// Command-line options that affect retries and flaky tests.
struct RetryOptions {
  bool skips_flaky = false;
  bool fails_on_flaky = false;
  std::size_t runs = 0;  // --repeat; 0 if it was not given
};

struct Treatment {
  enum class Repeating {
    UntilItPasses,
    ByFirstDuration,  // these two fail if any attempt does
    FixedCount,
  };

  std::optional<AttemptResult> instead;  // if set, the result to report without running the test
  Repeating repeating = Repeating::UntilItPasses;
  std::size_t more_attempts = 0;
  std::size_t free_retries = 0;  // how many of those do not use the run's retry budget
  bool is_suppressed = false;
  bool fails_on_flaky = false;
  std::vector<std::string> remarks;
  std::vector<std::string> remarks_on_failure;
  std::vector<std::string_view> marks;
};

// The entry for this test, by its id or by that of its whole table; or null.
const PolicyEntry* find_entry(const PolicyEntries& entries, const TestIdentity& test);

Treatment treat(const TestIdentity& test, const Traits& traits, const Policy& policy, bool is_new,
                const RetryOptions& options);

// Whether to run another attempt. An automatic retry is deducted from `budget`.
bool wants_another(const Treatment& treatment, std::span<const AttemptResult> attempts,
                   std::size_t& budget);

// Fills in `result` from its attempts. `was_cut_short` means that a wanted attempt never ran.
void decide(const Treatment& treatment, bool was_cut_short, TestResult& result);

}  // namespace tspec
