// The stages that all commands share: check, expand, select and compile.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/strings.hpp"
#include "compiler/check.hpp"
#include "compiler/codegen/jit.hpp"
#include "driver/options.hpp"
#include "runtime/values/evaluation_context.hpp"

namespace tspec {

class Workspace {
 public:
  enum class Warnings { Show, Hide };

  // Shows the diagnostics, and throws UserError if any is an error.
  Workspace(const InputOptions& inputs, Notices& notices, Warnings warnings);
  Workspace(const InputOptions& inputs, Notices& notices, Warnings warnings, CheckRequest request,
            const Disk& disk);

  Notices& notices() const { return notices_; }
  const World& world() const { return world_; }
  const CheckRequest& request() const { return request_; }
  const std::vector<Test>& all_tests() const { return tests_; }
  const std::map<std::string, Profile>& profiles() const { return program_->profiles; }
  const Program& program() const { return *program_; }
  // Includes the files that tests read, which are computed on the first call.
  const Ownership& ownership() const;
  const Policy& policy() const { return program_->policy; }
  std::size_t warning_count() const { return warning_count_; }

  // Throws UserError if nothing is selected.
  std::vector<const Test*> select(const Selection& wanted = {}) const;
  Shapes shapes_of(const std::vector<const Test*>& tests) const;
  // The plan is valid while the workspace lives.
  Plan compile(std::vector<const Test*> tests, bool optimises = false);
  Plan compile_all();

 private:
  Notices& notices_;
  CheckRequest request_;
  World world_;
  std::unique_ptr<Program> program_;
  std::vector<Test> tests_;
  std::size_t warning_count_ = 0;
  mutable bool knows_used_files_ = false;
  std::optional<Jit> jit_;
};

}  // namespace tspec
