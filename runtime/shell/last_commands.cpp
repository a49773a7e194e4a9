#include "runtime/shell/last_commands.hpp"

#include <algorithm>
#include <span>

#include "base/strings.hpp"

namespace tspec::bash {
namespace {

using Kind = Command::Kind;
using Statements = std::span<const Statement>;

// A last `return $?` or `exit $?` only passes on what came before it.
Statements without_final_return(Statements statements) {
  if (statements.size() < 2 || !statements.back().operators.empty()) return statements;
  const Command& last = statements.back().pipelines[0].stages[0];
  const bool passes_on = is_among(last.name(), {"return", "exit"}) &&
                         (last.words.size() == 1 || is_among(last.words[1], {"$?", "\"$?\""}));
  return passes_on ? statements.first(statements.size() - 1) : statements;
}

void mark_first_as_early(Statements statements, EarlyMarks& marks) {
  const auto first =
      std::ranges::find_if(statements, [](const Statement& each) { return !each.ampersand; });
  if (first != statements.end()) marks.changes[first->pipelines.data()] = true;
}

void mark(Statements statements, EarlyMarks& marks);

void mark_last(const Statement& statement, EarlyMarks& marks) {
  const std::vector<Pipeline>& chain = statement.pipelines;
  if (chain.size() > 1) marks.changes.insert({{&chain.front(), true}, {&chain.back(), false}});
  for (const Command& stage : chain.back().stages) {
    if (stage.name() == "eval") marks.last_evals.push_back(&stage);
    if (stage.kind >= Kind::Function) continue;
    for (const List& body : stage.bodies)
      stage.kind == Kind::Loop ? mark_first_as_early(body, marks) : mark(body, marks);
  }
}

void mark(Statements statements, EarlyMarks& marks) {
  statements = without_final_return(statements);
  if (statements.size() > 1) mark_first_as_early(statements, marks);
  if (statements.empty() || statements.back().ampersand) return;
  if (statements.size() > 1) marks.changes[&statements.back().pipelines.back()] = false;
  mark_last(statements.back(), marks);
}

std::optional<Range> find_lost_negation(Statements all, bool gives_result) {
  const Statements statements = without_final_return(all);
  for (const Statement& statement : statements) {
    const bool is_last =
        (gives_result || statements.size() < all.size()) && &statement == &statements.back();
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

EarlyMarks find_early_marks(const List& statements) {
  EarlyMarks marks;
  mark(statements, marks);
  return marks;
}

EarlyMarks find_early_marks(const Statement& job) {
  EarlyMarks marks;
  mark_last(job, marks);
  return marks;
}

std::optional<Range> find_lost_negation(const List& statements) {
  return find_lost_negation(statements, true);
}

}  // namespace tspec::bash
