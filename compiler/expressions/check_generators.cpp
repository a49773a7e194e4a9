// GEN bodies, and the two generators whose arguments are drawn anew for each use.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "compiler/expressions/checker.hpp"

namespace tspec {
namespace {

using Kind = Node::Kind;

constexpr std::int64_t kHeaviest = 1'000'000;

}  // namespace

bool ExpressionChecker::require_drawing(std::string_view generator, Span span) {
  if (may_draw_) return true;
  reject(Code::MisplacedDraw, span, fmt::format("`{}` draws a random value here", generator),
         "draw in a FORALL or a GEN, and use that value");
  return false;
}

void ExpressionChecker::check_generator(const Expr& alternatives, const Type* type) {
  may_draw_ = true;
  std::vector<Alternative> checked;
  for (const Expr& alternative : alternatives.children) {
    const Expr& written = alternative.children[0];
    const auto weight = written.is(Expr::Kind::Absent) ? 1 : parse_int(written.text);
    if (!weight || weight < 1 || weight > kHeaviest) {
      reject(Code::BadExpression, written.span, "a weight is a whole number from 1 to a million",
             "to switch an alternative off, write `3 when condition:`");
    }
    Node odds = constant(kInt, weight.value_or(1));
    if (const Expr& condition = alternative.children[1]; !condition.is(Expr::Kind::Absent)) {
      odds = make_node(Kind::Choose, kInt, 0, check(condition, kBool), std::move(odds),
                       immediate(kInt, 0));
    }
    const std::size_t outer_locals = locals_.size();
    const bool was_recursive = std::exchange(routine_.is_recursive, false);
    Node value = statements(alternative, 2, type);
    checked.push_back({std::move(odds), std::move(value), routine_.is_recursive});
    routine_.is_recursive |= was_recursive;
    locals_.resize(outer_locals);
  }
  complete(choose_among(std::move(checked), type));
}

Node ExpressionChecker::statements(const Expr& alternative, std::size_t first, const Type* type) {
  const Expr& statement = alternative.children[first];
  const Context::RecursionGuard guard(context_, statement.span);
  if (!guard) return {};
  if (first + 1 == alternative.children.size()) return check(statement, type);
  if (statement.is(Expr::Kind::If)) {
    Node condition = check(statement.children[0], kBool);
    return make_node(Kind::Choose, type, 0, std::move(condition),
                     statements(alternative, first + 1, type),
                     make_node(Kind::Restart, type, 0, call_builtin(Builtin::start_over, kInt)));
  }
  Node value = check(statement.children[0]);
  const std::size_t local = routine_.locals++;
  locals_.push_back({statement.text, value.type, local});
  return make_node(Kind::Bind, type, local, std::move(value),
                   statements(alternative, first + 1, type));
}

// Alternatives that end the recursion come first, because choices shrink towards the first.
Node ExpressionChecker::choose_among(std::vector<Alternative> alternatives, const Type* type) {
  std::vector<Node> weights;
  Node chosen = make_node(Kind::Switch, type, 0, Node{});
  for (const bool recursive : {false, true}) {
    for (Alternative& alternative : alternatives) {
      if (alternative.is_recursive != recursive) continue;
      weights.push_back(std::move(alternative.weight));
      chosen.children.push_back(std::move(alternative.value));
    }
  }
  const auto ends = std::ranges::count(alternatives, false, &Alternative::is_recursive);
  chosen.children[0] = call_builtin(
      Builtin::pick, kInt, gather(types_.list_of(kInt), std::move(weights)), constant(kInt, ends));
  return make_node(
      Kind::Bind, type, routine_.locals++,
      call_builtin(Builtin::open_generator, kInt, constant(kInt, context_.generator_count++)),
      call_builtin(Builtin::close_generator, type,
                   make_node(Kind::Retry, type, 0, std::move(chosen))));
}

Node ExpressionChecker::one_of(const Expr& expression) {
  if (!require_drawing("one_of", expression.span)) return {};
  std::vector<Alternative> alternatives;
  const Type* type = kNever;
  for (const Expr& argument : std::span(expression.children).subspan(1)) {
    const bool was_recursive = std::exchange(routine_.is_recursive, false);
    Node value = check(argument);
    type = types_.common(type, value.type);
    alternatives.push_back({constant(kInt, 1), std::move(value), routine_.is_recursive});
    routine_.is_recursive |= was_recursive;
    if (!type)
      return reject(Code::TypeMismatch, argument.span, "this has another type than those before it",
                    "give all one type");
  }
  if (alternatives.empty())
    return reject(Code::BadCall, expression.span, "there is nothing to choose",
                  "write one_of(a, b)");
  for (Alternative& alternative : alternatives)
    alternative.value = convert(std::move(alternative.value), type);
  return choose_among(std::move(alternatives), type);
}

Node ExpressionChecker::drawn_list(const Expr& expression) {
  constexpr const char* kUsage =
      "write list(item, min: 0, max: 20, unique: true); all but the item may be left out";
  if (!require_drawing("list", expression.span)) return {};
  const std::array<std::string_view, 4> names = {"item", "min", "max", "unique"};
  std::array<const Expr*, 4> given{};
  for (std::size_t i = 1; i < expression.children.size(); ++i) {
    const Expr& argument = expression.children[i];
    const bool is_named = argument.is(Expr::Kind::Named);
    const std::size_t position =
        is_named ? std::ranges::find(names, argument.text) - names.begin() : i - 1;
    if (position >= names.size() || given.at(position))
      return reject(Code::BadCall, argument.span, "this argument does not fit", kUsage);
    given.at(position) = is_named ? argument.children.data() : &argument;
  }
  if (!given[0])
    return reject(Code::BadCall, expression.span, "the item's generator is missing", kUsage);

  Node least = given[1] ? check(*given[1], kInt) : constant(kInt, 0);
  Node most = given[2] ? check(*given[2], kInt) : constant(kInt, std::numeric_limits<Slot>::max());
  const Node unique = given[3] ? check(*given[3], kBool) : constant(kBool, 0);
  if (!unique.is_constant())
    return reject(Code::BadCall, given[3]->span, "`unique` is `true` or `false`", kUsage);
  Node item = check(*given[0]);
  const Type* item_type = item.type;
  const Type* type = types_.list_of(item_type);

  const std::size_t first = std::exchange(routine_.locals, routine_.locals + 3);
  const auto local = [&](std::size_t offset) {
    return make_node(Kind::Local, kInt, first + offset);
  };
  Node loop = make_node(
      Kind::While, type, 0, call_builtin(Builtin::wants_item, kBool, local(0), local(1), local(2)),
      call_builtin(unique.number != 0 ? Builtin::add_unique_item : Builtin::add_item, kInt,
                   local(0), std::move(item), address(item_type)),
      local(0));
  loop = make_node(Kind::Bind, type, first + 2, std::move(most), std::move(loop));
  loop = make_node(Kind::Bind, type, first + 1, std::move(least), std::move(loop));
  return make_node(Kind::Bind, type, first, call_builtin(Builtin::new_list, type), std::move(loop));
}

}  // namespace tspec
