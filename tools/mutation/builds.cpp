#include "tools/mutation/builds.hpp"

#include <algorithm>

#include "runtime/attempt/attempt.hpp"

namespace tspec::mutation {
namespace {

template <bool ChecksRequirements>
void run_builds(Attempt* attempt, const Step* const* /*steps*/) {
  const std::vector<const Step*>& steps = attempt->test.procedure->steps;
  const auto end = std::ranges::find(steps.rbegin(), steps.rend(), Op::build, &Step::op).base();
  std::string builds;
  for (const Step* step : std::span(steps.begin(), end)) {
    if (step->op != Op::build && !ChecksRequirements) continue;
    if (!operation_entries()[static_cast<std::size_t>(step->op)](attempt, step)) return;
    if (step->op == Op::build) builds += step->span.location() + attempt->text(*step) + "\n";
  }
  attempt->result.command = builds;
  attempt->skip("");
}

Plan with_code(const Plan& plan, const std::vector<std::size_t>& tests, ProcedureCode code) {
  Plan builds{.code = plan.code};
  for (const std::size_t test : tests) {
    const Procedure& procedure = *plan.tests[test]->procedure;
    if (std::ranges::count(procedure.steps, Op::build, &Step::op) == 0) continue;
    builds.tests.push_back(plan.tests[test]);
    builds.code.procedures[procedure.id] = code;
  }
  return builds;
}

}  // namespace

Plan up_to_builds(const Plan& plan, const std::vector<std::size_t>& tests) {
  return with_code(plan, tests, run_builds<true>);
}

Plan only_builds(const Plan& plan, const std::vector<std::size_t>& tests) {
  return with_code(plan, tests, run_builds<false>);
}

}  // namespace tspec::mutation
