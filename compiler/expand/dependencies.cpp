#include "compiler/expand/dependencies.hpp"

#include <algorithm>

namespace tspec {
namespace {

void add_node(const Node& node, const Routine& routine, Dependencies& found) {
  const auto constant_of = [&](const Node& constant) { return routine.constants[constant.number]; };
  if (node.is_constant() && node.type == kString) found.paths.emplace(as_string(constant_of(node)));
  for (const Node& child : node.children) add_node(child, routine, found);
  if (node.kind != Node::Kind::Builtin) return;
  const auto builtin = static_cast<Builtin>(node.number);
  found.builtins.insert(builtin);
  if (builtin == Builtin::parameter && node.type == kString)
    found.path_parameters.insert(constant_of(node.children[0]));
  if (builtin == Builtin::call_subject) {
    if (const auto* subject = as<op::CommandSubject>(pointee<Step>(constant_of(node.children[0]))))
      found.subject_settings.insert(subject->settings.begin(), subject->settings.end());
  }
  if (builtin != Builtin::env) return;
  if (node.children[0].is_constant()) {
    found.variables.emplace(as_string(constant_of(node.children[0])));
  } else {
    found.computes_variable_name = true;
  }
}

void add_formula(const Program& program, const Formula& formula, Dependencies& all) {
  Dependencies found;
  std::vector<const Routine*> routines = {&program.routines[formula.id]};
  std::set<const Routine*> seen = {routines[0]};
  for (std::size_t i = 0; i < routines.size(); ++i) {
    const Routine& routine = *routines[i];
    add_node(routine.body, routine, found);
    std::ranges::copy_if(routine.uses, std::back_inserter(routines),
                         [&](const Routine* used) { return seen.insert(used).second; });
  }
  if (std::ranges::any_of(kFileReaders,
                          [&](Builtin reader) { return found.builtins.contains(reader); })) {
    all.paths.merge(found.paths);
    all.path_parameters.merge(found.path_parameters);
  }
  all.subject_settings.merge(found.subject_settings);
  all.builtins.merge(found.builtins);
  all.variables.merge(found.variables);
  all.computes_variable_name |= found.computes_variable_name;
}

}  // namespace

Dependencies dependencies_of(const Program& program, const Declaration& declaration) {
  Dependencies all{.steps = all_steps(*declaration.procedure)};
  for (const Procedure* service : services_needed_by({declaration.procedure}))
    std::ranges::copy(service->steps, std::back_inserter(all.steps));
  const auto add = [&](const Formula& formula) { add_formula(program, formula, all); };
  for (const Step* step : all.steps) for_each_formula(*step, add);
  for (const Formula* exclusion : declaration.exclusions) add(*exclusion);
  for (const Dimension* dimension : declaration.dimensions) {
    if (dimension->items) add(*dimension->items);
  }
  std::ranges::copy(all.subject_settings, std::back_inserter(all.steps));
  return all;
}

}  // namespace tspec
