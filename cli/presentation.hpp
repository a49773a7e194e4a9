// Shows a run and writes its reports, whether it ran here, on a cluster, or earlier in shards.
#pragma once

#include <string>
#include <vector>

#include "cli/stream.hpp"
#include "driver/reports/report_files.hpp"
#include "tools/reports/console.hpp"

namespace tspec {

struct PresentationOptions {
  ReportPaths reports;
  bool reports_passing_output = false;
  bool verbose = false;
  bool announces_starts = false;
  bool no_skips = false;
  bool is_shadow = false;
  bool asks_questions = false;  // so no progress bar may be drawn over them
};

class Presentation {
 public:
  // Throws UserError for a report that cannot be written.
  explicit Presentation(PresentationOptions options);

  // Shows what `produce` gives, writes the reports and returns the exit code. If it throws, the
  // reports of an earlier run are emptied, so that they cannot be taken for this one's.
  int present(const std::function<RunResult()>& produce);

  ReportFiles files;
  OutputStream& screen;
  Console console;

 private:
  bool write(const RunResult& run) const;

  PresentationOptions options_;
};

// Empties the earlier reports that this command line names. It reads the words itself, because
// they may be ones that the parser refuses. Files that tspec did not write are left alone.
void empty_stale_reports(const std::vector<std::string>& words);

}  // namespace tspec
