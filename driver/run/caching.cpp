#include "driver/run/caching.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <ranges>
#include <unordered_set>

#include "base/digest.hpp"
#include "base/linux/observed_calls.hpp"
#include "compiler/expand/definition.hpp"
#include "runtime/values/host.hpp"
#include "tools/caching/inputs.hpp"
#include "tools/caching/passes.hpp"

namespace tspec {
namespace {

std::shared_ptr<PassCache> make_cache(const Workspace& workspace, const Plan& plan,
                                      const RunOptions& run_options) {
  std::unordered_set<const Test*> repeated;
  for (std::size_t i = 0; i < run_options.treatments.size(); ++i) {
    if (run_options.treatments[i].repeating != Treatment::Repeating::UntilItPasses)
      repeated.insert(plan.tests[i]);
  }
  Digest common;
  common.add(TSPEC_VERSION).add(host_arch()).add(geteuid() == 0 ? "root" : "user");
  for (const std::string& check : run_options.attempt.advisory_checks) common.add(check);
  common.add("--");
  for (const std::string& argument : workspace.world().arguments) common.add(argument);
  const auto digest_of = [&workspace, &run_options, repeated, common](const Test& test) {
    if (repeated.contains(&test)) return std::string();
    Digest digest = common;
    for (const ImageUse& image : test.traits->images)
      digest.add(run_options.attempt.images.at(image.reference));
    return digest.add(definition_of(workspace.program(), test, workspace.world())).hex();
  };
  return std::make_shared<FileCache>(workspace.world().root, digest_of);
}

}  // namespace

void pin_images(const Plan& plan, AttemptOptions& attempt) {
  for (const Test* test : plan.tests) {
    for (const auto& [reference, span] : test->traits->images) {
      try {
        if (!attempt.images.contains(reference)) attempt.images[reference] = pin_image(reference);
      } catch (const std::runtime_error& error) {
        throw UserError(fmt::format("{}: cannot resolve the image {}, so nothing was run: {}",
                                    span.location(), reference, error.what()));
      }
    }
  }
}

bool is_cacheable(const Test* test) { return find_step<ReuseStep>(test->procedure->steps); }

bool start_observing(const Workspace& workspace, const Plan& plan, AttemptOptions& attempt,
                     std::string_view consequence) {
  if (const auto obstacle = obstacle_to_observing()) {
    workspace.notices().note(fmt::format("{}: {}", consequence, *obstacle));
    return false;
  }
  std::set<const Procedure*> observed;
  for (const Test* test : plan.tests) {
    if (is_cacheable(test)) observed.insert(test->procedure);
  }
  for (const Procedure* service : services_needed_by({observed.begin(), observed.end()}))
    attempt.observed_services.insert(service->id);
  return attempt.observes = true;
}

void open_cache(const Workspace& workspace, const Plan& plan, RunOptions& run_options) {
  if (std::ranges::any_of(plan.tests, is_cacheable) &&
      start_observing(workspace, plan, run_options.attempt, "no pass is reused or kept"))
    run_options.attempt.cache = make_cache(workspace, plan, run_options);
}

void remember_passes(const Workspace& workspace, const Plan& plan, const RunResult& run,
                     const PassKeeper& keeper) try {
  std::map<std::string, std::vector<UnkeptPass>> by_reason;
  for (const UnkeptPass& pass : keeper.store(plan, run))
    by_reason[pass.doubt.reason].push_back(pass);
  for (const auto& [reason, passes] : by_reason) {
    const auto& [id, doubt] = passes.front();
    workspace.notices().note(
        fmt::format("not cached: {}{}, because {}{}", id,
                    passes.size() > 1 ? fmt::format(" and {} more", passes.size() - 1) : "", reason,
                    doubt.detail.empty() ? "" : fmt::format(" ({})", doubt.detail)));
  }
} catch (const std::system_error& error) {
  workspace.notices().warn(fmt::format("the cache was not updated: {}", error.what()));
}

std::set<std::filesystem::path> inputs_of_passes(const Plan& plan) {
  StoredPasses stored = read_passes(plan.world->root);
  std::set<std::uint32_t> used;
  for (const Test* test : plan.tests | std::views::filter(is_cacheable)) {
    for (const StoredPass& pass : stored.by_test[key_of_test(test->identity.id)])
      used.insert(pass.inputs.begin(), pass.inputs.end());
  }
  std::set<std::filesystem::path> paths;
  for (const std::uint32_t index : used) {
    const auto& [kind, subject] = stored.inputs[index].input;
    if (kind == Input::Kind::File) paths.insert(std::filesystem::path(plan.world->root) / subject);
  }
  return paths;
}

std::map<const Test*, std::optional<std::string>> reasons_to_run(const Workspace& workspace,
                                                                 const Plan& plan) {
  const RunOptions options{.attempt = {.advisory_checks = workspace.policy().advisory}};
  const std::shared_ptr<PassCache> cache = make_cache(workspace, plan, options);
  std::map<const Test*, std::optional<std::string>> reasons;
  for (const Test* test : plan.tests | std::views::filter(is_cacheable)) {
    reasons[test] = test->traits->images.empty()
                        ? cache->reason_to_run(*test, cache->definition_of(*test), {}, [] {})
                        : "only a run asks whether its IMAGE has changed";
  }
  return reasons;
}

}  // namespace tspec
