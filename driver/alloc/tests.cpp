#include "driver/alloc/tests.hpp"

#include <algorithm>

#include "base/visible.hpp"
#include "driver/run_planner.hpp"
#include "runtime/plan/allocation.hpp"
#include "runtime/values/show.hpp"

namespace tspec {
namespace {

using Key = std::vector<std::string>;

template <typename Thing>
std::size_t number_of(std::map<Thing, std::size_t>& numbers, Thing thing) {
  return numbers.try_emplace(std::move(thing), numbers.size()).first->second;
}

Key cell_of(const Declaration& declaration, const Spread& spread, Evaluator& evaluator) {
  Key cell = {evaluator.test.identity.suite};
  std::size_t parameter = 0;
  for (const Dimension* dimension : declaration.dimensions) {
    if (dimension->items && spread.axes.contains(dimension->name)) {
      cell.push_back(
          show(evaluator, evaluator.test.parameters.at(parameter), *dimension->items->type->item));
    }
    parameter += dimension->items ? 1 : dimension->rows.at(0).values.size();
  }
  return cell;
}

// One BUILD is as many builds as it has different commands and settings, as in a matrix.
Key build_of(const BuildStep& build, Evaluator& evaluator) {
  Key key = {alloc::setup_name(build.span.text())};
  const auto add = [&](const Template& text) {
    const bool is_known = text.stage() <= kExpanded && (text.needs() & kNeedsTest) == 0;
    try {
      key.push_back(is_known ? evaluator.render_plain(text) : text.outline());
    } catch (const EvaluationError&) {
      key.push_back(text.outline());  // the test will report it
    }
  };
  add(build.command);
  for (const Step* setting : build.settings) std::ranges::for_each(texts_of(*setting), add);
  return key;
}

bool is_always_skipped(const Test& test, const Policy& policy) {
  if (test.traits->has_unconditional_skip) return true;
  if (!find_entry(policy.disabled, test.identity)) return false;
  const auto instead = treat(test.identity, *test.traits, policy, false, {}).instead;
  return instead && instead->status == Status::Skip;
}

}  // namespace

Plan compile_selection(const SelectionOptions& options, Workspace& workspace,
                       std::optional<Reasons>* reasons) {
  if (options.last_failed)
    throw UserError(
        "--last-failed reads this machine's history, so shards would not agree on a plan");
  RunPlanner planner(options, workspace);
  std::vector<const Test*> tests = planner.select();
  if (reasons) *reasons = planner.reasons();
  if (tests.empty()) return {};
  Plan plan = workspace.compile(std::move(tests));
  planner.narrow_by_annotation(plan);
  return plan;
}

alloc::Workload workload_of(const Workspace& workspace, const Plan& plan) {
  const auto& spreads = workspace.program().allocation->suites;
  std::map<const Procedure*, const Declaration*> declarations;
  for (const Declaration& declaration : workspace.program().declarations)
    declarations[declaration.procedure] = &declaration;

  alloc::Workload workload;
  std::map<Key, std::size_t> cells;
  std::map<Key, std::size_t> setups;
  std::map<const SourceFile*, std::size_t> groups;
  for (const Test* test : plan.tests) {
    EvaluationContext outside;
    Arena arena;
    Evaluator evaluator(workspace.world(), plan.code, *test, outside, arena);
    alloc::Item item{.id = visible(test->identity.id),
                     .is_skipped = is_always_skipped(*test, workspace.policy())};
    if (const auto found = spreads.find(test->identity.suite_file); found != spreads.end()) {
      const auto& [suite, spread] = *found;
      if (spread.is_together)
        item.cell = number_of(cells, cell_of(*declarations.at(test->procedure), spread, evaluator));
      if (spread.most_shards) item.group = number_of(groups, suite);
      if (item.group == workload.caps.size()) workload.caps.push_back(*spread.most_shards);
    }
    for (const Step* step : test->procedure->steps) {
      if (item.is_skipped || !is<BuildStep, NeedStep>(step)) continue;
      // A service's start-up includes that of those which it needs in turn.
      const auto* need = as<NeedStep>(*step);
      const Key key = need ? Key{alloc::setup_name("SERVICE " + need->service->name),
                                 std::to_string(need->service->id)}
                           : build_of(*as<BuildStep>(*step), evaluator);
      item.setups.push_back(number_of(setups, key));
      if (item.setups.back() == workload.setups.size()) workload.setups.push_back(key[0]);
    }
    workload.items.push_back(std::move(item));
  }
  return workload;
}

}  // namespace tspec
