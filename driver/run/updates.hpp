// Applies --update and --update-slo, which rewrite snapshots and thresholds.
#pragma once

#include <chrono>
#include <vector>

#include "driver/run/request.hpp"
#include "driver/workspace.hpp"
#include "runtime/policy/treatment.hpp"
#include "runtime/results/observer.hpp"

namespace tspec {

// Delays the results of tests that an update would fix, because those depend on whether other tests
// agree and the file can be written. Forwards all other events at once.
class UpdatingObserver : public Observer {
 public:
  UpdatingObserver(Observer& inner, const Workspace& workspace, Reviewer reviewer)
      : inner_(inner), workspace_(workspace), reviewer_(std::move(reviewer)) {}

  void run_started(std::size_t tests, std::size_t jobs) override {
    inner_.run_started(tests, jobs);
  }
  void test_started(const TestDescription& test) override { inner_.test_started(test); }
  void test_finished(const TestResult& result) override;
  void tick() override { inner_.tick(); }
  void say(std::string_view line) override { inner_.say(line); }

  // Writes the updates that it can, then finalises and reports the delayed tests in `run`.
  void apply_updates(RunResult& run, const std::vector<Treatment>& treatments);

 private:
  Observer& inner_;
  const Workspace& workspace_;
  Reviewer reviewer_;
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
};

}  // namespace tspec
