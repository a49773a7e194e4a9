#include "runtime/policy/treatment.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tspec {
namespace {

using enum Treatment::Repeating;

constexpr std::size_t kRepeatsOfAFix = 20;

std::size_t repeats_of_new_test(double seconds) {
  if (seconds <= 5) return 10;
  if (seconds <= 10) return 5;
  if (seconds <= 30) return 3;
  return seconds <= 300 ? 2 : 0;
}

bool has_failed(const AttemptResult& attempt) { return is_failure(attempt.status); }

// That is not the test's unreliability.
bool has_broken_build(const AttemptResult& attempt) { return attempt.has_finding("build"); }

bool shows_known_bug(const AttemptResult& attempt) { return attempt.has_finding(kKnownBug); }

// Returns whether it is an attempt to fix.
bool choose_repeating(Treatment& treatment, const Traits& traits, const Policy& policy,
                      bool is_listed_as_fix, bool is_new, const RetryOptions& options) {
  const bool is_fix = is_listed_as_fix && !traits.no_auto_retry;
  if (options.runs > 0 || is_fix) {
    treatment.repeating = FixedCount;
    treatment.more_attempts = options.runs > 0 ? options.runs - 1 : kRepeatsOfAFix;
  } else if (is_new && !traits.no_auto_retry) {
    treatment.repeating = ByFirstDuration;
    treatment.remarks_on_failure.emplace_back("a new test must pass every repeat");
  } else {
    treatment.free_retries = traits.retries;
    treatment.more_attempts =
        std::max(traits.retries, traits.no_auto_retry ? 0 : policy.auto_retries);
  }
  if (is_fix) treatment.remarks_on_failure.emplace_back("an attempt to fix must pass every repeat");
  if (is_listed_as_fix && !is_fix)
    treatment.remarks.emplace_back("ATTEMPT_TO_FIX is overridden by NO_AUTO_RETRY");
  return is_fix;
}

}  // namespace

const PolicyEntry* find_entry(const PolicyEntries& entries, const TestIdentity& test) {
  if (entries.empty()) return nullptr;
  auto found = entries.find(test.id);
  const std::string_view whole =
      std::string_view(test.id).substr(0, test.suite.size() + 1 + test.name.size());
  if (found == entries.end() && test.id[whole.size()] == '[') found = entries.find(whole);
  return found == entries.end() ? nullptr : &found->second;
}

Treatment treat(const TestIdentity& test, const Traits& traits, const Policy& policy, bool is_new,
                const RetryOptions& options) {
  const PolicyEntry* quarantine = find_entry(policy.quarantined, test);
  const PolicyEntry* disabling = find_entry(policy.disabled, test);
  const bool is_listed_as_fix = find_entry(policy.attempts_to_fix, test) != nullptr;
  Treatment treatment{.fails_on_flaky = options.fails_on_flaky};
  for (const auto& [is_true, mark] : {std::pair(traits.no_auto_retry, kNoAutoRetryMark),
                                      {traits.prevents_suppression, kNoSuppressionMark},
                                      {quarantine != nullptr, kQuarantinedMark},
                                      {disabling != nullptr, kDisabledMark},
                                      {is_listed_as_fix, kAttemptToFixMark},
                                      {traits.flaky.has_value(), kAnnotatedMark},
                                      {is_new, kNewMark}}) {
    if (is_true) treatment.marks.push_back(mark);
  }
  const bool is_fix =
      choose_repeating(treatment, traits, policy, is_listed_as_fix, is_new, options);

  const std::string overridden = traits.prevents_suppression
                                     ? ", but overridden by PREVENT_FAILURE_SUPPRESSION"
                                 : is_fix ? ", but overridden by ATTEMPT_TO_FIX"
                                          : "";
  auto& remarks = overridden.empty() ? treatment.remarks_on_failure : treatment.remarks;
  if (quarantine)
    remarks.push_back(fmt::format("quarantined ({}){}", quarantine->reason, overridden));
  if (disabling && !overridden.empty())
    remarks.push_back(fmt::format("disabled ({}){}", disabling->reason, overridden));
  if (traits.flaky)
    remarks.push_back(fmt::format("marked FLAKY ({}){}", traits.flaky->describe(), overridden));
  if (traits.expired && !traits.flaky) {
    treatment.remarks_on_failure.push_back(
        fmt::format("its FLAKY has expired ({})", traits.expired->describe()));
  }
  treatment.is_suppressed = (quarantine || traits.flaky) && overridden.empty() && !traits.fault;

  if (traits.fault) {
    treatment.instead = {.status = Status::Error, .findings = {*traits.fault}};
  } else if (disabling && overridden.empty()) {
    treatment.instead = {.status = Status::Skip, .skip_reason = "disabled: " + disabling->reason};
  } else if (traits.flaky && options.skips_flaky && overridden.empty()) {
    treatment.instead = {.status = Status::Skip,
                         .skip_reason = "flaky: " + traits.flaky->describe()};
  }
  return treatment;
}

