#include "runtime/scheduling/interrupts.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>

namespace tspec {
namespace {

constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
constexpr std::chrono::milliseconds kEcho{200};

std::atomic<int> first_signal = 0;
std::atomic<int> count = 0;
std::atomic<std::chrono::steady_clock::time_point> latest;
std::atomic<bool> leaves_ctrl_c = false;

void record(int signal, siginfo_t* info, void* /*context*/) {
  if (first_signal == 0) first_signal = signal;
  const bool is_typed = info->si_code == SI_KERNEL && signal != SIGHUP;
  if (is_typed && leaves_ctrl_c) return;
  // Wrappers such as `timeout` and `sudo` can deliver one request twice in a row.
  const auto now = std::chrono::steady_clock::now();
  if (count > 0 && now - latest.load() < kEcho) return;
  latest = now;
  ++count;
}

}  // namespace

void catch_interrupts(bool shares_terminal) {
  leaves_ctrl_c = shares_terminal;
  for (const int signal : kSignals) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // under nohup
    action.sa_sigaction = record;
    action.sa_flags = SA_SIGINFO;
    sigaction(signal, &action, nullptr);
  }
}

void ignore_interrupts() {
  for (const int signal : kSignals) std::signal(signal, SIG_IGN);
}

void interrupt_with(int signal) {
  if (first_signal == 0) first_signal = signal;
  if (count == 0) count = 1;
}

int interrupting_signal() { return first_signal; }

int interrupt_count() { return count; }

}  // namespace tspec
