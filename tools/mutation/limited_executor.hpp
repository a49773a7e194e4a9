// Runs a mutant's tests one at a time, within time and memory limits, until the first failure.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runtime/scheduling/executor.hpp"
#include "tools/mutation/read_write_lock.hpp"

namespace tspec::mutation {

struct Limits {
  std::vector<double> seconds;  // for each test of the plan; empty for none
  std::int64_t memory = 0;      // of all their processes together; 0 for none
};

// The first thing that went wrong.
struct Failure {
  enum class Kind { Plain, Doubtful, Timeout };  // doubtful: the machine may be at fault

  std::size_t position = 0;  // index in the plan
  Kind kind = Kind::Plain;
  std::string reason;
  std::string report;  // as `tspec run` shows it
};

struct Trial {
  RunResult run;
  std::optional<Failure> failure;
  std::int64_t most_memory = 0;
};

// State shared by all runs of one mutation job.
struct JobContext {
  std::string scratch;
  std::function<bool()> is_cancelled;  // asked about ten times a second
  ReadWriteLock lock{scratch};
};

// Use each instance for one run only.
class LimitedExecutor : public Executor, private Observer {
 public:
  LimitedExecutor(JobContext& job, Limits limits) : job_(job), limits_(std::move(limits)) {}

  // Throws std::runtime_error if the job was cancelled or the disk is full, since a test failure
  // could then not be attributed to the mutant.
  RunResult run(const Plan& plan, const RunOptions& options, Observer& observer) override;

  std::optional<Failure> failure;
  std::int64_t most_memory = 0;

 private:
  void test_started(const TestDescription& test) override;
  void test_finished(const TestResult& result) override;
  void tick() override;

  void look_at_disk();
  void look_at_memory();
  void fail(Failure::Kind kind, const std::string& reason);

  JobContext& job_;
  Limits limits_;
  const Plan* plan_ = nullptr;
  Observer* observer_ = nullptr;
  std::string obstacle_;
  std::size_t started_ = 0;
  bool keeps_lock_ = false;
  std::optional<double> seconds_;  // time used by the running test
  Clock::time_point last_tick_;
};

}  // namespace tspec::mutation
