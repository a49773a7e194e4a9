// Compares the legacy and balanced sharding strategies on the same runs, to decide on promotion.
#pragma once

#include <map>

#include "runtime/plan/allocation.hpp"
#include "tools/allocation/observation.hpp"

namespace tspec::alloc {

inline constexpr std::string_view kComparisonKind = "tspec-comparison";

// One run under one strategy.
struct Timing {
  double slowest = 0;  // seconds of the slowest shard
  double runner = 0;   // seconds of all shards together
};

struct Trial {
  Timing legacy;
  Timing balanced;
  std::string cohort;  // may be empty
};

// By their names in the file: "median_seconds", "retry_rate", ...
using Figures = std::map<std::string, double, std::less<>>;

struct Summary {
  std::size_t runs = 0;
  Figures legacy;
  Figures balanced;
};

struct Comparison {
  std::string of;  // "holdout", "commits" or "live"
  Summary whole;
  std::map<std::string, Summary> cohorts;
  std::size_t left_out = 0;    // runs that could not be timed
  std::size_t mismatched = 0;  // live runs whose two strategies ran different units
  std::string model;           // digest of the replayed model; absent in live and older files
};

Comparison compare(std::string of, const std::vector<Trial>& trials);

// From the pipelines that ran both strategies. Throws BadData if there is none.
Comparison compare_live(const Observations& observations);

std::string comparison_text(const Comparison& comparison);
Comparison read_comparison(std::string_view text);
// A human-readable table.
std::string comparison_table(const Comparison& comparison);

struct Verdict {
  std::string what;
  std::string value;
  std::string threshold;
  bool is_met = false;
};

// One verdict for each threshold. A figure missing from the report counts as not met.
std::vector<Verdict> judge(const Comparison& comparison, const Thresholds& thresholds);

}  // namespace tspec::alloc
