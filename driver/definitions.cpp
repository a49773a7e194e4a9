#include "driver/definitions.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "compiler/expand/definition.hpp"
#include "compiler/expand/expand.hpp"
#include "compiler/expand/used_files.hpp"
#include "runtime/policy/treatment.hpp"
#include "runtime/process/git.hpp"
#include "tools/merging/merge.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

// Machines may keep the checkout, and a program that --set names, at different places.
std::vector<std::string> local_folders(const Workspace& workspace, const Test& test) {
  std::vector<std::string> folders;
  if (test.procedure->folder.starts_with('/')) folders.emplace_back(test.procedure->folder);
  for (const auto& [name, text] : workspace.request().settings) {
    if (text.starts_with('/')) folders.push_back(std::filesystem::path(text).parent_path());
  }
  return folders;
}

// Leaves out what may differ between the shards of one run: a build's products, and reports.
std::string digest_of_copied(const std::string& source, const std::string& report, bool is_built,
                             std::set<std::string> outer = {}) {
  namespace fs = std::filesystem;
  std::error_code missing;
  if (!outer.insert(fs::weakly_canonical(source, missing)).second) return "";
  const bool is_folder = fs::is_directory(source, missing);
  const fs::path folder = is_folder ? fs::path(source) : fs::path(source).parent_path();
  const std::string name = is_folder ? "." : fs::path(source).filename();
  std::vector<std::string> files;
  if (const auto tracked =
          output_of_git({"--literal-pathspecs", "ls-files", "-z", "--", name}, folder)) {
    for (const std::string_view file : split(*tracked, {"\0", 1})) files.emplace_back(file);
  } else if (!is_built && !is_folder) {
    files = {name};
  } else if (!is_built && !lies_in(fs::absolute(report).lexically_normal(), folder)) {
    for (const fs::path& file : discover(folder, folder, {"*", ".*"}))
      files.push_back(file.lexically_relative(folder));
  }
  Digest digest;
  for (const std::string& file : files) {
    if (fs::is_symlink(folder / file, missing) && fs::is_directory(folder / file, missing))
      digest.add(digest_of_copied(folder / file, report, is_built, outer));
    if (fs::is_regular_file(folder / file, missing))
      digest.add(file).add(read_or_empty(folder / file, kMaxFileBytes));
  }
  return digest.hex();
}

}  // namespace

std::string digest_of_definitions(const std::string& report, const Workspace& workspace,
                                  const Plan& plan) {
  const World& world = workspace.world();
  const Policy& policy = workspace.policy();
  std::vector<std::string> parts;
  std::map<std::pair<std::string, bool>, std::string> copied;
  for (const Test* test : plan.tests) {
    Digest digest;
    digest.add(definition_of(workspace.program(), *test, world, local_folders(workspace, *test)));
    const DefiningFiles files = defining_files_of(*test, world, plan.code);
    for (const std::string& file : files.read) digest.add(read_or_empty(file, kMaxFileBytes));
    const bool is_built = find_step<BuildStep>(test->procedure->steps) != nullptr;
    for (const std::string& source : files.copied) {
      std::string& known = copied[{source, is_built}];
      if (known.empty()) known = digest_of_copied(source, report, is_built);
      digest.add(known);
    }
    for (const auto* entries : {&policy.attempts_to_fix, &policy.quarantined, &policy.disabled})
      digest.add(find_entry(*entries, test->identity) ? "listed" : "");
    parts.push_back(digest.hex());
  }
  Digest common;
  common.add(fmt::format("{} {}", policy.auto_retries, policy.detects_early));
  for (const std::string& check : policy.advisory) common.add(check);
  for (const std::string& argument : world.arguments)
    common.add(without_root(argument, world.root, "{{ROOT}}"));
  return common.add(digest_of_ids(std::move(parts))).hex();
}

std::string digest_of_checkout(const std::string& root) {
  const auto tree = output_of_git({"rev-parse", "--verify", "--quiet", "HEAD^{tree}"}, root);
  if (!tree) return "";
  return Digest()
      .add(*tree)
      .add(ask_git({"diff-index", "--patch", "--full-index", "--no-ext-diff", "HEAD", "--"}, root))
      .hex();
}

}  // namespace tspec
