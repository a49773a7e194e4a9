// The tests to divide among shards, and their estimated costs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::alloc {

// Plans are computed in whole microseconds, so that no machine rounds them differently.
using Micros = std::int64_t;
inline constexpr Micros kSecond = 1'000'000;

// Limits that keep every sum from overflowing.
inline constexpr double kMostSeconds = 1e6;
inline constexpr std::size_t kMostItems = 1'000'000;
inline constexpr std::size_t kMostShards = 10'000;

inline double seconds_of(Micros time) { return static_cast<double>(time) / kSecond; }

// A test, or a bare id. Its numbers only tell things apart: renumbering them changes no plan.
struct Item {
  std::string id;
  std::optional<std::size_t> cell;   // items of one cell are one unit
  std::optional<std::size_t> group;  // index into `caps`; the same for a whole cell
  std::vector<std::size_t> setups;   // indices into Workload::setups
  bool is_skipped = false;           // on every machine, so it takes no time
};

struct Workload {
  std::vector<Item> items;
  std::vector<std::size_t> caps;    // over how many shards each group may spread
  std::vector<std::string> setups;  // builds and services, by their names in a model
};

// A set-up's name in the model: the BUILD's text or "SERVICE name", with whitespace normalised.
std::string setup_name(std::string_view written);

// Indexed like the workload's items and set-ups.
struct Costs {
  std::vector<Micros> items;
  std::vector<Micros> setups;  // once on each shard that needs it
  Micros overhead = 0;         // once on each shard
};

// For each shard, the indices of its items or units.
using Shards = std::vector<std::vector<std::size_t>>;

// How long each shard of items takes.
std::vector<Micros> shard_times(const Workload& workload, const Costs& costs, const Shards& shards);

// Throws std::logic_error unless every item is there once, no shard is empty, no cell is split and
// no group is over its cap.
void require_partition(const Workload& workload, const Shards& shards);

// A digest of which ids are on which shard.
std::string digest_of(const Workload& workload, const Shards& shards);

}  // namespace tspec::alloc
