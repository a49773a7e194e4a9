// The stages that all commands share: check, expand, select and compile.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "cli/options.hpp"
#include "compiler/check.hpp"
#include "compiler/codegen/jit.hpp"
#include "runtime/values/situation.hpp"

namespace tspec {

class Workspace {
 public:
  enum class Warnings { Show, Hide };

  // Prints the diagnostics, and throws Refusal if any is an error.
  Workspace(const Options& options, Warnings warnings);
  Workspace(const Options& options, Warnings warnings, CheckRequest request, const Disk& disk);

  const World& world() const { return world_; }
  const CheckRequest& request() const { return request_; }
  const std::vector<Test>& all_tests() const { return tests_; }
  const std::map<std::string, Profile>& profiles() const { return program_->profiles; }
  const Program& program() const { return *program_; }
  // With the files that tests use, which the first call works out.
  const Ownership& ownership() const;
  const Policy& policy() const { return program_->policy; }
  std::size_t warning_count() const { return warning_count_; }

  // Throws Refusal if nothing is selected.
  std::vector<const Test*> select() const;
  Shapes shapes_of(const std::vector<const Test*>& tests) const;
  // The plan works as long as the workspace exists.
  Plan compile(std::vector<const Test*> tests, bool optimises = false);

 private:
  const Options& options_;
  CheckRequest request_;
  World world_;
  std::unique_ptr<Program> program_;
  std::vector<Test> tests_;
  std::size_t warning_count_ = 0;
  mutable bool knows_used_files_ = false;
  std::optional<Jit> jit_;
};

// For a command that is about to end, in which freeing a large workspace would take a fifth of the
// time.
template <typename Thing, typename... Arguments>
Thing& until_exit(Arguments&&... arguments) {
  static Thing* kept = nullptr;
  delete std::exchange(kept, nullptr);
  kept = new Thing(std::forward<Arguments>(arguments)...);
  return *kept;
}

// "1 test", "2 tests"
std::string counted(std::size_t count, std::string_view noun);

}  // namespace tspec
