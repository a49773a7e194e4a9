#include "tools/selection/shuffle.hpp"

#include <algorithm>

#include "base/digest.hpp"
#include "base/ranges.hpp"

namespace tspec {

std::vector<const Test*> shuffled(std::vector<const Test*> tests, std::string_view seed) {
  auto drawn = mapped(tests, [&](const Test* test) {
    return std::pair(Digest().add(seed).add(test->identity.id).hex(), test);
  });
  std::ranges::sort(drawn);
  std::ranges::transform(drawn, tests.begin(), [](const auto& each) { return each.second; });
  return tests;
}

}  // namespace tspec
