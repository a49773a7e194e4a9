#include "tools/allocation/packing.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>
#include <span>
#include <tuple>
#include <unordered_set>

namespace tspec::alloc {
namespace {

// The search for the least limit ends when it is known to one part in this many.
constexpr Micros kPrecision = 200;

// Something that a shard takes on with its first unit that has it: a set-up, a capped group, or one
// combination of those. Its place in a list is its number.
struct SharedCost {
  Micros time = 0;
  std::size_t most_shards = kMostShards;
};

struct Piece {
  std::size_t unit;
  Micros time;
  std::vector<std::size_t> shared_costs;
  std::optional<std::size_t> group;  // one of them
  Micros alone = 0;                  // its time on an empty shard
  Micros urgency = 0;
  std::size_t first_of_group = 0;
};

struct Problem {
  std::vector<SharedCost> shared_costs;
  std::vector<Piece> pieces;  // in the order in which they are placed
  std::size_t count;
};

// One pass. While a piece can end within the limit, it goes where it adds the least set-up;
// otherwise, where it ends first.
class Packing {
 public:
  Packing(const Problem& problem, Micros limit)
      : shared_costs_(problem.shared_costs),
        shards_(problem.count),
        times_(problem.count),
        holders_(shared_costs_.size()) {
    for (std::size_t shard = 0; shard < problem.count; ++shard) all_.push(load_of(shard));
    for (const Piece& piece : problem.pieces) place(piece, best_shard(piece, limit));
  }

  Micros slowest() const { return std::ranges::max(times_); }
  Micros total() const { return std::reduce(times_.begin(), times_.end()); }
  std::pair<Micros, Micros> cost() const { return {slowest(), total()}; }
  const Shards& shards() const { return shards_; }

 private:
  using Load = std::tuple<Micros, std::size_t, std::size_t>;  // time, units, shard
  using Heap = std::priority_queue<Load, std::vector<Load>, std::greater<>>;

  struct Holders {
    Heap heap;
    std::unordered_set<std::size_t> shards;
  };

  Load load_of(std::size_t shard) const { return {times_[shard], shards_[shard].size(), shard}; }

  // Loads only grow, so an entry needs refreshing only when it comes to the top.
  std::size_t lightest(Heap& heap) const {
    for (;;) {
      const Load now = load_of(std::get<2>(heap.top()));
      if (now == heap.top()) return std::get<2>(now);
      heap.pop();
      heap.push(now);
    }
  }

  bool admits(std::size_t group, std::size_t shard) const {
    const auto& used = holders_[group].shards;
    return used.size() < shared_costs_[group].most_shards || used.contains(shard);
  }

  std::size_t best_shard(const Piece& piece, Micros limit) {
    std::optional<std::tuple<bool, Micros, Micros, std::size_t, std::size_t>> best;
    const auto consider = [&](Heap& heap) {
      if (heap.empty()) return;
      const std::size_t shard = lightest(heap);
      if (piece.group && !admits(*piece.group, shard)) return;
      Micros added = 0;
      for (const std::size_t shared : piece.shared_costs)
        added += holders_[shared].shards.contains(shard) ? 0 : shared_costs_[shared].time;
      const Micros end = times_[shard] + added + piece.time;
      const std::tuple rank{end > limit, end > limit ? 0 : added, end, shards_[shard].size(),
                            shard};
      if (!best || rank < *best) best = rank;
    };
    consider(all_);
    for (const std::size_t shared : piece.shared_costs) consider(holders_[shared].heap);
    return std::get<4>(*best);
  }

  void place(const Piece& piece, std::size_t shard) {
    for (const std::size_t shared : piece.shared_costs) {
      if (!holders_[shared].shards.insert(shard).second) continue;
      holders_[shared].heap.push(load_of(shard));
      times_[shard] += shared_costs_[shared].time;
    }
    times_[shard] += piece.time;
    shards_[shard].push_back(piece.unit);
  }

