// Asks git which files have changed since the merge base with another commit.
#include "tools/selection/affected.hpp"

#include "base/strings.hpp"
#include "runtime/process/helper.hpp"

namespace tspec {
namespace {

std::optional<std::string> git(const std::string& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"git", "--no-optional-locks", "-c", "core.fsmonitor=false"});
  return output_of(std::move(arguments), folder);
}

std::string without_line_end(std::string line) {
  if (line.ends_with('\n')) line.pop_back();
  return line;
}

std::string merge_base(const std::string& top, const std::optional<std::string>& ref) {
  const std::vector<std::string> candidates =
      ref ? std::vector{*ref}
          : std::vector<std::string>{"origin/HEAD", "origin/main", "origin/master", "main",
                                     "master"};
  for (const std::string& candidate : candidates) {
    if (!git(top,
             {"rev-parse", "--verify", "--quiet", "--end-of-options", candidate + "^{commit}"}))
      continue;
    if (auto base = git(top, {"merge-base", "--end-of-options", "HEAD", candidate}))
      return without_line_end(std::move(*base));
    // A later candidate could be HEAD itself, against which nothing has changed.
    throw GitCannotAnswer("HEAD and " + candidate +
                          " have no merge base here; is the clone shallow?");
  }
  throw GitCannotAnswer("git knows no commit " + join(candidates, " or "));
}

}  // namespace

std::vector<std::filesystem::path> changed_files(const std::string& folder,
                                                 const std::optional<std::string>& ref) {
  const auto found = git(folder, {"rev-parse", "--show-toplevel"});
  if (!found) throw GitCannotAnswer("git is missing, or finds no repository at " + folder);
  const std::string top = without_line_end(*found);
  const auto differing = git(top, {"diff", "--name-only", "--no-renames",
                                   "--ignore-submodules=none", "-z", merge_base(top, ref), "--"});
  const auto untracked = git(top, {"ls-files", "--others", "--exclude-standard", "-z"});
  if (!differing || !untracked) throw GitCannotAnswer("git could not list the changes");
  const std::string all = *differing + *untracked;
  std::vector<std::filesystem::path> paths;
  for (const std::string_view path : split(all, {"\0", 1})) {
    if (!path.empty()) paths.push_back(std::filesystem::path(top) / path);
  }
  return paths;
}

}  // namespace tspec
