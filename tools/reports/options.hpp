// Options shared by the report writers.
#pragma once

namespace tspec {

struct ReportOptions {
  // Off by default: reports get uploaded, and what a passing test printed may be secret.
  bool includes_passing_output = false;
};

}  // namespace tspec
