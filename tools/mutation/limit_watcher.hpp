// Watches one job's run of tests, and stops it for time, for memory, or because the run is over.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runtime/scheduling/dispatcher.hpp"
#include "tools/mutation/read_write_lock.hpp"

namespace tspec::mutation {

struct Limits {
  std::vector<double> seconds;  // for each test of the plan; empty for none
  std::int64_t memory = 0;      // of all their processes together; 0 for none
};

// The first thing that went wrong.
struct Failure {
  enum class Kind { Plain, Doubtful, Timeout };  // doubtful: the machine may be at fault

  std::size_t position = 0;  // in the plan
  Kind kind = Kind::Plain;
  std::string reason;
  std::string report;  // as `tspec run` shows it
};

struct Trial {
  RunResult run;
  std::optional<Failure> failure;
  std::int64_t most_memory = 0;
};

class LimitWatcher : private Observer {
 public:
  // `is_called_off` is asked about ten times a second.
  LimitWatcher(std::string scratch, std::function<bool()> is_cancelled);

  // Runs the tests one after the other, to the first failure. Throws std::runtime_error if the run
  // was cancelled or the disk is full, since a failure would then say nothing.
  Trial run(const Plan& plan, const World& world, RunOptions options, const Limits& limits);

 private:
  void run_started(std::size_t /*tests*/, std::size_t /*jobs*/) override {}
  void test_started(const TestIdentity& test) override;
  void test_finished(const TestResult& result) override;
  void tick() override;
  void run_finished(const RunResult& /*run*/) override {}

  bool runs_alone(const Test& test) const;
  void look_at_disk();
  void look_at_memory();
  void fail(Failure::Kind kind, const std::string& reason);

  std::string scratch_;
  std::function<bool()> is_cancelled_;
  ReadWriteLock lock_;
  std::string obstacle_;

  // Of the present run:
  const Plan* plan_ = nullptr;
  const World* world_ = nullptr;
  const Limits* limits_ = nullptr;
  Trial trial_;
  std::size_t started_ = 0;
  bool keeps_lock_ = false;
  std::optional<double> seconds_;  // that the running test has had
  Clock::time_point last_tick_;
};

}  // namespace tspec::mutation
