// Picks the line of the output that most resembles the one a test wanted.
#include "runtime/matching/line_search.hpp"

#include <cstdint>
#include <vector>

#include "base/strings.hpp"
#include "runtime/matching/text.hpp"

namespace tspec::matching {
namespace {

// Each pair of neighbouring bytes as a number; the two ends pair with a newline.
template <typename Visit>
void for_each_pair(std::string_view line, const Visit& visit) {
  std::size_t previous = '\n';
  for (const unsigned char byte : line) {
    visit(previous << 8 | byte);
    previous = byte;
  }
  visit(previous << 8 | '\n');
}

}  // namespace

// Lines are ranked by the share of byte pairs that they have in common with `wanted` (Dice's
// coefficient). Edit distance would rank much the same, at a quadratic cost.
std::size_t nearest_line(std::string_view output, std::string_view wanted) {
  // Goes below zero while a line holds a pair more often than `wanted` does.
  std::vector<std::int32_t> unclaimed(std::size_t{1} << 16);
  const auto release = [&](std::size_t pair) { ++unclaimed[pair]; };
  for_each_pair(wanted, release);

  std::size_t best = 0;
  double best_score = -1;
  for (std::string_view rest = output; !rest.empty();) {
    const std::size_t begin = output.size() - rest.size();
    const std::string_view line = trim(take_line(rest));
    if (line.empty()) continue;
    std::size_t shared = 0;
    for_each_pair(line, [&](std::size_t pair) { shared += unclaimed[pair]-- > 0 ? 1 : 0; });
    for_each_pair(line, release);
    const double score =
        static_cast<double>(shared) / static_cast<double>(line.size() + wanted.size() + 2);
    if (score > best_score) {
      best_score = score;
      best = begin;
    }
  }
  return best;
}

}  // namespace tspec::matching
