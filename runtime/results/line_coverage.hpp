// Which lines of the programs under test a run has reached.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace tspec {

// How often each line with code was run, by its number from 1.
using LineCounts = std::map<std::uint32_t, std::uint64_t>;

struct FileCoverage {
  LineCounts lines;
  std::string digest;               // of its text
  std::optional<std::string> text;  // a merge may not have it

  std::size_t reached() const {
    return std::ranges::count_if(lines, [](const auto& line) { return line.second > 0; });
  }
};

// Paths start at the root.
struct LineCoverage {
  std::map<std::string, FileCoverage> files;
  std::map<std::string, std::string> unmeasured;  // sources without counts, each with the reason
  std::set<std::string> warnings;                 // why counts may be missing or wrong
};

}  // namespace tspec