  std::span<const SharedCost> shared_costs_;
  Shards shards_;
  std::vector<Micros> times_;
  Heap all_;
  std::vector<Holders> holders_;
};

// A capped group is in effect a few long units, so all of it is placed as early as those would be.
void put_longest_first(Problem& problem) {
  std::map<std::size_t, std::pair<std::size_t, Micros>> groups;  // its first unit, and its time
  for (const Piece& piece : problem.pieces) {
    if (piece.group)
      groups.try_emplace(*piece.group, piece.unit, 0).first->second.second += piece.time;
  }
  for (Piece& piece : problem.pieces) {
    piece.urgency = piece.alone;
    if (!piece.group) continue;
    const auto [first, time] = groups[*piece.group];
    const auto cap = static_cast<Micros>(problem.shared_costs[*piece.group].most_shards);
    piece.urgency += std::max<Micros>(time / cap - piece.time, 0);
    piece.first_of_group = first + 1;
  }
  std::ranges::sort(problem.pieces, {}, [](const Piece& piece) {
    return std::tuple(-piece.urgency, piece.first_of_group, -piece.time, piece.unit);
  });
}

Problem state_problem(const std::vector<Unit>& units, const std::vector<std::size_t>& caps,
                      const std::vector<Micros>& setups, std::size_t count) {
  Problem problem{.count = count};
  for (const Micros time : setups) problem.shared_costs.push_back({.time = time});
  for (const std::size_t cap : caps) problem.shared_costs.push_back({.most_shards = cap});
  std::vector<std::size_t> users(setups.size());
  for (const Unit& unit : units) {
    for (const std::size_t setup : unit.setups) ++users[setup];
  }
  std::map<std::vector<std::size_t>, std::size_t> combinations;
  for (const Unit& unit : units) {
    Piece piece{.unit = problem.pieces.size(), .time = unit.time, .alone = unit.time};
    for (const std::size_t setup : unit.setups) {
      // What every shard needs makes no shard better than another.
      if (users[setup] == units.size()) continue;
      piece.shared_costs.push_back(setup);
      piece.alone += setups[setup];
    }
    if (unit.group && caps[*unit.group] < count) {
      piece.group = setups.size() + *unit.group;
      piece.shared_costs.push_back(*piece.group);
    }
    if (piece.shared_costs.size() > 1) {
      const auto [entry, is_new] =
          combinations.try_emplace(piece.shared_costs, problem.shared_costs.size());
      if (is_new) problem.shared_costs.emplace_back();
      piece.shared_costs.push_back(entry->second);
    }
    problem.pieces.push_back(std::move(piece));
  }
  put_longest_first(problem);
  return problem;
}

}  // namespace

Micros setup_time(const Unit& unit, const std::vector<Micros>& setups) {
  Micros time = 0;
  for (const std::size_t setup : unit.setups) time += setups[setup];
  return time;
}

Shards pack(const std::vector<Unit>& units, const std::vector<std::size_t>& caps,
            const std::vector<Micros>& setups, std::size_t count) {
  const Problem problem = state_problem(units, caps, setups, count);
  const Packing plain(problem, -1);
  if (std::ranges::all_of(problem.pieces, [](const Piece& one) { return one.alone == one.time; }))
    return plain.shards();

  // That pass repeats each set-up on any shard that is free. Under a limit, units that share one
  // stay together for as long as they fit, so look for the least limit that can be kept.
  Packing best = plain;
  Micros low = 0;
  for (const Piece& piece : problem.pieces) low += piece.time;
  low /= static_cast<Micros>(count);
  for (Micros high = best.slowest(); high - low > high / kPrecision + 1;) {
    const Micros limit = std::midpoint(low, high);
    Packing packing(problem, limit);
    packing.slowest() <= limit ? high = packing.slowest() : low = limit;
    if (packing.cost() < best.cost()) best = std::move(packing);
  }
  // Shards that are filled to a limit leave no room for estimates to be wrong, so that has to pay.
  const bool pays = best.slowest() < plain.slowest() - plain.slowest() / 100 ||
                    best.total() < plain.total() - plain.total() / 20;
  return pays ? best.shards() : plain.shards();
}

}  // namespace tspec::alloc
