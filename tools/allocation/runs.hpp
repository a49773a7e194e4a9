// Groups observations by pipeline and job. They must be sorted, and must outlive the results.
#pragma once

#include <map>

#include "tools/allocation/observation.hpp"

namespace tspec::alloc {

// All tries of one CI job, oldest first.
struct Job {
  using List = std::vector<const Observation*>;

  List units;
  List setups;
  List reports;  // from tspec's own reports
  List events;   // from the CI service

  // Its last try was neither failed nor cancelled.
  bool ended_well() const;
  // It, or one of its tests, was run again.
  bool was_retried() const;
  // How long each try spent on tests. Without reports, all count as one.
  std::vector<double> test_seconds() const;
};

// The jobs of one strategy in one pipeline, by name.
struct Side {
  std::map<std::string, Job> jobs;

  // No shard is missing, going by names such as "tspec 2/4", and all ended well.
  bool ended_well() const;
};

// One pipeline, keyed by strategy; "" if that is unknown.
using Run = std::map<std::string, Side>;

// Events of jobs that ran no known test are dropped.
std::map<std::string, Run> runs_of(const Observations& observations);

// Whether there are events of jobs, and yet none belongs to a job that ran tests.
bool has_only_stray_events(const Observations& observations);

// "tspec 2/4", "tspec-shadow 2/4"
std::string shard_job_name(std::string_view base, bool is_shadow, std::size_t index,
                           std::size_t count);

}  // namespace tspec::alloc
