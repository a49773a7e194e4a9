// The events of a run. Observers only consume them; the dispatcher owns the run's state.
#pragma once

#include <cstddef>

#include "runtime/results/result.hpp"

namespace tspec {

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void run_started(std::size_t tests, std::size_t jobs) = 0;
  virtual void test_started(const TestIdentity& test) = 0;
  // Once for each test that started.
  virtual void test_finished(const TestResult& result) = 0;
  // About ten times a second.
  virtual void tick() = 0;
  virtual void run_finished(const RunResult& run) = 0;
};

}  // namespace tspec
