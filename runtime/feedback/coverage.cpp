#include "runtime/feedback/coverage.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "runtime/feedback/afl.hpp"
#include "runtime/feedback/sancov.hpp"

namespace tspec::feedback {
namespace {

// 1, 2, 3, 4 to 7, 8 to 15, 16 to 31, 32 to 127, or more.
std::uint8_t range_of(std::uint8_t count) {
  if (count < 4) return 1U << (count - 1U);
  return count >= 128 ? 128 : 1U << std::min(static_cast<int>(std::bit_width(count)), 6);
}

}  // namespace

Coverage::Coverage(FuzzStatus& status, bool runs_programs) : status_(status) {
  if (runs_programs) afl_comparisons_.emplace(afl::kRoomForAnyVersion);
  report_to(static_cast<std::uint8_t*>(edges_.start()), &log());
}

Coverage::~Coverage() { report_to(nullptr, nullptr); }

std::vector<std::string> Coverage::variables() const {
  std::vector<std::string> all = {fmt::format("{}={}", kEdgesVariable, edges_.id()),
                                  fmt::format("AFL_MAP_SIZE={}", kMostEdges),
                                  fmt::format("{}={}", kLogVariable, log_.id())};
  if (afl_comparisons_ && log().wants_comparisons)
    all.push_back(fmt::format("{}={}", afl::kVariable, afl_comparisons_->id()));
  return all;
}

void Coverage::begin_example(bool wants_comparisons) {
  log().wants_comparisons = wants_comparisons;
  if (!wants_comparisons) return;
  log().comparisons = {};
  if (afl_comparisons_) afl::clear_comparisons(afl_comparisons_->start());
}

bool Coverage::end_example() {
  ++status_.examples;
  log().wants_comparisons = false;
  const std::size_t size = std::max(log().edges, afl_comparisons_ ? edges_.touched_size() : 0);
  if (seen_.size() < size + 8) seen_.resize(size + 8);
  auto* const counts = static_cast<std::uint8_t*>(edges_.start());
  bool is_new = false;
  for (std::size_t word = 0; word < size; word += 8) {
    std::uint64_t any = 0;
    std::memcpy(&any, counts + word, sizeof any);
    for (std::size_t edge = word; any != 0 && edge < word + 8; ++edge) {
      const std::uint8_t count = std::exchange(counts[edge], 0);
      if (count == 0 || (seen_[edge] & range_of(count))) continue;
      status_.edges += static_cast<std::uint64_t>(seen_[edge] == 0);
      seen_[edge] |= range_of(count);
      is_new = true;
    }
  }
  return is_new;
}

std::vector<ComparedPair> Coverage::comparisons() {
  std::set<ComparedPair> found;
  for (const LoggedComparison& logged : log().comparisons) {
    const auto side = [&](std::size_t i) {
      return std::string(logged.sides[i].data(),
                         std::min<std::size_t>(logged.sizes[i], logged.sides[i].size()));
    };
    if (logged.is_logged) found.insert({side(0), side(1), logged.is_of_numbers});
  }
  if (afl_comparisons_) afl::add_comparisons(afl_comparisons_->start(), found);
  return {found.begin(), found.end()};
}

}  // namespace tspec::feedback
