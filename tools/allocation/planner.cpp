#include "tools/allocation/planner.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace tspec::alloc {
namespace {

void sort_by_id(const Workload& workload, std::vector<std::size_t>& items) {
  std::ranges::sort(items, {}, [&](std::size_t item) {
    return std::pair(std::string_view(workload.items[item].id), item);
  });
}

}  // namespace

Shards items_by_unit(const Workload& workload) {
  std::vector<std::size_t> order(workload.items.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by_id(workload, order);

  Shards units;
  std::map<std::size_t, std::size_t> unit_of_cell;
  for (const std::size_t position : order) {
    const auto cell = workload.items[position].cell;
    const std::size_t index =
        cell ? unit_of_cell.emplace(*cell, units.size()).first->second : units.size();
    if (index == units.size()) units.emplace_back();
    units[index].push_back(position);
  }
  return units;
}

Planner::Planner(const Workload& workload, const Costs& costs)
    : workload_(workload), costs_(costs) {
  std::vector<std::size_t> units_in_group(workload.caps.size());
  for (const std::vector<std::size_t>& items : items_by_unit(workload)) {
    const auto group = workload.items[items[0]].group;
    if (!group || ++units_in_group[*group] <= workload.caps[*group]) ++usable_;
    Unit& unit = units_.emplace_back(Unit{.group = group});
    unit.items = items;
    for (const std::size_t position : items) {
      unit.time += costs.items[position];
      unit.setups.insert(workload.items[position].setups.begin(),
                         workload.items[position].setups.end());
    }
  }
}

Shards Planner::plan(Strategy strategy, std::size_t count) const {
  count = std::min(count, usable_);
  if (count == 0) return {};
  Shards shards = strategy == Strategy::Legacy ? round_robin(count) : balance(count);
  for (auto& shard : shards) sort_by_id(workload_, shard);
  require_partition(workload_, shards);
  return shards;
}

// A group that has reached its cap goes round its own shards, and does not use up a turn.
Shards Planner::round_robin(std::size_t count) const {
  struct Group {
    std::vector<std::size_t> shards;
    std::size_t turn = 0;
  };
  std::vector<Group> groups(workload_.caps.size());
  Shards shards(count);
  std::size_t turn = 0;
  for (std::size_t unit = 0; unit < units_.size(); ++unit) {
    const auto index = units_[unit].group;
    Group* group = index && workload_.caps[*index] < count ? &groups[*index] : nullptr;
    if (group && group->shards.size() == workload_.caps[*index]) {
      shards[group->shards[group->turn++ % group->shards.size()]].push_back(unit);
      continue;
    }
    if (group) group->shards.push_back(turn % count);
    shards[turn++ % count].push_back(unit);
  }
  return items_of(shards);
}

Shards Planner::balance(std::size_t count) const {
  Shards packed = items_of(pack(units_, workload_.caps, costs_.setups, count));
  // Longest first is a rule of thumb, and on a handful of units luck can beat it.
  Shards in_turn = round_robin(count);
  return slowest(in_turn) < slowest(packed) ? std::move(in_turn) : std::move(packed);
}

Shards Planner::items_of(const Shards& shards_of_units) const {
  Shards shards;
  for (const auto& units : shards_of_units) {
    if (units.empty()) continue;
    auto& items = shards.emplace_back();
    for (const std::size_t unit : units)
      items.insert(items.end(), units_[unit].items.begin(), units_[unit].items.end());
  }
  return shards;
}

Micros Planner::slowest(const Shards& shards) const {
  return std::ranges::max(shard_times(workload_, costs_, shards));
}

std::size_t Planner::count_for(const Size& size) const {
  if (size.shards) return *size.shards;
  if (units_.empty()) return 1;
  Micros total = 0;
  Micros goal = std::max<Micros>(size.target - costs_.overhead, 1);
  for (const Unit& unit : units_) {
    total += unit.time;
    goal = std::max(goal, unit.time + setup_time(unit, costs_.setups));
  }
  const auto time_on = [&](std::size_t count) { return slowest(balance(count)) - costs_.overhead; };
  const std::size_t most = std::min(usable_, kMostShards);
  // A PARALLELISM may keep the goal out of reach.
  if (!workload_.caps.empty()) goal = std::max(goal, time_on(most));

  // The answer is seldom far above the least that the total allows.
  std::size_t low = std::clamp<std::size_t>((total + goal - 1) / goal, 1, most);
  std::size_t high = low;
  for (std::size_t step = 1; high < most && time_on(high) > goal; step *= 2) {
    low = high + 1;
    high = std::min(high + step, most);
  }
  while (low < high) {
    const std::size_t middle = std::midpoint(low, high);
    time_on(middle) <= goal ? high = middle : low = middle + 1;
  }
  return high;
}

}  // namespace tspec::alloc
