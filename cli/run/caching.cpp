#include "cli/run/caching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/digest.hpp"
#include "cli/stream.hpp"
#include "compiler/expand/definition.hpp"
#include "runtime/values/evaluator.hpp"
#include "runtime/values/host.hpp"
#include "tools/caching/file_cache.hpp"
#include "tools/caching/images.hpp"
#include "tools/caching/passes.hpp"

namespace tspec {
namespace {

// Those of the test and of its services, as they are written.
std::vector<std::pair<std::string, Span>> images_of(const Test& test, const World& world,
                                                    const MachineCode& code) {
  std::vector<std::pair<std::string, Span>> images;
  const auto add_from = [&](const Test& user) {
    for (const Step* step : user.procedure->steps) {
      if (step->op != Op::pin_image) continue;
      Situation outside;
      Arena arena;
      images.emplace_back(Evaluator(world, code, user, outside, arena).render(step->arguments[0]),
                          step->span);
    }
  };
  add_from(test);
  for (const Procedure* service : services_needed_by({test.procedure}))
    add_from({.procedure = service});
  return images;
}

void pin_images(const Plan& plan, const World& world, AttemptOptions& attempt) {
  for (const Test* test : plan.tests) {
    for (const auto& [reference, span] : images_of(*test, world, plan.code)) {
      try {
        if (!attempt.images.contains(reference)) attempt.images[reference] = pin_image(reference);
      } catch (const std::runtime_error& error) {
        throw Refusal(fmt::format("{}: cannot resolve the image {}, so nothing was run: {}",
                                  span.location(), reference, error.what()));
      }
    }
  }
}

// Without its BUILD, a test would pass on an old program in the name of new sources.
bool wants_real_runs(const Options& options) {
  return options.no_cache || options.no_build || options.no_capture || options.update ||
         options.update_slo || options.repeat > 0;
}

}  // namespace

void prepare_caching(const Options& options, const Workspace& workspace, const Plan& plan,
                     RunOptions& run_options) {
  const auto& steps = workspace.program().steps;
  if (std::ranges::count(steps, Op::pin_image, &Step::op) > 0)
    pin_images(plan, workspace.world(), run_options.attempt);
  if (wants_real_runs(options) || std::ranges::count(steps, Op::reuse, &Step::op) == 0) return;

  std::unordered_set<const Test*> repeated;
  for (std::size_t i = 0; i < run_options.treatments.size(); ++i) {
    if (run_options.treatments[i].repeating != Treatment::Repeating::UntilItPasses)
      repeated.insert(plan.tests[i]);
  }
  Digest common;
  common.add(TSPEC_VERSION).add(host_arch());
  for (const std::string& check : run_options.attempt.advisory_checks) common.add(check);
  common.add("--");
  for (const std::string& argument : options.arguments) common.add(argument);
  const auto digest_of = [&workspace, &plan, &run_options, repeated, common](const Test& test) {
    if (repeated.contains(&test)) return std::string();
    Digest digest = common;
    for (const auto& image : images_of(test, workspace.world(), plan.code))
      digest.add(run_options.attempt.images.at(image.first));
    return digest.add(definition_of(workspace.program(), test, workspace.world())).hex();
  };
  run_options.attempt.cache = std::make_shared<FileCache>(workspace.world().root, digest_of);
}

void remember_passes(const Workspace& workspace, const RunResult& run) {
  try {
    update_passes(workspace.world().root, run);
  } catch (const std::system_error& error) {
    complain("warning", fmt::format("the cache was not updated: {}", error.what()));
  }
}

}  // namespace tspec
