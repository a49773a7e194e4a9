#include "runtime/results/result.hpp"

#include <array>

namespace tspec {

std::string_view status_name(Status status) {
  static constexpr std::array kNames = {"pass", "fail", "timeout", "error", "skip", "cancelled"};
  return kNames.at(static_cast<std::size_t>(status));
}

void Tally::add(Status status) {
  passed += status == Status::Pass ? 1 : 0;
  failed += is_failure(status) ? 1 : 0;
  skipped += status == Status::Skip ? 1 : 0;
  cancelled += status == Status::Cancelled ? 1 : 0;
}

Tally tally(const RunResult& run) {
  Tally counts;
  for (const TestResult& result : run.tests) counts.add(result.status);
  return counts;
}

}  // namespace tspec
