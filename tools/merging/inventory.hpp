// Lists and compares the tests in JSON or JUnit reports, regardless of their results.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tspec {

struct TestKey {
  std::string hash;
  std::string suite;
  std::string name;
  std::string file;

  auto operator<=>(const TestKey&) const = default;
};

struct ReportedTest {
  TestKey key;
  std::map<std::string, std::string> metadata;
  bool was_cancelled = false;
};

// The JUnit of any runner will do. Throws std::invalid_argument.
std::vector<ReportedTest> read_inventory(const std::string& name, std::string_view text);

struct Inventory {
  std::string name;
  std::vector<ReportedTest> tests;
};

// A line for each difference. Metadata whose name matches one of `ignored` does not count.
std::vector<std::string> compare_inventories(const Inventory& first, const Inventory& second,
                                             const std::vector<std::string>& ignored);

}  // namespace tspec
