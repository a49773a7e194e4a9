// "Did you mean ...?"
#include "base/strings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace tspec {
namespace {

constexpr std::size_t kLongestName = 64;

// std::tolower is a call into the C library, which would take most of the time.
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool alike(char a, char b) { return lower(a) == lower(b); }

// Edits, with a swap of neighbours as one, and case as none.
std::size_t typing_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = alike(a[i - 1], b[j - 1]) ? 0 : 1;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change});
      if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view typed, const std::vector<std::string_view>& candidates,
                         std::string_view otherwise) {
  std::string_view best;
  std::size_t best_distance = std::min<std::size_t>(typed.size() / 3, 3) + 1;
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({typed.size(), candidate.size()});
    // Each letter that one has more costs an edit.
    if (longer > kLongestName || longer - shorter >= best_distance) continue;
    const std::size_t distance = typing_distance(typed, candidate);
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best.empty() ? std::string(otherwise) : fmt::format("did you mean `{}`?", best);
}

}  // namespace tspec
