// Holds a comparison against the thresholds of PROMOTE.
#include <fmt/core.h>

#include <limits>

#include "tools/allocation/comparison.hpp"

namespace tspec::alloc {
namespace {

// So that 95 against 100 is a gain of 5%, whichever way the division rounds.
constexpr double kSlack = 1e-9;

// Of balanced against legacy: a fraction for a time, and a difference for a rate.
std::optional<double> change_of(const Summary& summary, std::string_view name) {
  const auto legacy = summary.legacy.find(name);
  const auto balanced = summary.balanced.find(name);
  if (legacy == summary.legacy.end() || balanced == summary.balanced.end()) return std::nullopt;
  const double difference = balanced->second - legacy->second;
  if (name.ends_with("_rate") || difference == 0) return difference;
  return legacy->second > 0 ? difference / legacy->second : std::numeric_limits<double>::infinity();
}

std::string percent(double fraction) {
  return fmt::format("{:+.2f}%", fraction * 100 + 0.0);  // the sum turns -0 into 0
}

enum class Bound { AtMost, Below, AtLeast };

Verdict bounded(std::string what, std::optional<double> change, Bound bound, double limit) {
  constexpr std::array kWords = {"at most ", "below ", "at least "};
  const bool is_met = change && (bound == Bound::AtMost  ? *change <= limit + kSlack
                                 : bound == Bound::Below ? *change < limit - kSlack
                                                         : *change >= limit - kSlack);
  return {std::move(what), change ? percent(*change) : "unknown",
          kWords.at(static_cast<std::size_t>(bound)) + percent(limit), is_met};
}

}  // namespace

std::vector<Verdict> judge(const Comparison& comparison, const Thresholds& thresholds) {
  using enum Bound;
  const Summary& whole = comparison.whole;
  std::vector<Verdict> verdicts = {
      {"runs", std::to_string(whole.runs), fmt::format("at least {}", thresholds.runs),
       static_cast<double>(whole.runs) >= thresholds.runs},
      bounded("median", change_of(whole, "median_seconds"), AtMost, -thresholds.median_gain),
      bounded("p75", change_of(whole, "p75_seconds"), thresholds.p75_gain == 0 ? Below : AtMost,
              -thresholds.p75_gain),
      bounded("p90", change_of(whole, "p90_seconds"), AtMost, thresholds.p90 - 1),
      bounded("runner time", change_of(whole, "runner_seconds"), AtMost,
              thresholds.runner_time - 1)};
  for (const auto& [name, cohort] : comparison.cohorts) {
    verdicts.push_back(bounded("cohort " + name, change_of(cohort, "median_seconds"), AtMost,
                               thresholds.cohort - 1));
  }
  if (comparison.of != "live") return verdicts;
  verdicts.push_back(bounded("clean successes", change_of(whole, "clean_success_rate"), AtLeast,
                             -thresholds.success_loss));
  verdicts.push_back(
      bounded("runs with a retry", change_of(whole, "retry_rate"), AtMost, thresholds.retry_rise));
  verdicts.push_back({"runs with different units", std::to_string(comparison.mismatched),
                      "at most 0", comparison.mismatched == 0});
  return verdicts;
}

}  // namespace tspec::alloc
