// What tests were seen to have in common.
#pragma once

#include <string>
#include <vector>

#include "runtime/plan/plan.hpp"
#include "runtime/results/footprint.hpp"

namespace tspec::diagnosis {

struct SeenTest {
  const Test* test = nullptr;
  Footprint footprint;
  double seconds = 0;
};

// Such as "the file /tmp/lock", "port 8080" and "the service db".
std::vector<std::string> shared_between(const std::string& root, const SeenTest& one,
                                        const SeenTest& other);

}  // namespace tspec::diagnosis
