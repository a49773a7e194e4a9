// The formats in which a finished run is written.
#pragma once

#include <functional>
#include <string>

#include "runtime/results/result.hpp"

namespace tspec {

struct ReportOptions {
  // Off by default: reports get uploaded, and what a passing test printed may be secret.
  bool includes_passing_output = false;
  bool is_compact = false;  // JSON on one line
};

// A finished run as JSON for programs; docs/reports.md lists the fields.
std::string json_report(const RunResult& run, const ReportOptions& options);

// A finished run as JUnit XML for CI services.
std::string junit_report(const RunResult& run, const ReportOptions& options);

// A finished run as TAP version 13.
std::string tap_report(const RunResult& run, const ReportOptions& options);

// A finished run as one web page that needs no other file.
std::string html_report(const RunResult& run, const ReportOptions& options);

// The line coverage of a finished run as an LCOV tracefile.
std::string lcov_report(const RunResult& run, const ReportOptions& options);

// `path_of` gives a file's path from the repository's root, or "" if it is not in the repository.
std::string github_annotations(const RunResult& run,
                               const std::function<std::string(const std::string&)>& path_of);

}  // namespace tspec
