// What --update and --update-slo write: the new text of a directive, or a golden folder.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "runtime/results/result.hpp"

namespace tspec {

struct SnapshotText {
  std::vector<std::string> parts;
  std::vector<std::string> placeholders;  // the names of those between the parts

  bool operator==(const SnapshotText&) const = default;
};

// Rewrites a snapshot check so that it passes for `output`.
std::string rewrite_snapshot(Span directive, const SnapshotText& output);

// Nothing if that would lose a placeholder.
std::optional<std::string> rewrite_threshold(Span directive, const std::string& threshold);

// Copies the files that rewrite_tree would overwrite or delete. Asks where only if there are any.
void copy_replaced_files(const std::string& golden, const std::vector<TreeEntry>& entries,
                         const std::function<std::filesystem::path()>& destination);

// Throws std::runtime_error, also if the folder was changed since `run_start`.
void rewrite_tree(const std::string& golden, const std::vector<TreeEntry>& entries,
                  std::chrono::system_clock::time_point run_start);

}  // namespace tspec
