// The jobs of a sharded run, in the words of a CI service. Both throw BadData.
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
  std::string report;   // that it writes, from the top of the checkout
};

// How each starts.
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
