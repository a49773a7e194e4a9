// Finds what else uses the files of a golden folder, which an update could overwrite or delete.
#pragma once

#include <optional>
#include <string>

#include "driver/workspace.hpp"
#include "runtime/results/result.hpp"

namespace tspec {

class NamedPaths {
 public:
  explicit NamedPaths(const Workspace& workspace) : workspace_(workspace) {}

  // Why the folder must be left alone, or "". It may load the suites that are not part of the run.
  std::string obstacle_to_updating(const std::string& golden, const Update& update);

 private:
  const Workspace& workspace_;
  std::optional<Workspace> whole_;  // with all suites
};

}  // namespace tspec
