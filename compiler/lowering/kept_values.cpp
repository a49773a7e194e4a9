#include "compiler/lowering/kept_values.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"

namespace tspec {
namespace {

constexpr const char* kHowToKeep =
    "keep text in a named group, as in `EXPECT (?P<before>.+)`, or copy it to a file in a step";

const Definition* let_named(const Expr& expression, Scope& scope) {
  const Definition* found = expression.is(Expr::Kind::Name) ? scope.find(expression.text) : nullptr;
  return found && found->kind == Definition::Kind::Let ? found : nullptr;
}

// Compares two expressions, with the expression of each LET in place of its name.
class Comparison {
 public:
  explicit Comparison(Scope& scope) : scope_(scope) {}

  const Definition* first_let = nullptr;

  bool are_same(const Expr& left, const Expr& right) {
    if (left.kind != right.kind || left.text != right.text) {
      if (const Expr* value = value_of(left)) return are_same(*value, right);
      const Expr* value = value_of(right);
      return value && are_same(left, *value);
    }
    return std::ranges::equal(left.children, right.children,
                              [&](const Expr& a, const Expr& b) { return are_same(a, b); });
  }

 private:
  const Expr* value_of(const Expr& name) {
    const Definition* let = let_named(name, scope_);
    if (!let || --expansions_left_ < 0) return nullptr;
    const Routine& routine = scope_.value_of(*let, name.span);
    const Expr* binding = scope_.context.parsed(*let->directive, Form::Binding);
    // One that calls a subject is evaluated only once.
    if (!binding || routine.body.is_constant() || (routine.formula.needs & kNeedsSubject))
      return nullptr;
    if (!first_let) first_let = let;
    return &binding->children[1];
  }

  Scope& scope_;
  int expansions_left_ = 50;  // a definition may use its own name
};

void refuse_uses(const Expr& expression, Span between, Scope& scope) {
  for (const Expr& child : expression.children) refuse_uses(child, between, scope);
  const Definition* let = let_named(expression, scope);
  if (!let || let->span.file != between.file || let->span.begin < between.begin ||
      let->span.begin > between.end ||
      !(scope.value_of(*let, expression.span).formula.needs & (kNeedsOutput | kNeedsExitCode)))
    return;
  scope.context.report(
      Code::BadArgument, expression.span,
      fmt::format("`{}` is evaluated here, so it is of this step and not of the first", let->name),
      fmt::format("{}; if this step is meant, move the LET above the RUN", kHowToKeep));
}

}  // namespace

void refuse_self_comparison(const Expr& claim, Scope& scope) {
  for (const Expr& child : claim.children) refuse_self_comparison(child, scope);
  if (!claim.is(Expr::Kind::Comparison) || claim.children.size() != 2) return;
  const Expr& right = claim.children[1];
  Comparison comparison(scope);
  if (!is_among(right.text, {"==", "<=", ">=", "in"}) ||
      !comparison.are_same(claim.children[0], right.children[0]) || !comparison.first_let)
    return;
  scope.context.report(Code::CannotFail, claim.span,
                       fmt::format("`{}` is evaluated here, so this compares a value with itself",
                                   comparison.first_let->name),
                       kHowToKeep);
}

void refuse_earlier_result(const Directive& assertion, const Layer& test, Scope& scope) {
  const Directive* run = test.find(Keyword::RUN);
  if (!run || test.steps.empty() || assertion.span.file != run->span.file) return;
  const Span between{run->span.file, run->span.end, test.steps[0].head->span.begin};
  const Expr* claim = scope.context.parsed(assertion, Form::Expression);
  if (claim && assertion.span.begin > between.end) refuse_uses(*claim, between, scope);
}

}  // namespace tspec
