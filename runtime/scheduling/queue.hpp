// Decides which test may start next, given locks and tests that must run alone.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tspec {

struct Admission {
  bool is_serial = false;
  std::vector<std::string> locks;
  double expected_seconds = 0;
};

class Queue {
 public:
  // Tests that run alone come last, so that the others never wait for the slots to drain.
  // Of the others the slowest start first. With one job everything runs in order.
  Queue(std::vector<Admission> tests, std::size_t jobs, bool starts_empty = false);

  // It starts after those that were added before.
  void add(std::size_t test);
  // Tests that were added, and have not finished.
  std::size_t size() const { return size_; }
  std::optional<std::size_t> next();
  void finished(std::size_t test);

 private:
  struct Lock {
    bool is_held = false;
    std::deque<std::size_t> waiting;
  };

  void wake_waiters(std::size_t test);

  std::vector<Admission> tests_;
  std::deque<std::size_t> ready_;
  std::deque<std::size_t> serial_;
  std::map<std::string, Lock> locks_;
  std::size_t jobs_;
  std::size_t size_ = 0;
  std::size_t running_ = 0;
  bool is_running_alone_ = false;
};

}  // namespace tspec
