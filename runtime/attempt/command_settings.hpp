// How the commands of a test, a BUILD or a SUBJECT start: their shell, variables and folder.
#pragma once

#include "base/variables.hpp"
#include "runtime/attempt/worker_context.hpp"
#include "runtime/plan/operations.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec {

inline constexpr mode_t kTestUmask = 022;

struct CommandSettings {
  explicit CommandSettings(Steps steps = {});

  const ShellStep* shell = nullptr;  // null for strict bash
  bool is_env_clean;
  std::vector<std::string> kept_variables;  // patterns
  std::vector<const BinStep*> bin;
  std::vector<const SourceStep*> sources;
  std::vector<const EnvStep*> env;
  const CwdStep* cwd;
  const DocumentStep* document;

  bool is_cram() const { return document && document->is_cram; }

  // Includes the shell and SOURCE files, but no working directory or environment.
  ShellInvocation invocation(const Template& script, Execution& execution) const;

  // Whether KEEP_ENV or CLEAN_ENV passes this variable on.
  bool keeps(std::string_view name) const;
  // Base environments, before ENV and BIN: for a test's commands, and for probes such as REQUIRES.
  std::vector<std::string> test_variables(const WorkerContext& worker) const;
  std::vector<std::string> probe_variables() const;
  // Applies ENV, omitting values that are unknown at `stage` or that need any of `unmet`.
  void apply_env(std::vector<std::string>& environment, Evaluator& evaluator, Stage stage,
                 Needs unmet = 0) const;
  // Puts the BIN folders on PATH. They need not exist before the BUILD has run.
  void apply_bin(std::vector<std::string>& environment, Execution& execution,
                 bool must_exist) const;
  // Throws if the command names a program of BIN that cannot be executed.
  void check_bin(const ShellInvocation& invocation, Execution& execution) const;
};

}  // namespace tspec
