// The formats of report files: how each is written, and how an earlier one is recognised.
#pragma once

#include <string>
#include <string_view>

#include "runtime/results/result.hpp"
#include "tools/reports/formats.hpp"

namespace tspec {

struct ReportFormat {
  std::string_view option;
  std::string_view name;
  std::string (*render)(const RunResult&, const ReportOptions&);
  // `start` is the start of a file, without its blank space.
  bool (*recognises)(std::string_view start);

  // Whether tspec wrote this file, in this format. Throws std::system_error.
  bool wrote(const std::string& path) const;
  // Whether a report may go there without loss: the file is new, empty or an earlier report.
  bool may_replace(const std::string& path) const;
};

extern const ReportFormat kJsonFormat;
extern const ReportFormat kJunitFormat;
extern const ReportFormat kHtmlFormat;
extern const ReportFormat kTapFormat;
extern const ReportFormat kLcovFormat;

bool is_shard_report(const std::string& path);

}  // namespace tspec
