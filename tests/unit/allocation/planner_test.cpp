// Properties of plans, on seeded random workloads.
#include "tools/allocation/planner.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

namespace tspec::alloc {
namespace {

constexpr unsigned kSeeds = 1000;

struct Case {
  Workload workload;
  Costs costs;
  std::size_t count = 1;
};

// Suites of every kind, with times that tie, are zero, or differ by orders of magnitude.
Case random_case(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::size_t limit) -> std::size_t { return random() % limit; };
  const auto time = [&] { return static_cast<Micros>(below(4) << below(20)); };
  Case made{.costs = {.overhead = time()}, .count = 1 + below(12)};
  for (std::size_t setups = below(4); setups > 0; --setups) {
    made.workload.setups.emplace_back("BUILD");
    made.costs.setups.push_back(time());
  }
  for (std::size_t suite = below(7); suite > 0; --suite) {
    const std::size_t cells = below(2) * below(4);
    std::optional<std::size_t> group;
    if (below(3) == 0) {
      group = made.workload.caps.size();
      made.workload.caps.push_back(1 + below(4));
    }
    for (std::size_t test = 1 + below(12); test > 0; --test) {
      // The ids of different suites interleave.
      Item item{std::to_string(below(10)) + "." + std::to_string(suite * 100 + test), {}, group};
      if (cells > 0) item.cell = suite * 10 + below(cells);
      for (std::size_t setup = 0; setup < made.workload.setups.size(); ++setup) {
        if ((suite + setup) % 3 == 0 || below(10) == 0) item.setups.push_back(setup);
      }
      made.workload.items.push_back(item);
      made.costs.items.push_back(time());
    }
  }
  return made;
}

using Ids = std::vector<std::vector<std::string>>;

Ids ids_in(const Case& given, Strategy strategy) {
  Ids ids;
  for (const auto& shard : Planner(given.workload, given.costs).plan(strategy, given.count)) {
    ids.emplace_back();
    for (const std::size_t item : shard) ids.back().push_back(given.workload.items[item].id);
  }
  return ids;
}

Micros slowest(const Case& given, Strategy strategy) {
  const Shards shards = Planner(given.workload, given.costs).plan(strategy, given.count);
  return shards.empty() ? 0 : std::ranges::max(shard_times(given.workload, given.costs, shards));
}

void expect_partition(const Case& given, const Shards& shards) {
  std::vector<std::size_t> placed;
  std::map<std::size_t, std::set<std::size_t>> of_cell;
  std::map<std::size_t, std::set<std::size_t>> of_group;
  for (std::size_t shard = 0; shard < shards.size(); ++shard) {
    EXPECT_FALSE(shards[shard].empty());
    for (const std::size_t position : shards[shard]) {
      const Item& item = given.workload.items.at(position);
      placed.push_back(position);
      if (item.cell) of_cell[*item.cell].insert(shard);
      if (item.group) of_group[*item.group].insert(shard);
    }
  }
  std::vector<std::size_t> all(given.workload.items.size());
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sort(placed);
  EXPECT_EQ(placed, all);
  EXPECT_LE(shards.size(), given.count);
  for (const auto& [cell, used] : of_cell) EXPECT_EQ(used.size(), 1);
  for (const auto& [group, used] : of_group) EXPECT_LE(used.size(), given.workload.caps[group]);
}

TEST(Planner, ShardsPartitionTheSelection) {
  for (unsigned seed = 0; seed < kSeeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const Case given = random_case(seed);
    const Planner planner(given.workload, given.costs);
    const Shards legacy = planner.plan(Strategy::Legacy, given.count);
    const Shards balanced = planner.plan(Strategy::Balanced, given.count);
    expect_partition(given, legacy);
    expect_partition(given, balanced);
    if (given.workload.caps.empty())
      EXPECT_EQ(legacy.size(), std::min(given.count, planner.unit_count()));
    if (given.workload.setups.empty()) EXPECT_EQ(balanced.size(), legacy.size());
  }
}

TEST(Planner, OrderAndNumberingMakeNoDifference) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    const Case given = random_case(seed);
    Case mirrored = given;
    std::ranges::reverse(mirrored.workload.items);
    std::ranges::reverse(mirrored.workload.caps);
    std::ranges::reverse(mirrored.costs.items);
    std::ranges::reverse(mirrored.costs.setups);
    for (Item& item : mirrored.workload.items) {
      if (item.cell) item.cell = 1000 - *item.cell;
      if (item.group) item.group = given.workload.caps.size() - 1 - *item.group;
      for (std::size_t& setup : item.setups) setup = given.workload.setups.size() - 1 - setup;
    }
    for (const Strategy strategy : kStrategies)
      ASSERT_EQ(ids_in(given, strategy), ids_in(mirrored, strategy)) << seed;
  }
}

TEST(Planner, BalancedIsNeverExpectedToBeSlower) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    const Case given = random_case(seed);
    ASSERT_LE(slowest(given, Strategy::Balanced), slowest(given, Strategy::Legacy)) << seed;
  }
}

TEST(Planner, ATargetThatCanBeMetIsMet) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    Case given = random_case(seed);
    const Micros target = slowest(given, Strategy::Balanced);
    if (target == given.costs.overhead) continue;
    given.count = Planner(given.workload, given.costs).count_for({.target = target});
    ASSERT_LE(slowest(given, Strategy::Balanced), target) << seed;
  }
}

TEST(Planner, AFaultyPlanIsRefused) {
  const Workload workload{{{"a", 0}, {"b", 0}, {"c", {}, 0}, {"d", {}, 0}}, {1}};
  EXPECT_NO_THROW(require_partition(workload, {{0, 1}, {2, 3}}));
  for (const Shards& shards : std::vector<Shards>{{{0, 1}, {2}},
                                                  {{0, 1}, {2, 3, 3}},
                                                  {{0, 1, 2, 3}, {}},
                                                  {{0}, {1, 2, 3}},
                                                  {{0, 1, 2}, {3}}})
    EXPECT_THROW(require_partition(workload, shards), std::logic_error);
}

}  // namespace
}  // namespace tspec::alloc
