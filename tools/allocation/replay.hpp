// What each strategy would have taken on runs that are past.
#pragma once

#include "tools/allocation/comparison.hpp"
#include "tools/allocation/model.hpp"
#include "tools/allocation/planner.hpp"

namespace tspec::alloc {

// What really happened in one run, or on average in several.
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

// The runs that the model knows nothing of.
Holdout holdout_of(const Observations& observations, const Model& model);

// Plans on the model's estimates, and times the plans on what was measured. Where nothing was, the
// estimate stands in.
Trial replay(const Workload& workload, Estimator& estimator, const Size& size,
             const Measured& measured);

}  // namespace tspec::alloc
