// Reads what scripts/sitecustomize.py has saved, and asks coverage.py which lines hold code.
#include <fmt/core.h>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "tools/coverage/external_tools.hpp"
#include "tools/coverage/folders.hpp"
#include "tools/coverage/lcov_reader.hpp"
#include "tools/coverage/readers.hpp"
#include "tools/coverage/scripts.hpp"

namespace tspec::coverage {
namespace {

namespace fs = std::filesystem;

// One that has measured a test, and so has coverage.py.
std::string measuring_interpreter(const Layout& layout) {
  for (const fs::path& marker : files_in(layout.python_counts, ".ended")) {
    if (std::string program = read_file(marker, SIZE_MAX); fs::exists(program)) return program;
  }
  return "python3";
}

CountsByPath ask_coverage_py(const Layout& layout, const fs::path& root,
                             const CountsByPath& executed) {
  std::string input;
  for (const auto& [source, lines] : executed) {
    input += (root / source).native() + '\0';
    input += join(lines, " ", [](const auto& line) { return std::to_string(line.first); }) + '\0';
  }
  const std::string base = layout.top + "/export";
  create_file(base + ".py", kPythonExport, 0600);
  create_file(base + ".lines", input, 0600);
  run_tool({measuring_interpreter(layout), "-B", base + ".py", base + ".lines", base + ".lcov"},
           root);
  return read_lcov(read_file(base + ".lcov", SIZE_MAX));
}

void warn_of_unmeasured_pythons(const Layout& layout, ProjectCounts& project) {
  for (const fs::path& failure : files_in(layout.python_counts, ".failed"))
    project.warn(read_file(failure, SIZE_MAX), {Language::Python});
  if (!files_in(layout.python_counts, ".started").empty())
    project.warn("a Python process was killed or crashed before it saved its counts");
}

}  // namespace

void read_python_counts(const Layout& layout, ProjectCounts& project) try {
  CountsByPath executed;
  for (const fs::path& file : files_in(layout.python_counts, ".lcov")) {
    for (auto& [path, lines] : read_lcov(read_file(file, SIZE_MAX))) {
      if (const auto source = project.source_of(path)) executed[*source].merge(lines);
    }
  }
  if (!executed.empty() || project.uses(Language::Python))
    warn_of_unmeasured_pythons(layout, project);
  if (executed.empty()) return;
  for (const auto& [path, lines] : ask_coverage_py(layout, project.root(), executed)) {
    const auto source = project.source_of(project.root() / path);
    if (source && executed.erase(*source) > 0) project.add(*source, lines);
  }
  for (const auto& [source, lines] : executed)
    project.leave_unmeasured(source, "coverage.py omits it, or cannot parse it");
} catch (const std::runtime_error& error) {
  project.warn(fmt::format("coverage.py, 6.3 or later, must write the report: {}", error.what()),
               {Language::Python});
}

}  // namespace tspec::coverage
