// A project's ALLOCATION block, and how its suites may be spread over shards.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace tspec {

enum class Strategy { Legacy, Balanced };
inline constexpr std::array kStrategies = {Strategy::Legacy, Strategy::Balanced};

inline std::string_view strategy_name(Strategy strategy) {
  return strategy == Strategy::Legacy ? "legacy" : "balanced";
}

// What `balanced` must achieve against `legacy` to be promoted. Gains and changes of rate are
// fractions; the others are the largest allowed ratio of balanced to legacy.
struct Thresholds {
  double runs = 30;
  double median_gain = 0.05;
  double p75_gain = 0;
  double p90 = 1;
  double cohort = 1;
  double runner_time = 1.05;
  double success_loss = 0;
  double retry_rise = 0;
};

struct Spread {
  bool is_together = false;
  std::set<std::string, std::less<>> axes;  // the MATRIX names that make its cells
  std::optional<std::size_t> most_shards;
};

struct Allocation {
  Strategy strategy = Strategy::Legacy;
  std::optional<std::string> model;  // path relative to the root
  std::optional<std::chrono::nanoseconds> target;
  // Keyed by the kind of comparison report.
  std::map<std::string, Thresholds, std::less<>> promotion = {
      {"holdout", {}}, {"commits", {}}, {"live", {.runs = 15}}};
  std::map<const SourceFile*, Spread> suites;  // those with TOGETHER or PARALLELISM
};

}  // namespace tspec
