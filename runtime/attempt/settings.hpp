// How commands start: shell, environment and limits, as a test's steps have set them.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "base/variables.hpp"
#include "runtime/attempt/workplace.hpp"
#include "runtime/plan/plan.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec {

inline constexpr mode_t kTestUmask = 022;

class Attempt;

struct Settings {
  static constexpr std::size_t kOutputLimit = std::size_t{64} << 20;

  std::vector<std::string> shell;  // empty for strict bash
  const Step* clean_env = nullptr;
  std::vector<std::string> kept_variables;  // patterns
  std::vector<const Step*> bin;
  std::vector<const Step*> sources;
  std::vector<const Step*> env;
  const Step* cwd = nullptr;

  std::chrono::nanoseconds timeout = std::chrono::seconds(30);
  const Step* timeout_step = nullptr;
  std::optional<std::chrono::nanoseconds> ready_timeout;
  const Step* timeout_ok = nullptr;
  std::size_t output_limit = kOutputLimit;

  const Step* ready = nullptr;
  bool is_ready_optional = false;
  const Step* after = nullptr;
  const Step* program = nullptr;
  bool on_terminal = false;
  bool keeps_streams = false;
  bool measures_memory = false;
  std::optional<std::int64_t> localize;
  std::size_t samples = 1;
  const Step* disabled_checks = nullptr;
  bool is_tracked = true;

  // The limit of a phase other than the command. A very short TIMEOUT is meant for the command.
  std::chrono::nanoseconds helper_timeout() const;
  std::chrono::nanoseconds readiness_timeout() const {
    return ready_timeout.value_or(helper_timeout());
  }

  // Takes a setting that says how commands start.
  void adopt(const Step& setting, Attempt& attempt);
  // Those of a BUILD or a SUBJECT.
  static Settings nested_in(const Step& step, Attempt& attempt);

  // With its shell and its SOURCE files, but no folder or variables.
  ShellInvocation invocation(const Template& script, Attempt& attempt) const;

  // Whether KEEP_ENV or CLEAN_ENV passes this variable on.
  bool keeps(std::string_view name) const;
  // What ENV and BIN add to: for a command of the test, and for one that asks about the machine.
  std::vector<std::string> test_variables(const Workplace& place) const;
  std::vector<std::string> probe_variables() const;
  // Variables whose values are not known at `stage`, or that have any of `unmet`, are left out.
  void apply_env(std::vector<std::string>& environment, Evaluator& evaluator, Stage stage,
                 Needs unmet = 0) const;
  // Before the BUILD, the folders need not exist.
  void apply_bin(std::vector<std::string>& environment, Attempt& attempt, bool must_exist) const;
  // Throws if the command names a program of BIN that cannot be executed.
  void check_bin(const ShellInvocation& invocation, Attempt& attempt) const;
};

}  // namespace tspec
