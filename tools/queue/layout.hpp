// What the first job of a build puts into the queue.
#pragma once

#include <set>

#include "runtime/plan/plan.hpp"
#include "tools/allocation/workload.hpp"

namespace tspec::queue {

using UnitId = std::size_t;
// Tests that go to one job together, as indices into the plan.
using Unit = std::vector<std::size_t>;

// Units that need the same things wait in one lane, so a job passes over all of them at once if it
// cannot take the first.
struct Lane {
  bool is_serial = false;
  std::set<std::string> locks;
  std::optional<std::size_t> group;  // a suite with a PARALLELISM
  std::size_t cap = 0;               // that PARALLELISM
  std::set<std::size_t> setups;      // builds and services

  auto operator<=>(const Lane&) const = default;
};

struct QueuedUnit {
  UnitId id;
  alloc::Micros time;
  std::size_t lane;
  std::size_t size;
};

struct Layout {
  std::vector<QueuedUnit> units;  // longest first
  std::vector<Lane> lanes;
  std::vector<alloc::Micros> setup_times;
  std::vector<std::vector<std::string>> test_ids;  // by UnitId
};

// By UnitId, which does not depend on the order of the tests.
std::vector<Unit> units_of(const alloc::Workload& workload);

Layout layout_of(const Plan& plan, const alloc::Workload& workload, const alloc::Costs& costs);

}  // namespace tspec::queue
