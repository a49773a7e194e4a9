#include "driver/run/caching.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "base/digest.hpp"
#include "compiler/expand/definition.hpp"
#include "runtime/values/host.hpp"
#include "tools/caching/inputs.hpp"
#include "tools/caching/passes.hpp"

namespace tspec {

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

void open_cache(const Workspace& workspace, const Plan& plan, RunOptions& run_options) {
  const auto has_inputs = [](const Test* test) {
    return find_step<ReuseStep>(test->procedure->steps);
  };
  if (std::ranges::none_of(plan.tests, has_inputs)) return;
  std::unordered_set<const Test*> repeated;
  for (std::size_t i = 0; i < run_options.treatments.size(); ++i) {
    if (run_options.treatments[i].repeating != Treatment::Repeating::UntilItPasses)
      repeated.insert(plan.tests[i]);
  }
  Digest common;
  common.add(TSPEC_VERSION).add(host_arch());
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
  run_options.attempt.cache = std::make_shared<FileCache>(workspace.world().root, digest_of);
}

void remember_passes(const Workspace& workspace, const RunResult& run) {
  try {
    update_passes(workspace.world().root, run);
  } catch (const std::system_error& error) {
    workspace.notices().warn(fmt::format("the cache was not updated: {}", error.what()));
  }
}

}  // namespace tspec
