#include "compiler/expressions/typed.hpp"

namespace tspec {
namespace {

void move_constants(Node& node, std::vector<Slot>& table) {
  if (node.is_constant()) {
    table.push_back(std::exchange(node.number, static_cast<std::int64_t>(table.size())));
  }
  for (Node& child : node.children) move_constants(child, table);
}

}  // namespace

void seal(Routine& routine, Node body) {
  routine.body = std::move(body);
  move_constants(routine.body, routine.constants);
  routine.formula.constants = routine.constants.data();
}

}  // namespace tspec
