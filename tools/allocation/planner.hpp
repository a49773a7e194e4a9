// Divides a workload into shards by either strategy. The order of its items makes no difference.
#pragma once

#include "runtime/plan/allocation.hpp"
#include "tools/allocation/packing.hpp"

namespace tspec::alloc {

// How many shards are wanted: this many, or else enough for the target.
struct Size {
  std::optional<std::size_t> shards;
  Micros target = 0;
};

// The items that must stay together, in the order of their first ids.
Shards items_by_unit(const Workload& workload);

class Planner {
 public:
  // Both must outlive the planner. Item ids must be unique.
  Planner(const Workload& workload, const Costs& costs);

  std::size_t unit_count() const { return units_.size(); }

  // At most `count` shards, none empty, each in the order of its ids.
  Shards plan(Strategy strategy, std::size_t count) const;

  // The shard count. For a target, the fewest with which `balanced` meets it or comes closest.
  std::size_t count_for(const Size& size) const;

 private:
  Shards round_robin(std::size_t count) const;
  Shards balance(std::size_t count) const;
  Shards items_of(const Shards& shards_of_units) const;
  Micros slowest(const Shards& shards) const;

  const Workload& workload_;
  const Costs& costs_;
  std::vector<Unit> units_;  // in the order of their first ids
  std::size_t usable_ = 0;   // with more shards, some must be empty
};

}  // namespace tspec::alloc
