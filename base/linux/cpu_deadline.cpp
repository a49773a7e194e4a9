#include "base/linux/cpu_deadline.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>

#include "base/descriptor.hpp"

namespace tspec {
namespace {

constexpr int kSignal = SIGVTALRM;
constexpr std::string_view kNoTimer = "cannot time the search";

itimerspec once_after(std::chrono::milliseconds limit) {
  // Zero would switch the timer off.
  const auto milliseconds = std::max<std::chrono::milliseconds::rep>(limit.count(), 1);
  return {.it_value = {.tv_sec = milliseconds / 1000, .tv_nsec = milliseconds % 1000 * 1'000'000}};
}

}  // namespace

// Nothing is kept between searches: a timer does not survive fork, and a worker process may have
// reset its handlers and its mask.
CpuDeadline::CpuDeadline(std::chrono::milliseconds limit) {
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  // With SA_NODEFER the jump out of the handler has no mask to restore.
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART;
  checked(sigaction(kSignal, &action, nullptr), kNoTimer);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = kSignal;
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = gettid();
  checked(timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_), kNoTimer);
  const itimerspec when = once_after(limit);
  const int armed = timer_settime(timer_, 0, &when, nullptr);
  if (armed != 0) timer_delete(timer_);
  checked(armed, kNoTimer);

  sigset_t ours;
  sigemptyset(&ours);
  sigaddset(&ours, kSignal);
  pthread_sigmask(SIG_UNBLOCK, &ours, &previous_mask_);
}

CpuDeadline::~CpuDeadline() {
  timer_delete(timer_);
  if (sigismember(&previous_mask_, kSignal) == 1) {
    pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
  }
}

void CpuDeadline::on_signal(int /*signal*/, siginfo_t* info, void* /*context*/) {
  if (info->si_code != SI_TIMER) return;
  auto* const deadline = static_cast<CpuDeadline*>(info->si_value.sival_ptr);
  deadline->expired_ = 1;
  if (deadline->running_ == 0) return;
  deadline->running_ = 0;
  siglongjmp(deadline->escape_, 1);
}

}  // namespace tspec
