#include "tools/mutation/confirmation.hpp"

#include <cmath>

namespace tspec::mutation {
namespace {

constexpr double kMostRisk = 0.001;

// The chance of these passes and then these failures, at the rate that makes it greatest.
double risk(std::size_t passes, std::size_t failures) {
  const double rate = static_cast<double>(failures) / static_cast<double>(passes + failures);
  return std::pow(1 - rate, passes) * std::pow(rate, failures);
}

}  // namespace

Confirmation confirmation_after(std::size_t passes, std::size_t most_controls) {
  Confirmation needed;
  while (risk(passes + most_controls, needed.repeats + 1) > kMostRisk) ++needed.repeats;
  while (risk(passes + needed.controls, needed.repeats + 1) > kMostRisk) ++needed.controls;
  return needed;
}

}  // namespace tspec::mutation
