// Whether two sets of reports hold the same tests, as often, with the same metadata.
#include "tools/merging/inventory.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "base/visible.hpp"

namespace tspec {
namespace {

using Metadata = std::map<std::string, std::string>;

std::string describe(const TestKey& key) {
  std::string text = key.suite + "." + key.name;
  if (!key.file.empty()) text += " in " + key.file;
  if (!key.hash.empty()) text += ", hash " + key.hash;
  return visible_line(text);
}

std::string first_difference(const Metadata& one, const Metadata& other) {
  const auto [mine, theirs] = std::ranges::mismatch(one, other);
  const bool is_mine = theirs == other.end() || (mine != one.end() && mine->first < theirs->first);
  const std::string& name = is_mine ? mine->first : theirs->first;
  const auto value_in = [&](const Metadata& metadata) {
    return metadata.contains(name) ? in_quotes(metadata.at(name)) : "absent";
  };
  return fmt::format("{} is {} and {}", visible_line(name), value_in(one), value_in(other));
}

}  // namespace

std::vector<std::string> compare_inventories(const Inventory& first, const Inventory& second,
                                             const std::vector<std::string>& ignored) {
  const auto is_ignored = [&](const auto& entry) {
    return std::ranges::any_of(ignored, [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), entry.first.c_str(), 0) == 0;
    });
  };
  std::vector<std::string> differences;
  std::map<TestKey, std::array<std::vector<Metadata>, 2>> runs;
  for (const Inventory* side : {&first, &second}) {
    if (side->tests.empty()) differences.push_back(side->name + " holds no test");
    for (const ReportedTest& test : side->tests) {
      std::erase_if(runs[test.key].at(side == &first ? 0 : 1).emplace_back(test.metadata),
                    is_ignored);
      if (test.was_cancelled)
        differences.push_back(fmt::format("cancelled in {}: {}", side->name, describe(test.key)));
    }
  }
  for (auto& [key, sides] : runs) {
    auto& [mine, theirs] = sides;
    std::ranges::sort(mine);
    std::ranges::sort(theirs);
    if (mine.empty() || theirs.empty()) {
      differences.push_back(
          fmt::format("only in {}: {}", mine.empty() ? second.name : first.name, describe(key)));
    } else if (mine.size() != theirs.size()) {
      differences.push_back(fmt::format("{} in {} and {} in {}: {}", mine.size(), first.name,
                                        theirs.size(), second.name, describe(key)));
    } else if (mine != theirs) {
      const auto [one, other] = std::ranges::mismatch(mine, theirs);
      differences.push_back(fmt::format("{}: {}", first_difference(*one, *other), describe(key)));
    }
  }
  return differences;
}

}  // namespace tspec
