// A test's settings and limits.
#pragma once

#include "runtime/attempt/command_settings.hpp"

namespace tspec {

struct KnownBug {
  std::string reason;
  Span span;
};

struct Settings {
  static constexpr std::size_t kOutputLimit = std::size_t{64} << 20;
  static constexpr std::chrono::seconds kTimeout{30};

  explicit Settings(Steps all) : steps(all) {}

  Steps steps;
  CommandSettings commands{steps};
  const TimeoutOkStep* timeout_ok = find_step<TimeoutOkStep>(steps);
  const ReadyStep* ready = find_step<ReadyStep>(steps);
  bool is_ready_optional = find_step<ReadyOptionalStep>(steps) != nullptr;
  const AfterStep* after = find_step<AfterStep>(steps);
  const ProgramStep* program = find_step<ProgramStep>(steps);
  const TerminalStep* on_terminal = find_step<TerminalStep>(steps);
  bool keeps_streams = find_step<KeepStreamsStep>(steps) != nullptr;
  bool measures_memory = find_step<MeasureMemoryStep>(steps) != nullptr;
  const DisableChecksStep* disabled_checks = find_step<DisableChecksStep>(steps);
  bool is_tracked = find_step<StopTrackingStep>(steps) == nullptr;
  std::vector<const MockStep*> mocks = find_steps<MockStep>(steps);
  const FalsifiedStep* falsified = find_step<FalsifiedStep>(steps);
  std::vector<const PinStep*> pinned = find_steps<PinStep>(steps);

  // These may have placeholders, so the steps in settings.cpp evaluate them.
  std::chrono::nanoseconds timeout = kTimeout;
  std::optional<std::chrono::nanoseconds> ready_timeout;
  std::size_t output_limit = kOutputLimit;
  std::optional<std::int64_t> localize;
  std::size_t samples = 1;
  std::optional<std::uint64_t> examples;
  std::optional<std::chrono::nanoseconds> budget;
  std::optional<KnownBug> known_bug;

  // The timeout of SETUP, CLEANUP and the like: at least 1 s, even if TIMEOUT is shorter.
  std::chrono::nanoseconds helper_timeout() const {
    return std::max<std::chrono::nanoseconds>(timeout, std::chrono::seconds(1));
  }
  std::chrono::nanoseconds readiness_timeout() const {
    return ready_timeout.value_or(helper_timeout());
  }
};

}  // namespace tspec
