#include "tools/selection/pattern_index.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "base/strings.hpp"

namespace tspec {
namespace {

std::string_view prefix_of(std::string_view pattern) {
  return pattern.substr(0, pattern.find_first_of("*?[\\"));
}

// Leaves out all from the first bracket or escape to the last. There is at least one, maybe empty.
std::vector<std::string_view> literals_of(std::string_view pattern) {
  std::vector<std::string_view> ends = {pattern.substr(0, pattern.find_first_of("[\\"))};
  if (ends[0].size() < pattern.size())
    ends.push_back(pattern.substr(pattern.find_last_of("[]\\") + 1));
  std::vector<std::string_view> literals;
  for (const std::string_view end : ends) {
    for (const std::string_view part : split(end, "*"))
      std::ranges::copy(split(part, "?"), std::back_inserter(literals));
  }
  return literals;
}

}  // namespace

bool matches_path(const std::string& pattern, const std::string& path) {
  return fnmatch(pattern.c_str(), path.c_str(), FNM_LEADING_DIR) == 0;
}

bool matches_change(const std::string& pattern, const std::string& path) {
  if (matches_path(pattern, path)) return true;
  if (!path.ends_with('/')) return false;
  const std::string_view prefix = prefix_of(pattern);
  return path == "./" || prefix.starts_with(path) ||
         (prefix.size() < pattern.size() && path.starts_with(prefix));
}

PatternIndex::PatternIndex(const Patterns& patterns) {
  std::unordered_map<std::string_view, std::size_t> counts = {{"", patterns.size()}};
  for (const std::string* pattern : patterns) {
    for (const std::string_view literal : literals_of(*pattern)) ++counts[literal];
  }
  for (const std::string* pattern : patterns) {
    const std::string_view rarest = std::ranges::min(
        literals_of(*pattern), {},
        [&](std::string_view literal) { return std::pair(counts[literal], -std::ssize(literal)); });
    by_literal_[rarest].push_back(pattern);
    literal_sizes_.insert(rarest.size());
    by_prefix_[prefix_of(*pattern)].push_back(pattern);
  }
}

PatternIndex::Patterns PatternIndex::matching(const std::string& path) const {
  Patterns found = path.ends_with('/') ? candidates_for_folder(path) : candidates_for_file(path);
  std::erase_if(found, [&](const std::string* pattern) { return !matches_change(*pattern, path); });
  return found;
}

PatternIndex::Patterns PatternIndex::candidates_for_file(std::string_view path) const {
  std::set<const Patterns*> groups;
  Patterns found;
  for (const std::size_t size : literal_sizes_) {
    for (std::size_t start = 0; start + size <= path.size(); ++start) {
      const auto entry = by_literal_.find(path.substr(start, size));
      if (entry != by_literal_.end() && groups.insert(&entry->second).second)
        std::ranges::copy(entry->second, std::back_inserter(found));
    }
  }
  return found;
}

PatternIndex::Patterns PatternIndex::candidates_for_folder(std::string_view folder) const {
  if (folder == "./") folder = "";
  Patterns found;
  for (std::size_t size = 0; size < folder.size(); ++size) {
    if (const auto entry = by_prefix_.find(folder.substr(0, size)); entry != by_prefix_.end())
      std::ranges::copy(entry->second, std::back_inserter(found));
  }
  for (auto entry = by_prefix_.lower_bound(folder);
       entry != by_prefix_.end() && entry->first.starts_with(folder); ++entry)
    std::ranges::copy(entry->second, std::back_inserter(found));
  return found;
}

}  // namespace tspec
