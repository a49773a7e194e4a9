#include "runtime/scheduling/executor.hpp"

#include <fmt/core.h>

#include <random>

#include "base/ranges.hpp"
#include "runtime/scheduling/pool.hpp"

namespace tspec {

RunResult LocalExecutor::run(const Plan& plan, const RunOptions& options, Observer& observer) {
  // Each service has a worker too.
  const std::size_t services = plan.services().size();
  const std::size_t workers = affordable_workers();
  const std::size_t for_tests = workers - std::min(workers, services);
  const std::size_t jobs =
      std::max<std::size_t>(std::min({options.jobs, plan.tests.size(), for_tests}), 1);
  Pool pool(plan, options.attempt, jobs + services);
  return dispatch(plan, options, jobs, pool, observer);
}

RunResult unstarted_run(const Plan& plan) {
  RunResult run{.id = fmt::format("{:08x}{:08x}", std::random_device()(), std::random_device()()),
                .started_at = std::time(nullptr)};
  run.tests = mapped(plan.tests, [](const Test* test) -> TestResult {
    const auto& [id, suite, name, span, file, tags] = test->identity;
    return {.test = {id, suite, name, span, {tags.begin(), tags.end()}},
            .position = test->position};
  });
  return run;
}

}  // namespace tspec
