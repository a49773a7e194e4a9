// A run, reduced to what history keeps of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/visible.hpp"
#include "runtime/results/result.hpp"

namespace tspec::history {

// Past any of these the oldest runs are dropped.
constexpr std::int64_t kMostRuns = 1000;
constexpr std::int64_t kMostResults = 500'000;
constexpr std::int64_t kMostBytes = std::int64_t{128} << 20;

// These values are stored in the database: do not renumber them.
enum class RunStatus { Passed = 0, Flaky = 1, Failed = 2 };

struct Entry {
  RunStatus outcome = RunStatus::Passed;
  bool fails_run = false;
  double seconds = 0;  // of the last passing attempt, else of the longest
};

struct Run {
  Run(const RunResult& run, bool imported)
      : id(visible(run.id)), started_at(run.started_at), is_imported(imported) {
    for (const TestResult& result : run.tests) add(result);
  }

  std::string id;
  std::int64_t started_at = 0;
  bool is_imported = false;
  std::map<std::string, Entry> entries;

  // If two tests share an id, the worse result is kept.
  void add(const TestResult& result) {
    const Status status = result.status;
    if (status == Status::Skip || status == Status::Cancelled || status == Status::Cached) return;
    std::optional<double> passing;
    double longest = 0;
    for (const AttemptResult& attempt : result.attempts) {
      if (attempt.status == Status::Pass) passing = attempt.seconds;
      longest = std::max(longest, attempt.seconds);
    }
    RunStatus outcome = passing || status == Status::Flaky ? RunStatus::Flaky : RunStatus::Failed;
    if (status == Status::Pass) outcome = RunStatus::Passed;
    Entry& entry = entries[visible(result.test.id)];
    entry = {std::max(entry.outcome, outcome),
             entry.fails_run || (!is_imported && result.fails_run()), passing.value_or(longest)};
  }
};

}  // namespace tspec::history
