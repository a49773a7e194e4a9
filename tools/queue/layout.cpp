#include "tools/queue/layout.hpp"

#include <algorithm>
#include <numeric>

#include "base/ranges.hpp"
#include "base/visible.hpp"
#include "runtime/policy/traits.hpp"
#include "tools/allocation/planner.hpp"

namespace tspec::queue {
namespace {

Lane lane_of(const Unit& unit, const Plan& plan, const alloc::Workload& workload) {
  Lane lane{.group = workload.items[unit[0]].group};
  if (lane.group) lane.cap = workload.caps[*lane.group];
  for (const std::size_t test : unit) {
    const Traits& traits = *plan.tests[test]->traits;
    lane.is_serial |= traits.is_serial;
    for (const std::string& lock : traits.locks) lane.locks.insert(visible(lock));
    lane.setups.insert(workload.items[test].setups.begin(), workload.items[test].setups.end());
  }
  return lane;
}

// Such a lock keeps nobody waiting, and would only make one more lane.
void drop_unshared_locks(std::vector<Lane>& lanes_of_units) {
  std::map<std::string, std::size_t> users;
  for (const Lane& lane : lanes_of_units) {
    for (const std::string& lock : lane.locks) ++users[lock];
  }
  for (Lane& lane : lanes_of_units)
    std::erase_if(lane.locks, [&](const std::string& lock) { return users[lock] == 1; });
}

}  // namespace

std::vector<Unit> units_of(const alloc::Workload& workload) {
  std::vector<Unit> units = alloc::items_by_unit(workload);
  for (Unit& unit : units) std::ranges::sort(unit);
  return units;
}

Layout layout_of(const Plan& plan, const alloc::Workload& workload, const alloc::Costs& costs) {
  const std::vector<Unit> units = units_of(workload);
  auto lanes = mapped(units, [&](const Unit& unit) { return lane_of(unit, plan, workload); });
  drop_unshared_locks(lanes);

  Layout layout{.setup_times = costs.setups};
  std::map<Lane, std::size_t> lane_numbers;
  for (UnitId id = 0; id < units.size(); ++id) {
    const auto [lane, is_new] = lane_numbers.try_emplace(lanes[id], layout.lanes.size());
    if (is_new) layout.lanes.push_back(lanes[id]);
    alloc::Micros time = 0;
    for (const std::size_t test : units[id]) time += costs.items[test];
    layout.units.push_back({id, time, lane->second, units[id].size()});
    layout.test_ids.push_back(
        mapped(units[id], [&](std::size_t test) { return workload.items[test].id; }));
  }
  std::ranges::sort(layout.units, {}, [&](const QueuedUnit& unit) {
    return std::pair(-unit.time, units[unit.id][0]);
  });
  return layout;
}

}  // namespace tspec::queue
