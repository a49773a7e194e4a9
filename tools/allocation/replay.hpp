// Simulates how long each sharding strategy would have taken on past runs.
#pragma once

#include "tools/allocation/comparison.hpp"
#include "tools/allocation/model.hpp"
#include "tools/allocation/planner.hpp"

namespace tspec::alloc {

// The measured durations of one run, or the mean of several.
struct Measured {
  Model::Times units;  // 0 for one that was skipped, cached or suppressed
  Model::Times setups;
  std::optional<std::size_t> shards;
};

struct Holdout {
  std::vector<Measured> runs;
  std::size_t left_out = 0;  // because they failed, were cancelled or lack a shard

  // The mean of each unit's and set-up's passes.
  Measured average() const;
};

// The runs that the model was not fitted to.
Holdout holdout_of(const Observations& observations, const Model& model);

// Plans with the model's estimates, then times the plans with the measured durations. A unit
// without a measurement uses its estimate.
Trial replay(const Workload& workload, Estimator& estimator, const Size& size,
             const Measured& measured);

}  // namespace tspec::alloc
