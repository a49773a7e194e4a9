#include "runtime/shell/last_commands.hpp"

#include <algorithm>

namespace tspec::bash {
namespace {

using Kind = Command::Kind;

void mark_first(const List& statements, bool is_early, EarlyMarks& marks) {
  const auto first =
      std::ranges::find_if(statements, [](const Statement& each) { return !each.ampersand; });
  if (first != statements.end()) marks[first->pipelines.data()] = is_early;
}

void mark(const List& statements, bool is_chain_one, EarlyMarks& marks) {
  if (statements.empty() || statements.back().ampersand) return;
  const std::vector<Pipeline>& chain = statements.back().pipelines;
  if (statements.size() > 1 || (chain.size() > 1 && !is_chain_one)) {
    mark_first(statements, true, marks);
    marks[is_chain_one ? chain.data() : &chain.back()] = false;
  }
  for (const Command& stage : chain.back().stages) {
    if (stage.kind >= Kind::Function) continue;
    for (const List& body : stage.bodies)
      stage.kind == Kind::Loop ? mark_first(body, true, marks) : mark(body, is_chain_one, marks);
  }
}

std::optional<Range> find_lost_negation(const List& statements, bool gives_result) {
  for (const Statement& statement : statements) {
    const bool is_last = gives_result && &statement == &statements.back();
    const Pipeline& pipeline = statement.pipelines.back();
    if (!is_last && pipeline.negations.size() % 2 == 1)
      return Range{pipeline.begin, pipeline.end()};
    for (const Command& stage : pipeline.stages) {
      const bool passes_it_on = is_last ? stage.kind != Kind::Loop : stage.kind == Kind::Subshell;
      for (const List& body : stage.bodies) {
        if (auto lost = find_lost_negation(body, passes_it_on || stage.kind == Kind::Function))
          return lost;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

EarlyMarks find_early_marks(const List& statements, bool is_chain_one) {
  EarlyMarks marks;
  mark(statements, is_chain_one, marks);
  return marks;
}

std::optional<Range> find_lost_negation(const List& statements) {
  return find_lost_negation(statements, true);
}

}  // namespace tspec::bash
