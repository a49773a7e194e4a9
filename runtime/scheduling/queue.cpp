#include "runtime/scheduling/queue.hpp"

#include <algorithm>
#include <cmath>

namespace tspec {

Queue::Queue(std::vector<Admission> tests, std::size_t jobs, bool starts_empty)
    : tests_(std::move(tests)), jobs_(jobs) {
  for (std::size_t i = 0; i < tests_.size() && !starts_empty; ++i) add(i);
  // Differences of a few milliseconds are noise, and not worth losing the order of the files for.
  const auto rank = [&](std::size_t test) {
    return std::pair(-std::floor(tests_[test].expected_seconds * 20), test);
  };
  std::ranges::sort(ready_, {}, rank);
}

void Queue::add(std::size_t test) {
  (tests_[test].is_serial || jobs_ == 1 ? serial_ : ready_).push_back(test);
  ++size_;
}

std::optional<std::size_t> Queue::next() {
  if (is_running_alone_) return std::nullopt;
  if (ready_.empty() && running_ == 0 && !serial_.empty()) {
    is_running_alone_ = true;
    ready_.push_back(serial_.front());
    serial_.pop_front();
  }
  while (!ready_.empty()) {
    const std::size_t test = ready_.front();
    ready_.pop_front();
    const auto& wanted = tests_[test].locks;
    const auto held =
        std::ranges::find_if(wanted, [&](const std::string& name) { return locks_[name].is_held; });
    if (held == wanted.end()) {
      for (const std::string& name : wanted) locks_[name].is_held = true;
      ++running_;
      return test;
    }
    locks_[*held].waiting.push_back(test);
    // It may have been woken for another lock, which the next in line can have instead.
    wake_waiters(test);
  }
  return std::nullopt;
}

void Queue::finished(std::size_t test) {
  --running_;
  --size_;
  is_running_alone_ = false;
  for (const std::string& name : tests_[test].locks) locks_[name].is_held = false;
  wake_waiters(test);
}

void Queue::wake_waiters(std::size_t test) {
  for (const std::string& name : tests_[test].locks) {
    Lock& lock = locks_[name];
    if (lock.is_held || lock.waiting.empty()) continue;
    ready_.push_front(lock.waiting.front());
    lock.waiting.pop_front();
  }
}

}  // namespace tspec
