#include "compiler/codegen/shapes.hpp"

#include <fmt/core.h>

#include <unordered_map>

namespace tspec {
namespace {

using Key = std::string;

void add_number(Key& key, std::int64_t number) {
  key.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void add_node(Key& key, const Node& node) {
  key += static_cast<char>(node.kind);
  add_number(key, node.number);
  add_number(key, static_cast<std::int64_t>(node.children.size()));
  for (const Node& child : node.children) add_node(key, child);
}

Key key_of(const Routine& routine) {
  Key key;
  // Calls name a function by its id, so each is a shape of its own.
  add_number(key,
             routine.function_name.empty() ? -1 : static_cast<std::int64_t>(routine.formula.id));
  add_node(key, routine.body);
  return key;
}

Key key_of(const Procedure& procedure) {
  Key key;
  for (const Step* step : procedure.steps) key += static_cast<char>(step->op);
  return key;
}

template <typename Member>
class Grouping {
 public:
  explicit Grouping(std::size_t ids) : seen_(ids) {}

  // False if it was added before.
  bool add(const Member& member, std::size_t id, std::string_view name) {
    if (seen_[id]) return false;
    seen_[id] = true;
    const auto [entry, is_new] = positions_.try_emplace(key_of(member), shapes.size());
    if (is_new) shapes.push_back({fmt::format("{}.{}", name, shapes.size())});
    shapes[entry->second].members.push_back(&member);
    return true;
  }

  std::vector<Shape<Member>> shapes;

 private:
  std::vector<bool> seen_;
  std::unordered_map<Key, std::size_t> positions_;
};

}  // namespace

Shapes find_shapes(const Program& program, Roots roots) {
  for (const Procedure* service : services_needed_by(roots.procedures))
    roots.procedures.push_back(service);
  for (std::size_t i = 0; i < roots.procedures.size(); ++i) {
    const bool is_repeat = i > 0 && roots.procedures[i] == roots.procedures[i - 1];
    if (is_repeat) continue;
    for (const Step* step : roots.procedures[i]->steps)
      std::ranges::copy(inner_procedures(*step), std::back_inserter(roots.procedures));
  }
  Grouping<Procedure> procedures(program.procedures.size());
  for (const Procedure* procedure : roots.procedures) {
    if (!procedures.add(*procedure, procedure->id, "test")) continue;
    for (const Step* step : procedure->steps) {
      for_each_formula(*step, [&](const Formula& formula) { roots.formulas.push_back(&formula); });
    }
  }
  Grouping<Routine> routines(program.routines.size());
  for (std::size_t i = 0; i < roots.formulas.size(); ++i) {
    const Routine& routine = program.routines[roots.formulas[i]->id];
    const std::string name =
        routine.function_name.empty() ? "expression" : "fn." + routine.function_name;
    if (!routines.add(routine, routine.formula.id, name)) continue;
    for (const Routine* used : routine.uses) roots.formulas.push_back(&used->formula);
  }
  return {std::move(procedures.shapes), std::move(routines.shapes)};
}

}  // namespace tspec
