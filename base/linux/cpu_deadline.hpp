// Interrupts a computation once the calling thread has used a given amount of CPU time.
//
// PCRE2's match limit starts afresh at every position of the subject and does not count plain
// scanning, so it bounds nothing on long text.
#pragma once

#include <chrono>
#include <csetjmp>
#include <csignal>
#include <ctime>

namespace tspec {

class CpuDeadline {
 public:
  // Throws std::system_error if the timer cannot be created.
  explicit CpuDeadline(std::chrono::milliseconds limit);
  CpuDeadline(const CpuDeadline&) = delete;
  CpuDeadline& operator=(const CpuDeadline&) = delete;
  ~CpuDeadline();

  // Whether `work` ran to its end. It may be abandoned at any instruction, so it must not
  // allocate, lock or own anything.
  template <typename Work>
  bool run(const Work& work) {
    if (sigsetjmp(escape_, 0) != 0) return false;
    running_ = 1;
    const bool in_time = expired_ == 0;
    if (in_time) work();
    running_ = 0;
    return in_time;
  }

 private:
  static void on_signal(int signal, siginfo_t* info, void* context);

  timer_t timer_{};
  sigset_t previous_mask_{};
  sigjmp_buf escape_{};
  volatile std::sig_atomic_t running_ = 0;
  volatile std::sig_atomic_t expired_ = 0;
};

}  // namespace tspec
