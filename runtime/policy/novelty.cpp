#include "runtime/policy/novelty.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {

KnownIds read_known_ids(std::string_view text) {
  constexpr std::size_t kHashLength = 16;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  KnownIds known;
  const std::string lines = replace_all(text, "\r", "\n");
  for (std::string_view line : split(lines, "\n")) {
    line = trim(line);
    if (line.find_first_not_of("0123456789abcdef") == kHashLength && line[kHashLength] == ' ') {
      line.remove_prefix(kHashLength + 1);
    }
    if (!line.empty()) known.emplace(line);
  }
  return known;
}

bool is_new(const TestIdentity& test, const KnownIds& known) {
  return !known.contains(visible_line(test.id));
}

std::string why_not_detect(const std::vector<Test>& tests, const KnownIds& known) {
  constexpr std::size_t kFew = 30;
  if (known.empty()) return "no test is known yet";
  const std::size_t fresh =
      std::ranges::count_if(tests, [&](const Test& test) { return is_new(test.identity, known); });
  if (fresh <= kFew || fresh * 100 <= tests.size() * kFew) return "";
  return fmt::format("{} of {} tests are new", fresh, tests.size());
}

}  // namespace tspec
