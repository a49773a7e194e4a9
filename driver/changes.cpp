#include "driver/changes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "driver/input.hpp"
#include "driver/project.hpp"
#include "tools/selection/affected.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// It may have been deleted. A link counts under its own name, as git sees it.
std::string from_root(const fs::path& written, const fs::path& root) {
  if (written.empty()) throw UserError("a path is empty; is a variable unset?");
  const fs::path path = fs::absolute(written);
  std::error_code unreadable;
  if (!path.has_filename() || fs::is_directory(fs::symlink_status(path, unreadable))) {
    return (fs::weakly_canonical(path).lexically_relative(root) / "").string();
  }
  return (fs::weakly_canonical(path.parent_path()) / path.filename()).lexically_relative(root);
}

std::vector<fs::path> listed_in(const std::string& file) {
  const std::string text = replace_all(read_stream(file), "\r", "\n");
  std::vector<fs::path> paths;
  for (std::string_view line : split(text, "\n")) {
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    // Each would match no pattern, and so could leave tests out.
    if (line.find('\0') != std::string::npos)
      throw UserError(
          "--affected-by takes a plain path on each line, not UTF-16 or the output of -z");
    if (line.starts_with('"') || contains(line, "\t")) {
      throw UserError(
          fmt::format("--affected-by takes a plain path on each line, not `{}`; "
                      "use `git -c core.quotePath=false diff --name-only --no-renames`",
                      line));
    }
    if (!trim(line).empty()) paths.emplace_back(trim(line));
  }
  return paths;
}

bool could_be_source(const std::string& path) {
  return fs::is_regular_file(path) && !looks_like_suite(path);
}

Reasons all_suites(const Workspace& workspace, const std::string& why) {
  workspace.notices().warn("--changed leaves nothing out: " + why);
  Reasons all;
  for (const auto& entry : workspace.ownership().suites) all[entry.first].text = why;
  return all;
}

}  // namespace

std::optional<Reasons> affected_suites(const SelectionOptions& options,
                                       const Workspace& workspace) {
  if (!options.is_by_change()) return std::nullopt;
  const std::string& root = workspace.world().root;
  std::vector<fs::path> paths(options.affected.begin(), options.affected.end());
  if (options.affected_by)
    std::ranges::move(listed_in(*options.affected_by), std::back_inserter(paths));
  try {
    if (options.changed) {
      const auto ref = options.changed == kDefaultBranch ? std::nullopt : options.changed;
      std::ranges::move(changed_files(root, ref), std::back_inserter(paths));
      // As in CI after a merge, where a pass of no tests would stand for the whole branch.
      if (!ref && paths.empty())
        return all_suites(workspace, "nothing differs from the default branch");
    }
  } catch (const GitCannotAnswer& error) {
    // Another shard's git may have an answer, and the two would divide different selections.
    if (options.is_for_shards) {
      throw UserError(
          fmt::format("shards must agree on what --changed selects, but {}. Fetch the history, or "
                      "let `tspec alloc emit` select once for all jobs",
                      error.what()));
    }
    return all_suites(workspace, error.what());
  }
  const Changes changes = mapped(paths, [&](auto& path) { return from_root(path, root); });
  return find_affected(workspace.ownership(), changes);
}

void take_sources_as_affected(InputOptions& options, SelectionOptions& selection) {
  const auto source = std::ranges::find_if(options.paths, could_be_source);
  if (source == options.paths.end()) return;
  auto root = find_project(fs::current_path());
  if (!root) root = find_project(fs::canonical(*source).parent_path());
  if (!root) return;

  InputOptions whole = options;
  whole.paths = {*root};
  const CheckRequest request = locate(whole);
  Diagnostics reported_later;
  const auto program = check(request, real_disk(), reported_later);
  std::erase_if(options.paths, [&](const std::string& path) {
    if (!could_be_source(path)) return false;
    const std::string relative = from_root(path, *root);
    if (std::ranges::count(request.suites, *root / relative) > 0 ||
        !is_claimed(program->ownership, relative))
      return false;
    selection.affected.push_back(path);
    return true;
  });
  if (options.paths.empty() && *root != fs::current_path()) options.paths = {fs::proximate(*root)};
}

}  // namespace tspec
