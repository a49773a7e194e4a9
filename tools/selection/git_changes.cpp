// Asks git which files have changed since the merge base with another commit.
#include "tools/selection/affected.hpp"

#include <algorithm>
#include <limits>
#include <sstream>

#include "base/strings.hpp"
#include "runtime/process/git.hpp"

namespace tspec {
namespace {

std::optional<std::string> git(const std::string& folder, std::vector<std::string> arguments) {
  return output_of_git(std::move(arguments), folder);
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

std::string top_of_repository(const std::string& folder) {
  const auto found = top_of_checkout(folder);
  if (!found) throw GitCannotAnswer("git is missing, or finds no repository at " + folder);
  return *found;
}

// Those under `folder` that are marked assume-unchanged or skip-worktree, so that git shows no
// edit.
std::vector<std::string> unwatched_files(const std::string& folder) {
  const auto listed = git(folder, {"ls-files", "-v", "-z"});
  if (!listed) throw GitCannotAnswer("git could not list the files");
  std::vector<std::string> paths;
  for (const std::string_view entry : split(*listed, {"\0", 1})) {
    if (!entry.starts_with("h ") && !entry.starts_with("s ") && !entry.starts_with("S ")) continue;
    // A sparse checkout marks what it leaves out.
    if (entry[0] == 'h' || std::filesystem::exists(std::filesystem::path(folder) / entry.substr(2)))
      paths.emplace_back(entry.substr(2));
  }
  return paths;
}

// A hunk starts with `@@ -OLD +FIRST[,COUNT] @@`.
std::vector<LineRange> new_lines_of(std::string_view diff) {
  std::vector<LineRange> ranges;
  for (const std::string_view line : split(diff, "\n")) {
    if (!line.starts_with("@@ -")) continue;
    std::istringstream numbers{std::string(line.substr(line.find('+') + 1))};
    std::size_t first = 0;
    std::size_t count = 1;
    if ((numbers >> first).get() == ',') numbers >> count;
    ranges.push_back(count == 0 ? LineRange{first + 1, first}
                                : LineRange{first, first + count - 1});
  }
  return ranges;
}

}  // namespace

std::vector<std::filesystem::path> changed_files(const std::string& folder,
                                                 const std::optional<std::string>& ref) {
  const std::string top = top_of_repository(folder);
  const auto differing = git(top, {"diff", "--name-only", "--no-renames",
                                   "--ignore-submodules=none", "-z", merge_base(top, ref), "--"});
  const auto untracked = git(top, {"ls-files", "--others", "--exclude-standard", "-z"});
  if (!differing || !untracked) throw GitCannotAnswer("git could not list the changes");
  const std::string all = *differing + *untracked + join(unwatched_files(top), {"\0", 1});
  std::vector<std::filesystem::path> paths;
  for (const std::string_view path : split(all, {"\0", 1})) {
    if (!path.empty()) paths.push_back(std::filesystem::path(top) / path);
  }
  return paths;
}

std::map<std::string, std::vector<LineRange>> changed_lines(const std::string& folder,
                                                            const std::optional<std::string>& ref,
                                                            const std::vector<std::string>& paths) {
  const std::string base = merge_base(top_of_repository(folder), ref);
  const std::vector<std::string> unwatched = unwatched_files(folder);
  std::map<std::string, std::vector<LineRange>> lines;
  for (const std::string& path : paths) {
    const auto tracked = git(folder, {"--literal-pathspecs", "ls-files", "--", path});
    const auto diff = git(
        folder, {"--literal-pathspecs", "diff", "--unified=0", "--text", "--inter-hunk-context=0",
                 "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", base, "--", path});
    if (!tracked || !diff) throw GitCannotAnswer("git could not list the changes to " + path);
    lines[path] = tracked->empty() || std::ranges::count(unwatched, path) > 0
                      ? std::vector<LineRange>{{1, std::numeric_limits<std::size_t>::max()}}
                      : new_lines_of(*diff);
  }
  return lines;
}

}  // namespace tspec
