// tspec alloc verify
#include <fmt/core.h>

#include "base/files.hpp"
#include "cli/alloc/request.hpp"
#include "cli/reports/report_inputs.hpp"
#include "cli/stream.hpp"
#include "cli/workspace.hpp"
#include "tools/merging/comparison.hpp"
#include "tools/merging/read_report.hpp"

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

int alloc_verify(const AllocRequest& request) {
  const Inventory first = read_set(request.first);
  const std::vector<std::string> differences =
      compare_inventories(first, read_set(request.second), request.ignored);
  std::string text;
  for (const std::string& line : differences) text += line + "\n";
  text += differences.empty() ? fmt::format("the same {}, with the same metadata\n",
                                            counted(first.tests.size(), "test"))
                              : counted(differences.size(), "difference") + "\n";
  standard_output().write(text);
  return differences.empty() ? kAllWell : kTestFailed;
}

}  // namespace tspec
