// Longest-processing-time-first packing of units into shards, with shared set-ups and group caps.
#pragma once

#include <set>

#include "tools/allocation/workload.hpp"

namespace tspec::alloc {

// Tests that must go to the same shard.
struct Unit {
  std::vector<std::size_t> items;
  Micros time = 0;
  std::optional<std::size_t> group;
  std::set<std::size_t> setups;
};

Micros setup_time(const Unit& unit, const std::vector<Micros>& setups);

// `count` shards of units. One stays empty only where using it would repeat a set-up for no gain.
// Ties go to the earlier unit.
Shards pack(const std::vector<Unit>& units, const std::vector<std::size_t>& caps,
            const std::vector<Micros>& setups, std::size_t count);

}  // namespace tspec::alloc
