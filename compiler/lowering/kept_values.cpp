#include "compiler/lowering/kept_values.hpp"

#include <fmt/core.h>

#include <set>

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

bool reads_files(const Node& node) {
  return (node.kind == Node::Kind::Builtin &&
          std::ranges::count(kFileReaders, static_cast<Builtin>(node.number)) > 0) ||
         std::ranges::any_of(node.children, reads_files);
}

bool commands_can_change(const Routine& routine, std::set<const Routine*>& seen) {
  if (!seen.insert(&routine).second || (routine.formula.needs & kNeedsSubject)) return false;
  return (routine.formula.needs & (kNeedsOutput | kNeedsExitCode)) || reads_files(routine.body) ||
         std::ranges::any_of(routine.uses,
                             [&](const Routine* used) { return commands_can_change(*used, seen); });
}

void refuse_use(std::string_view name, Span use, Span between, Scope& scope) {
  const Definition* let = scope.find(name);
  std::set<const Routine*> seen;
  if (!let || let->kind != Definition::Kind::Let || let->span.file != between.file ||
      let->span.begin < between.begin || let->span.begin > between.end ||
      !commands_can_change(scope.value_of(*let, use), seen))
    return;
  scope.context.report(
      Code::BadArgument, use,
      fmt::format("`{}` is evaluated here, so it is of this step and not of the first", name),
      fmt::format("{}; if this step is meant, move the LET above the RUN", kHowToKeep));
}

void refuse_uses(const Expr& expression, Span between, Scope& scope) {
  for (const Expr& child : expression.children) refuse_uses(child, between, scope);
  if (expression.is(Expr::Kind::Name)) refuse_use(expression.text, expression.span, between, scope);
}

// The two sides of a relation that holds between any value and itself.
std::optional<std::pair<const Expr*, const Expr*>> reflexive_sides(const Expr& claim) {
  const std::vector<Expr>& parts = claim.children;
  if (claim.is(Expr::Kind::Comparison) && parts.size() == 2 &&
      is_among(parts[1].text, {"==", "<=", ">=", "in"}))
    return std::pair(parts.data(), parts[1].children.data());
  if (claim.is(Expr::Kind::Call) && parts.size() == 3 &&
      is_among(parts[0].text, {"startswith", "endswith"}))
    return std::pair(&parts[1], &parts[2]);
  return std::nullopt;
}

}  // namespace

void refuse_self_comparison(const Expr& claim, Scope& scope) {
  for (const Expr& child : claim.children) refuse_self_comparison(child, scope);
  const auto sides = reflexive_sides(claim);
  Comparison comparison(scope);
  if (!sides || !comparison.are_same(*sides->first, *sides->second) || !comparison.first_let)
    return;
  scope.context.report(Code::CannotFail, claim.span,
                       fmt::format("`{}` is evaluated here, so this compares a value with itself",
                                   comparison.first_let->name),
                       kHowToKeep);
}

void refuse_earlier_result(const Directive& check, const Layer& test, Scope& scope) {
  const Directive* run = test.find(Keyword::RUN);
  if (!run || test.steps.empty() || check.span.file != run->span.file) return;
  const Span between{run->span.file, run->span.end, test.steps[0].head->span.begin};
  if (check.span.begin < between.end) return;
  if (check.is(Keyword::ASSERT)) {
    if (const Expr* claim = scope.context.parsed(check, Form::Expression))
      refuse_uses(*claim, between, scope);
    return;
  }
  Diagnostics reported_elsewhere;
  for (const Fragment& fragment :
       check.escaped ? parse_quoted(check.text, reported_elsewhere) : parse_plain(check.text)) {
    if (fragment.kind == Fragment::Kind::Placeholder)
      refuse_use(split(fragment.text, ".")[0], fragment.span, between, scope);
  }
}

}  // namespace tspec
