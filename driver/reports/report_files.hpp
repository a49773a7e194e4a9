// Where --json, --junit, --html, --tap and --coverage go.
#pragma once

#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "driver/options.hpp"
#include "driver/reports/output_stream.hpp"
#include "driver/reports/report_formats.hpp"
#include "tools/reports/formats.hpp"

namespace tspec {

class ReportFiles {
 public:
  // Validates the paths before the run. Throws UserError if a write would fail or destroy data.
  explicit ReportFiles(const ReportPaths& paths);

  bool takes_stdout() const;
  // From now on `write` replaces earlier reports, and makes no new one.
  void keep_existing_files_only();
  // Call before the run, so that a killed run leaves no stale report.
  void empty_earlier_reports() const;
  // False, after saying why, if any could not be written.
  bool write(const RunResult& run, const ReportOptions& options, OutputStream& standard_output,
             Notices& notices) const;

 private:
  struct Report {
    std::string path;  // "-" is stdout
    const ReportFormat* format;
  };

  std::vector<Report> reports_;
};

// On a full disk an earlier report would stay and be taken for this one, so it is then removed.
// The caller has checked that the file may be replaced. Throws std::system_error.
void replace_or_remove(const std::string& path, std::string_view text);

// Does nothing unless tspec wrote the file, in this format. Throws std::system_error.
void empty_earlier_report(const ReportFormat& format, const std::string& path);

// What RunResult::folder is for a run that starts here.
std::optional<std::string> folder_in_ci_checkout();

// On GitHub Actions, the lines that mark failures in the source. Elsewhere nothing.
std::string ci_annotations(const RunResult& run);

}  // namespace tspec
