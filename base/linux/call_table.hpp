// The system calls that are observed, and what their arguments mean.
#pragma once

#include <linux/seccomp.h>

#include <span>

#include "base/linux/observed_calls.hpp"

namespace tspec {

class HeldCall;

struct ObservedCall {
  long number;
  void (*describe)(const HeldCall& call);
};

// The most frequent come first.
std::span<const ObservedCall> observed_calls();

// A call with a higher number is newer than the table, and so could do anything.
inline constexpr long kLastKnownCall = 462;

void describe_call(const seccomp_notif& held, AccessListener& listener);

}  // namespace tspec
