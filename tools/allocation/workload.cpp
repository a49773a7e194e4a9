#include "tools/allocation/workload.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::alloc {

std::string setup_name(std::string_view written) {
  std::istringstream words(replace_all(visible(written), "\\r", ""));
  return join({std::istream_iterator<std::string>(words), {}}, " ");
}

std::vector<Micros> shard_times(const Workload& workload, const Costs& costs,
                                const Shards& shards) {
  std::vector<Micros> times;
  for (const auto& shard : shards) {
    Micros& time = times.emplace_back(costs.overhead);
    std::set<std::size_t> done;
    for (const std::size_t item : shard) {
      time += costs.items[item];
      for (const std::size_t setup : workload.items[item].setups) {
        if (done.insert(setup).second) time += costs.setups[setup];
      }
    }
  }
  return times;
}

void require_partition(const Workload& workload, const Shards& shards) {
  const auto require = [](bool holds, const char* otherwise) {
    if (!holds) throw std::logic_error(std::string("a bug in tspec: the plan ") + otherwise);
  };
  std::vector<bool> is_placed(workload.items.size());
  std::map<std::size_t, std::size_t> shard_of_cell;
  std::map<std::size_t, std::set<std::size_t>> shards_of_group;
  for (std::size_t shard = 0; shard < shards.size(); ++shard) {
    require(!shards[shard].empty(), "has an empty shard");
    for (const std::size_t position : shards[shard]) {
      require(!is_placed.at(position), "repeats a unit");
      is_placed[position] = true;
      const Item& item = workload.items[position];
      if (item.cell) {
        require(shard_of_cell.emplace(*item.cell, shard).first->second == shard,
                "splits what is TOGETHER");
      }
      if (item.group) shards_of_group[*item.group].insert(shard);
    }
  }
  require(std::ranges::count(is_placed, false) == 0, "loses a unit");
  for (const auto& [group, used] : shards_of_group)
    require(used.size() <= workload.caps[group], "exceeds a PARALLELISM");
}

std::string digest_of(const Workload& workload, const Shards& shards) {
  Digest digest;
  for (const auto& shard : shards) {
    digest.add(std::to_string(shard.size()));
    for (const std::size_t item : shard) digest.add(workload.items[item].id);
  }
  return digest.hex();
}

}  // namespace tspec::alloc
