// How commands start: shell, environment and limits, as a test's steps have set them.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "runtime/plan/plan.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec {

struct Settings {
  static constexpr std::size_t kOutputLimit = std::size_t{64} << 20;

  std::vector<std::string> shell = {"/bin/sh"};
  const Step* clean_env = nullptr;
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

  // The shell with its options and the script.
  std::vector<std::string> command_line(const Template& script, Evaluator& evaluator) const;

  // Variables whose values are not known at `stage`, or that have any of `unmet`, are left out.
  void apply_env(std::vector<std::string>& environment, Evaluator& evaluator, Stage stage,
                 Needs unmet = 0) const;
  std::vector<std::string> starting_environment() const;
};

void set_variable(std::vector<std::string>& environment, std::string_view name,
                  std::string_view value);
std::optional<std::string> find_variable(const std::vector<std::string>& environment,
                                         std::string_view name);

}  // namespace tspec
