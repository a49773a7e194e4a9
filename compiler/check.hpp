// The compiler's front end: loads and type-checks suites, and lowers them to a Program.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "compiler/load/disk.hpp"
#include "compiler/program.hpp"

namespace tspec {

// All paths are absolute.
struct CheckRequest {
  std::filesystem::path root;
  std::filesystem::path working_folder;
  std::filesystem::path project_file;  // empty if there is none
  std::vector<std::filesystem::path> suites;
  // The suites that were named only as FILE:LINE, with those lines.
  std::multimap<std::filesystem::path, std::size_t> lines;
  // All suites of the project. A file's stem names its suite only if it is unique among these.
  std::vector<std::filesystem::path> all_suites;
  // Further files in which EXTENDS may look for a suite. Called only if there is an EXTENDS.
  std::function<std::vector<std::filesystem::path>()> neighbours;
  std::vector<std::string> modules;                          // --use
  std::map<std::string, std::string, std::less<>> settings;  // --set
  std::int64_t now = 0;                 // Unix time, for warnings about FLAKY expiry
  bool creates_expected_files = false;  // --update
  bool caches_all = false;              // --cache
  bool observes_all = false;            // even what is never cached
};

// The program is fit to run only if no error was reported.
std::unique_ptr<Program> check(const CheckRequest& request, const Disk& disk,
                               Diagnostics& diagnostics);

// The DISCOVER patterns of a project file. Its mistakes are left for check() to report.
std::vector<std::string> discovery_patterns(const std::filesystem::path& project_file,
                                            const Disk& disk);

}  // namespace tspec
