// Writes the jobs of a sharded run as a GitLab pipeline or a GitHub matrix. Both throw BadData.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::alloc {

struct CiJob {
  std::string name;
  std::string shard;  // "2/4"
  bool is_shadow = false;
  std::string command;  // for a POSIX shell
  std::string report;   // the report's path, relative to the top of the checkout
};

// The first bytes of each format, by which an earlier output is recognised.
inline constexpr std::string_view kGitLabMark = "# Written by `tspec alloc emit gitlab`";
inline constexpr std::string_view kGitHubMark = R"({"include": [{"shard": )";

// Where jobs get their image, tags and before_script from.
struct JobTemplate {
  std::optional<std::string> file;
  std::optional<std::string> name;
};

// `merge` runs last, whatever became of the others, and gets their reports.
std::string gitlab_pipeline(const std::vector<CiJob>& jobs, const CiJob& merge,
                            const JobTemplate& base);
// One line of JSON, for fromJSON().
std::string github_matrix(const std::vector<CiJob>& jobs);

}  // namespace tspec::alloc
