// Lists the tests in a JSON or JUnit report, regardless of their results.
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

}  // namespace tspec
