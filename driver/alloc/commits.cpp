// The files that past commits changed, as paths from the root.
#include "driver/alloc/commands.hpp"

#include <filesystem>

#include "base/strings.hpp"
#include "driver/alloc/files.hpp"
#include "runtime/plan/quantity.hpp"
#include "runtime/process/git.hpp"

namespace tspec {
namespace {

std::vector<Changes> listed_commits(const std::string& text) {
  std::vector<Changes> commits;
  alloc::for_each_document(text, [&](const alloc::Json& commit) {
    Changes& changes = commits.emplace_back();
    for (const alloc::Json& path : commit["paths"].items())
      changes.push_back(std::filesystem::path(path.text()).lexically_normal());
  });
  return commits;
}

std::vector<Changes> logged_commits(const std::string& which, const std::string& root) {
  const auto top = top_of_checkout(root);
  if (!top) throw UserError("--commits: git is missing, or finds no repository at " + root);
  const bool is_count = parse_int(which) > 0;
  // The first commit, like the last of a shallow clone, would seem to change everything.
  const auto log = output_of_git(
      {"-c", "log.showRoot=false", "log", "--first-parent", "--diff-merges=first-parent",
       "--no-show-signature", "--no-renames", "--ignore-submodules=none", "--name-only", "-z",
       "--format=%x00%H", "--max-count=" + (is_count ? which : "-1"), "--end-of-options",
       is_count ? "HEAD" : which, "--"},
      *top);
  if (!log) throw UserError("--commits: git cannot list " + (is_count ? "HEAD" : which));

  // Each commit is an empty field, its hash, and its paths, of which the first follows a newline.
  std::vector<Changes> commits;
  const auto fields = split(*log, {"\0", 1});
  for (std::size_t i = 1; i < fields.size(); ++i) {
    if (fields[i].empty()) continue;
    if (fields[i - 1].empty()) {
      commits.emplace_back();
      continue;
    }
    const std::string_view path = fields[i].substr(commits.back().empty() ? 1 : 0);
    commits.back().push_back((std::filesystem::path(*top) / path).lexically_relative(root));
  }
  std::erase(commits, Changes{});
  return commits;
}

}  // namespace

std::vector<Changes> past_commits(const ReplayRequest& request, const std::string& root) {
  return request.changes ? read_data(*request.changes, listed_commits)
                         : logged_commits(*request.commits, root);
}

}  // namespace tspec
