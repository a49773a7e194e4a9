// --update and --update-slo.
#pragma once

#include <chrono>
#include <vector>

#include "compiler/program.hpp"
#include "runtime/policy/treatment.hpp"
#include "runtime/results/observer.hpp"

namespace tspec {

// Holds back the tests that an update would mend, because their verdict depends on whether the
// other tests agree and the file can be written. Everything else goes straight through.
class UpdatingObserver : public Observer {
 public:
  UpdatingObserver(Observer& inner, const Program& program) : inner_(inner), program_(program) {}

  void run_started(std::size_t tests, std::size_t jobs) override {
    inner_.run_started(tests, jobs);
  }
  void test_started(const TestDescription& test) override { inner_.test_started(test); }
  void test_finished(const TestResult& result) override;
  void tick() override { inner_.tick(); }
  void say(std::string_view line) override { inner_.say(line); }

  // Writes what can be written, settles the held tests in `run`, and announces them.
  void apply_updates(RunResult& run, const std::vector<Treatment>& treatments);

 private:
  Observer& inner_;
  const Program& program_;
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
};

}  // namespace tspec
