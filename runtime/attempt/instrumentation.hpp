// What a tool that measures the programs under test needs of each worker.
#pragma once

#include <string>
#include <vector>

namespace tspec {

class Instrumentation {
 public:
  // A probe, such as REQUIRES, is no part of a test.
  enum class Purpose { Test, Probe };

  virtual ~Instrumentation() = default;

  // Called before ENV is applied, so a test may still choose these variables itself.
  virtual void redirect_output(std::vector<std::string>& environment, Purpose purpose) const = 0;
  // Called on the final environment of a test's command, since it extends what ENV has set.
  virtual void add_hooks(std::vector<std::string>& environment) const = 0;
  // Called before a test's folder is removed, which may hold copies of the project's files.
  virtual void note_folder(const std::string& folder) const = 0;
};

}  // namespace tspec
