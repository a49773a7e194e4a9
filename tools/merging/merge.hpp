// Joins the reports of shards into one run, and finds out whether any is missing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/results/result.hpp"

namespace tspec {

struct Report {
  std::string name;  // of its file
  RunResult run;
};

// A digest of the ids, as reports spell them. Their order does not matter.
std::string digest_of_ids(std::vector<std::string> ids);

// Stands in a report for a fault of the run as a whole, so that the report cannot look like a pass.
TestResult failure_of_run(const std::string& suite, const std::string& name,
                          std::vector<std::string> messages);

// Combines runs as if they had started together, each on its own job slots.
class Joiner {
 public:
  void add(const RunResult& part);

  RunResult whole;

 private:
  std::size_t used_slots_ = 0;
};

// Sorts the tests into the order of an unsharded run.
void sort_by_position(RunResult& run);

// A missing, duplicate or foreign shard becomes a failed test in the suite `merge`, so that the
// merged report cannot look like a pass.
RunResult merge_reports(std::span<Report> reports);

}  // namespace tspec
