// The progress line of a run on a terminal.
#pragma once

#include <chrono>
#include <cstddef>
#include <list>
#include <string>
#include <unordered_map>

#include "runtime/results/result.hpp"

namespace tspec::reports {

// It is told the time and returns what to write, so it needs neither a clock nor a terminal.
class ProgressLine {
 public:
  using Clock = std::chrono::steady_clock;

  void run_started(std::size_t tests, Clock::time_point now);
  void test_started(const TestDescription& test, Clock::time_point now);
  void test_finished(const TestResult& result);

  // Whether it is time to redraw. This limits the refresh rate.
  bool is_due(Clock::time_point now) const { return now >= next_draw_; }
  // Replaces the line that the cursor is on.
  std::string draw(std::size_t columns, Clock::time_point now);
  // Empty if the line is not on the screen.
  std::string erase();

 private:
  struct Running {
    std::string id;
    Clock::time_point since;
  };

  std::string describe(Clock::time_point now) const;

  std::size_t total_ = 0;
  std::size_t finished_ = 0;
  Tally counts_;
  std::list<Running> running_;  // the oldest first
  std::unordered_map<std::string, std::list<Running>::iterator> running_by_id_;
  Clock::time_point started_;
  Clock::time_point next_draw_;
  bool on_screen_ = false;
};

}  // namespace tspec::reports
