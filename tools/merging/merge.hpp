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

// Of ids as reports spell them, in any order.
std::string digest_of_ids(std::vector<std::string> ids);

// Puts runs side by side: each from the same start, on job slots of its own.
class Joiner {
 public:
  void add(const RunResult& part);

  RunResult whole;

 private:
  std::size_t used_slots_ = 0;
};

// Into the order of a run without shards.
void sort_by_position(RunResult& run);

// Whatever is missing, repeated or of another run becomes a failed test of the suite `merge`, so
// that no report of it looks like a pass.
RunResult merge_reports(std::span<Report> reports);

}  // namespace tspec
