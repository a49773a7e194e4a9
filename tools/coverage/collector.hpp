// Measures the line coverage of one run, through the tool of each language.
#pragma once

#include <filesystem>

#include "runtime/attempt/instrumentation.hpp"
#include "runtime/plan/plan.hpp"
#include "runtime/results/line_coverage.hpp"
#include "runtime/results/result.hpp"
#include "tools/coverage/layout.hpp"

namespace tspec::coverage {

// All counts go to a new temporary folder, so no earlier run's are read and no file is replaced.
class Collector : public Instrumentation {
 public:
  // Throws std::system_error.
  explicit Collector(std::string root);
  Collector(const Collector&) = delete;
  ~Collector() override;

  void redirect_output(std::vector<std::string>& environment, Purpose purpose) const override;
  void add_hooks(std::vector<std::string>& environment) const override;
  void note_folder(const std::string& folder) const override;

  // Call it once, after the run.
  LineCoverage collect(const Plan& plan, const RunResult& run) const;

 private:
  std::string root_;
  Layout layout_;
  std::filesystem::file_time_type start_;
  // Their hooks slow each process down, so a project gets only those that it can use.
  bool has_python_ = false;
  bool has_javascript_ = false;
};

}  // namespace tspec::coverage
