// The events of a run. Observers only consume them; the dispatcher owns the run's state.
#pragma once

#include <cstddef>

#include "runtime/results/result.hpp"

namespace tspec {

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void run_started(std::size_t /*tests*/, std::size_t /*jobs*/) {}
  virtual void test_started(const TestDescription& /*test*/) {}
  // Once for each test that started.
  virtual void test_finished(const TestResult& /*result*/) {}
  // About ten times a second.
  virtual void tick() {}
  // A line about the run as a whole.
  virtual void say(std::string_view /*line*/) {}
  virtual void run_finished(const RunResult& /*run*/) {}
};

}  // namespace tspec
