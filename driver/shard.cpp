#include "driver/shard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "base/visible.hpp"
#include "driver/alloc/sharding.hpp"
#include "driver/definitions.hpp"
#include "driver/program_files.hpp"
#include "tools/merging/merge.hpp"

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

}  // namespace

std::optional<ShardPlace> narrow_to_shard(const ShardOptions& options,
                                          const std::optional<std::string>& report, Builds builds,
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
           report ? Digest()
                        .add(digest_of_definitions(*report, workspace, plan))
                        .add(digest_of_checkout(workspace.world().root))
                        .hex()
                  : ""};
  if (report) place.programs = programs_of_shard(workspace, plan, builds);

  std::unordered_set<const Test*> own;
  if (place.index <= sharding.shards.size())
    own.insert(sharding.shards[place.index - 1].begin(), sharding.shards[place.index - 1].end());
  std::erase_if(plan.tests, [&](const Test* test) { return !own.contains(test); });
  workspace.notices().note(fmt::format("shard {}/{} has {} of {}", place.index, place.count,
                                       plan.tests.size(), counted(place.tests, "test")));
  return place;
}

}  // namespace tspec
