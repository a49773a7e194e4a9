// The result of testing one mutant.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace tspec::mutation {

enum class MutantStatus { Killed, Survived, TimedOut, NotBuilt, NoCoverage };

inline constexpr std::array<std::string_view, 5> kOutcomeNames = {"killed", "survived", "timed out",
                                                                  "did not build", "no coverage"};

inline std::string_view name_of(MutantStatus outcome) {
  return kOutcomeNames.at(static_cast<std::size_t>(outcome));
}

struct Verdict {
  MutantStatus outcome = MutantStatus::Survived;
  std::string test;    // id of the test that failed, escaped by visible()
  std::string reason;  // one line
  bool was_repeated = false;
};

}  // namespace tspec::mutation
