#include "tools/mutation/orders.hpp"

#include "runtime/process/serialization.hpp"

bool tspec::mutation::Reach::may_reach(std::size_t test, std::size_t mutant) const {
  const std::optional<std::size_t> guard = doubt.empty() ? guards.at(mutant) : std::nullopt;
  if (!guard) return true;
  const auto reaching = tests.find(*guard);
  return reaching != tests.end() && reaching->second.contains(test);
}

template struct tspec::Codec<tspec::mutation::JobRequest>;
template struct tspec::Codec<tspec::mutation::Reply>;
