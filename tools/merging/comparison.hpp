// Whether two sets of reports hold the same tests, as often, with the same metadata.
#pragma once

#include <string>
#include <vector>

#include "tools/merging/inventory.hpp"

namespace tspec {

struct Inventory {
  std::string name;
  std::vector<ReportedTest> tests;
};

// A line for each difference. Metadata whose name matches one of `ignored` does not count.
std::vector<std::string> compare_inventories(const Inventory& first, const Inventory& second,
                                             const std::vector<std::string>& ignored);

}  // namespace tspec
