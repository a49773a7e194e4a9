// The fewest insertions and deletions that turn one list of lines into another.
#include "runtime/matching/diff.hpp"

#include <array>
#include <unordered_map>

namespace tspec::matching {
namespace {

constexpr int kMostEdits = 2000;
constexpr long kMostComparisons = 20'000'000;

using Ids = std::vector<int>;
using Pairs = std::vector<std::pair<int, int>>;

// Myers's O(ND) algorithm. Gives the places of the common items, last first.
Pairs common_items(const Ids& from, const Ids& to, bool& is_whole) {
  const auto width = static_cast<int>(from.size());
  const auto height = static_cast<int>(to.size());
  // reach[d][i] is the furthest x that d edits get to, of which i are deletions.
  std::vector<Ids> reach;
  const auto is_deletion = [&](int d, int i) {
    return i == d || (i > 0 && reach[d - 1][i - 1] >= reach[d - 1][i]);
  };
  const auto after_edit = [&](int d, int i) {
    if (d == 0) return 0;
    return is_deletion(d, i) ? reach[d - 1][i - 1] + 1 : reach[d - 1][i];
  };
  struct {
    int d = 0, i = 0, progress = -1;
  } best;
  long comparisons = 0;
  for (int d = 0; best.progress < width + height && d <= kMostEdits; ++d) {
    reach.emplace_back(d + 1);
    for (int i = 0; i <= d; ++i) {
      int x = after_edit(d, i);
      int y = x + d - 2 * i;
      for (; x < width && y < height && from[x] == to[y]; ++x, ++y) ++comparisons;
      reach[d][i] = x;
      if (x <= width && y <= height && x + y > best.progress) best = {d, i, x + y};
    }
    if (comparisons > kMostComparisons) break;
  }
  is_whole = best.progress == width + height;
  Pairs pairs;
  for (int d = best.d, i = best.i; d >= 0; --d) {
    for (int x = reach[d][i]; x-- > after_edit(d, i);) pairs.emplace_back(x, x + d - 2 * i);
    if (d > 0 && is_deletion(d, i)) --i;
  }
  return pairs;
}

}  // namespace

EditScript edit_script(const std::vector<std::string_view>& from,
                       const std::vector<std::string_view>& to) {
  // Numbers compare in constant time. A line that only one side has cannot be common, so it is
  // left out, and any number of such lines costs nothing.
  struct Use {
    int id;
    std::array<bool, 2> is_in{};
  };
  const std::array sides = {&from, &to};
  std::unordered_map<std::string_view, Use> uses;
  std::array<Ids, 2> ids;
  std::array<std::vector<std::size_t>, 2> places;
  for (const int side : {0, 1}) {
    for (const std::string_view line : *sides[side])
      uses.try_emplace(line, Use{static_cast<int>(uses.size())}).first->second.is_in[side] = true;
  }
  for (const int side : {0, 1}) {
    for (std::size_t place = 0; place < sides[side]->size(); ++place) {
      const Use& use = uses.at((*sides[side])[place]);
      if (!use.is_in[1 - side]) continue;
      ids[side].push_back(use.id);
      places[side].push_back(place);
    }
  }
  EditScript script{};
  const Pairs pairs = common_items(ids[0], ids[1], script.is_whole);
  std::array<std::size_t, 2> done{};
  const auto change_up_to = [&](std::size_t x, std::size_t y) {
    script.signs.append(x - done[0], '-').append(y - done[1], '+');
    done = {x + 1, y + 1};
  };
  for (auto pair = pairs.rbegin(); pair != pairs.rend(); ++pair) {
    change_up_to(places[0][pair->first], places[1][pair->second]);
    script.signs += ' ';
  }
  change_up_to(from.size(), to.size());
  return script;
}

}  // namespace tspec::matching
