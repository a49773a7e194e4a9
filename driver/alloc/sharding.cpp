#include "driver/alloc/sharding.hpp"

#include <algorithm>

#include "driver/alloc/settings.hpp"
#include "driver/alloc/tests.hpp"

namespace tspec {

Sharding divide(const Workspace& workspace, const Plan& plan, std::optional<std::size_t> count,
                bool is_shadow) {
  if (plan.tests.empty()) return {};
  const Allocation settings = settings_of(workspace);
  const bool is_legacy = (settings.strategy == Strategy::Legacy) != is_shadow;
  const Strategy strategy = is_legacy ? Strategy::Legacy : Strategy::Balanced;
  const alloc::Size size = size_for(settings, count);
  // Going back to `legacy` must work even when the model is what went wrong.
  const alloc::Model model = is_legacy && count ? alloc::Model{} : load_model(settings);

  const alloc::Workload workload = workload_of(workspace, plan);
  const alloc::Costs costs = alloc::Estimator(model).costs_of(workload);
  const alloc::Planner planner(workload, costs);
  alloc::Shards shards = planner.plan(strategy, planner.count_for(size));

  Sharding sharding{.strategy = std::string(strategy_name(strategy)),
                    .digest = digest_of(workload, shards)};
  for (auto& shard : shards) {
    // Tests keep the order that they have in a whole run.
    std::ranges::sort(shard);
    auto& tests = sharding.shards.emplace_back();
    for (const std::size_t position : shard) tests.push_back(plan.tests[position]);
  }
  return sharding;
}

}  // namespace tspec
