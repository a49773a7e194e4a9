// A project's POLICY block.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace tspec {

inline constexpr std::string_view kProcessLeak = "process-leak";
inline constexpr std::string_view kBackgroundCrash = "background-crash";
inline constexpr std::string_view kSanitizerReport = "sanitizer-report";
inline constexpr std::array kLifecycleChecks = {kProcessLeak, kBackgroundCrash, kSanitizerReport};

struct PolicyEntry {
  std::string reason;
  Span span;
};

// Keyed by test id. An id without [values] covers every table row and matrix cell of its test.
using PolicyEntries = std::map<std::string, PolicyEntry, std::less<>>;

struct Policy {
  std::size_t auto_retries = 0;
  std::size_t retry_budget = 1000;
  bool detects_early = false;
  std::optional<std::string> known_file;
  PolicyEntries attempts_to_fix;
  PolicyEntries quarantined;
  PolicyEntries disabled;
  std::set<std::string, std::less<>> advisory;
};

}  // namespace tspec
