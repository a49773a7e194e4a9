// Finds what else uses the expected files that an update would overwrite or delete.
#pragma once

#include <optional>
#include <string>

#include "driver/named_inputs.hpp"
#include "runtime/results/result.hpp"

namespace tspec {

class NamedPaths {
 public:
  explicit NamedPaths(const Workspace& workspace) : workspace_(workspace) {}

  // Why the file or folder must be left alone, or "". It may load the suites that are not part of
  // the run.
  std::string obstacle_to_updating(const std::string& path, const Update& update);

 private:
  void load_suites();
  std::string other_use_of_file(const std::string& file) const;
  std::string other_use_of_folder(const std::string& golden, const Update& update) const;

  const Workspace& workspace_;
  std::optional<Workspace> whole_;  // with all suites, if none has an error
  std::optional<NamedInputs> inputs_;
  std::vector<std::filesystem::path> broken_suites_;
};

}  // namespace tspec
