#include "driver/shard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <unordered_set>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "base/visible.hpp"
#include "compiler/expand/definition.hpp"
#include "compiler/expand/expand.hpp"
#include "compiler/expand/used_files.hpp"
#include "driver/alloc/sharding.hpp"
#include "runtime/policy/treatment.hpp"
#include "runtime/process/helper.hpp"
#include "tools/merging/merge.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

constexpr std::int64_t kMostShards = 10'000;

struct Service {
  const char* index;
  const char* count;
  int first;
};

constexpr std::array<Service, 4> kServices = {
    {{"TEST_SHARD_INDEX", "TEST_TOTAL_SHARDS", 0},
     {"CI_NODE_INDEX", "CI_NODE_TOTAL", 1},
     {"CIRCLE_NODE_INDEX", "CIRCLE_NODE_TOTAL", 0},
     {"BUILDKITE_PARALLEL_JOB", "BUILDKITE_PARALLEL_JOB_COUNT", 0}}};

std::optional<ShardPlace> place_of(std::string_view index, std::string_view count, int first) {
  const std::int64_t position = parse_int(trim(index)).value_or(-1);
  const std::int64_t all = parse_int(trim(count)).value_or(0);
  if (position < first || position - first >= all || all > kMostShards) return std::nullopt;
  return ShardPlace{static_cast<std::size_t>(position - first + 1), static_cast<std::size_t>(all)};
}

ShardPlace place_from_environment(Notices& notices) {
  std::optional<ShardPlace> found;
  const char* source = nullptr;
  for (const Service& service : kServices) {
    const std::string index = own_variable(service.index);
    const std::string count = own_variable(service.count);
    // GitLab gives a job that is not parallel a total of 1, and no index.
    if (index.empty() && (count.empty() || count == "1")) continue;
    const auto place = place_of(index, count, service.first);
    if (!place) {
      throw UserError(fmt::format("--shard auto: {}={} of {}={} is no shard, counting from {}",
                                  service.index, index, service.count, count, service.first));
    }
    if (found && (found->index != place->index || found->count != place->count)) {
      throw UserError(
          fmt::format("--shard auto: {} and {} name different shards; write --shard I/N", source,
                      service.index));
    }
    found = place;
    source = service.index;
  }
  // Bazel fails a sharded test that does not say that it knows about shards.
  if (const std::string status = own_variable("TEST_SHARD_STATUS_FILE"); !status.empty())
    replace_file(status, "");
  if (!found) notices.warn("--shard auto: no CI variable names a shard, so this is 1/1");
  return found.value_or(ShardPlace{});
}

ShardPlace read_place(const std::string& written, Notices& notices) {
  if (written == "auto") return place_from_environment(notices);
  const auto parts = split(written, "/");
  if (const auto place = parts.size() == 2 ? place_of(parts[0], parts[1], 1) : std::nullopt)
    return *place;
  throw UserError(fmt::format(
      "--shard takes `auto` or I/N, such as 1/4, with I from 1 to N and N up to {}; not {}",
      kMostShards, in_quotes(written)));
}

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
          output_of({"git", "--literal-pathspecs", "ls-files", "-z", "--", name}, folder)) {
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

// Of what decides the verdicts of all shards, so that `merge` notices a stale report.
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

}  // namespace

std::optional<ShardPlace> narrow_to_shard(const ShardOptions& options,
                                          const std::optional<std::string>& report,
                                          const Workspace& workspace, Plan& plan) {
  if (!options.part) return std::nullopt;
  ShardPlace place = read_place(*options.part, workspace.notices());
  const Sharding sharding = divide(workspace, plan, place.count, options.is_shadow);
  auto ids = mapped(plan.tests, [](const Test* test) { return visible(test->identity.id); });
  place = {place.index,
           place.count,
           sharding.strategy,
           options.is_shadow,
           sharding.digest,
           plan.tests.size(),
           digest_of_ids(std::move(ids)),
           report ? digest_of_definitions(*report, workspace, plan) : ""};

  std::unordered_set<const Test*> own;
  if (place.index <= sharding.shards.size())
    own.insert(sharding.shards[place.index - 1].begin(), sharding.shards[place.index - 1].end());
  std::erase_if(plan.tests, [&](const Test* test) { return !own.contains(test); });
  workspace.notices().note(fmt::format("shard {}/{} has {} of {}", place.index, place.count,
                                       plan.tests.size(), counted(place.tests, "test")));
  return place;
}

}  // namespace tspec
