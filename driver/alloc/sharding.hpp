// Divides a selection into shards, as the project's ALLOCATION block says.
#pragma once

#include <string>
#include <vector>

#include "driver/workspace.hpp"

namespace tspec {

struct Sharding {
  std::vector<std::vector<const Test*>> shards;  // none is empty, so there may be fewer than asked
  std::string strategy;
  std::string digest;  // the same wherever the same selection is divided in the same way
};

// By the active strategy, or for a shadow run by the other. Without a `count`, by the TARGET.
// Throws UserError.
Sharding divide(const Workspace& workspace, const Plan& plan, std::optional<std::size_t> count,
                bool is_shadow);

}  // namespace tspec
