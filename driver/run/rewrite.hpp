// Generates the replacement text of a directive, for --update and --update-slo.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace tspec {

// Each gives what is to replace `directive`, or nothing if that would lose a placeholder.

struct SnapshotText {
  std::vector<std::string> parts;
  std::vector<std::string> placeholders;  // the names of those between the parts

  bool operator==(const SnapshotText&) const = default;
};

// Rewrites a snapshot check so that it passes for `output`.
std::optional<std::string> rewrite_snapshot(Span directive, const SnapshotText& output);

std::optional<std::string> rewrite_threshold(Span directive, const std::string& threshold);

}  // namespace tspec
