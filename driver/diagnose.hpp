// tspec diagnose: sees what the tests share, and runs the experiments that this suggests.
#pragma once

#include "base/diagnostics.hpp"
#include "driver/workspace.hpp"
#include "tools/diagnosis/search.hpp"

namespace tspec {

struct DiagnoseRequest {
  std::string id;
  InputOptions inputs;
  SelectionOptions others;
  std::string time = "2m";
};

struct DiagnosisReport {
  diagnosis::Diagnosis diagnosis;
  const Test* test = nullptr;
  // With the tests of the cause. For a test that always fails, the files that others write.
  std::vector<std::string> shared;
  std::string command;  // that brings about the cause, or the failures alone
  std::size_t busy_loops = 0;
};

// The workspace must observe all tests. Throws UserError.
DiagnosisReport diagnose(const DiagnoseRequest& request, Workspace& workspace);

}  // namespace tspec
