#include "cli/editing/fmt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "cli/input.hpp"
#include "cli/project.hpp"
#include "cli/stream.hpp"
#include "grammar/format.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// What `tspec run` would read there: the suites, and the project files inside the folder.
std::set<fs::path> files_under(const fs::path& folder) {
  const std::optional<fs::path> root = find_project(folder);
  const std::vector<fs::path> suites =
      root ? discover(folder, *root, discovery_patterns(*root / kProjectFile, real_disk()))
           : discover(folder, fs::current_path(), {});
  std::set<fs::path> files(suites.begin(), suites.end());
  if (root == folder) files.insert(folder / kProjectFile);
  for (const fs::path& suite : suites) {
    const std::optional<fs::path> own = find_project(suite.parent_path());
    if (own && own != root) files.insert(*own / kProjectFile);
  }
  return files;
}

std::vector<std::string> files_named(std::vector<std::string> paths) {
  const fs::path here = fs::current_path();
  if (paths.empty()) paths.push_back(find_project(here).value_or(here));
  std::vector<std::string> files;
  std::set<fs::path> seen;
  const auto add = [&](const std::string& file) {
    if (seen.insert(real_disk().identity(file)).second) files.push_back(file);
  };
  for (const std::string& path : paths) {
    if (path.empty()) throw Refusal("a path is empty; is a variable unset?");
    if (std::error_code unreadable; !fs::is_directory(path, unreadable)) {
      add(path);
      continue;
    }
    for (const fs::path& file : files_under(fs::canonical(path)))
      add(file.lexically_relative(here));
  }
  if (files.empty())
    throw Refusal("found no suite; `tspec init` writes a first one", kNothingSelected);
  return files;
}

// GitHub's runner obeys a line that starts with "::".
std::string shown_path(const std::string& path) {
  return trim(path).starts_with("::") ? "./" + path : path;
}

// Throws Refusal, after printing the diagnostics.
std::string formatted(const SourceFile& file) {
  Diagnostics diagnostics;
  if (auto text = format_safely(file, diagnostics)) return std::move(*text);
  OutputStream& stream = standard_error();
  for (const Diagnostic& diagnostic : diagnostics.sorted())
    stream.write(render(diagnostic, stream.palette()) + "\n");
  throw Refusal(fmt::format("{} has errors, so it was not formatted", file.name()));
}

int compare(const SourceFile& file, std::string_view wanted) {
  if (file.text() == wanted) return kAllWell;
  const auto offset = std::ranges::mismatch(file.text(), wanted).in1 - file.text().begin();
  standard_output().write(fmt::format("{}:{}: not formatted\n",
                                      printable_line(shown_path(file.name())),
                                      file.position(offset).line));
  return kTestFailed;
}

int format_file(const std::string& path, bool only_checks) {
  const SourceFile file(path, real_disk().read(path));
  const std::string text = formatted(file);
  if (only_checks || text == file.text()) return compare(file, text);
  if (names_descriptor(path)) throw Refusal("write `-` for stdin");
  rewrite_file(path, text, [&] { return real_disk().read(path) == file.text(); });
  standard_output().write(fmt::format("formatted {}\n", printable_line(path)));
  return kAllWell;
}

}  // namespace

int fmt_command(const std::vector<std::string>& paths, bool only_checks) {
  if (std::ranges::count(paths, "-") > 0) {
    if (paths.size() > 1) throw Refusal("`-` is stdin, and cannot stand beside other paths");
    const SourceFile file("<stdin>", read_stream("-", kMaxFileBytes));
    const std::string text = formatted(file);
    if (only_checks) return compare(file, text);
    standard_output().write(text);
    return kAllWell;
  }
  int worst = kAllWell;
  for (const std::string& path : files_named(paths)) {
    try {
      worst = std::max(worst, format_file(path, only_checks));
    } catch (const std::exception& error) {
      complain("error", error.what());
      worst = kBadInput;
    }
  }
  return worst;
}

}  // namespace tspec