bool wants_another(const Treatment& treatment, std::span<const AttemptResult> attempts,
                   std::size_t& budget) {
  const AttemptResult& last = attempts.back();
  const std::size_t so_far = attempts.size() - 1;
  if (treatment.instead || has_broken_build(last) ||
      (last.status != Status::Pass && !has_failed(last)))
    return false;
  if (treatment.repeating == ByFirstDuration)
    return so_far < repeats_of_new_test(attempts[0].seconds);
  if (so_far >= treatment.more_attempts) return false;
  if (treatment.repeating == FixedCount) return true;
  if (shows_known_bug(last) || last.has_finding(kUnexpectedPass)) return false;
  if (!has_failed(last) || (so_far >= treatment.free_retries && budget == 0)) return false;
  budget -= static_cast<std::size_t>(so_far >= treatment.free_retries);
  return true;
}

void decide(const Treatment& treatment, bool was_cut_short, TestResult& result) {
  const auto& attempts = result.attempts;
  const AttemptResult& last = attempts.back();
  const auto failure = std::ranges::find_if(attempts, has_failed);
  result.marks.assign(treatment.marks.begin(), treatment.marks.end());
  result.remarks = treatment.remarks;
  result.is_unacceptably_flaky = false;
  // Some passes out of more that were owed are not yet a pass.
  result.status = was_cut_short && failure == attempts.end() ? Status::Cancelled : last.status;
  if (failure == attempts.end() && last.status == Status::Cached) {
    result.attempts.clear();
    return;
  }
  if (failure == attempts.end() || has_broken_build(last)) return;

  const bool retries = treatment.repeating == UntilItPasses;
  const auto unexpected = std::ranges::find_if_not(attempts, shows_known_bug);
  const bool is_fix = treatment.repeating == FixedCount &&
                      std::ranges::count(treatment.marks, kAttemptToFixMark) > 0;
  if (shows_known_bug(last) && !is_fix &&
      (unexpected == attempts.end() || (retries && !treatment.fails_on_flaky))) {
    result.status = was_cut_short ? Status::Cancelled : Status::Suppressed;
    result.remarks.push_back("known bug: " + last.findings.back().message);
    return;
  }
  std::ranges::copy(treatment.remarks_on_failure, std::back_inserter(result.remarks));
  if (retries && has_failed(last) && !last.has_finding(kUnexpectedPass) && !was_cut_short &&
      !last.awaits_update && !treatment.instead && attempts.size() <= treatment.more_attempts) {
    result.remarks.emplace_back("not retried: the run's budget of automatic retries is spent");
  }
  if (std::ranges::count(attempts, Status::Pass, &AttemptResult::status) == 0) {
    result.status = treatment.is_suppressed ? Status::Suppressed : failure->status;
    return;
  }
  result.status = Status::Flaky;
  result.is_unacceptably_flaky = !treatment.is_suppressed && (!retries || treatment.fails_on_flaky);
}

}  // namespace tspec
