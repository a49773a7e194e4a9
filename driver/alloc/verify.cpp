// tspec alloc verify
#include <fmt/core.h>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "driver/alloc/commands.hpp"
#include "driver/input.hpp"
#include "tools/merging/inventory.hpp"
#include "tools/reports/json_reader.hpp"

namespace tspec {
namespace {

Inventory read_set(const std::string& path) {
  Inventory set{path};
  for (const std::string& file : find_reports({path}, {".json", ".xml"})) {
    std::ranges::move(read_inventory(file, read_file(file, kLargestReport)),
                      std::back_inserter(set.tests));
  }
  return set;
}

}  // namespace

Judgement alloc_verify(const std::string& first, const std::string& second,
                       const std::vector<std::string>& ignored) {
  const Inventory set = read_set(first);
  const std::vector<std::string> differences = compare_inventories(set, read_set(second), ignored);
  std::string text;
  for (const std::string& line : differences) text += line + "\n";
  text += differences.empty() ? fmt::format("the same {}, with the same metadata\n",
                                            counted(set.tests.size(), "test"))
                              : counted(differences.size(), "difference") + "\n";
  return {text, differences.empty()};
}

}  // namespace tspec
