#include "compiler/lowering/self_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "runtime/plan/operations.hpp"

namespace tspec {
namespace {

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

// Whether the value is this fact, perhaps stripped or by another name.
bool is_only(Builtin fact, const Node& node, const Routine& routine, const Program& program) {
  if (node.kind == Node::Kind::Call) {
    return program.routines[node.number].function_name == "strip" &&
           is_only(fact, node.children[1], routine, program);
  }
  if (node.kind != Node::Kind::Builtin) return false;
  const auto builtin = static_cast<Builtin>(node.number);
  if (builtin != Builtin::value) return builtin == fact;
  return std::ranges::any_of(routine.uses, [&](const Routine* used) {
    return used->let && is_only(fact, used->body, *used, program);
  });
}

}  // namespace

void refuse_output_as_expected(const Step& check, Stream stream, Context& context) {
  if (!is<ExpectMatchStep, ExpectLinesStep, ExpectOutputStep>(&check)) return;
  const auto* snapshot = as<ExpectOutputStep>(check);
  const Template& text = snapshot ? snapshot->text : as<op::TextCheck>(check)->text;
  const auto has_text = [](const Piece& piece) {
    return piece.text.find_first_not_of("^$\n") != std::string::npos;
  };
  if (text.pieces.size() != 2 || std::ranges::any_of(text.pieces, has_text)) return;
  const Routine& value = context.program.routines[text.pieces[0].value->id];
  const Builtin fact = stream == Stream::Both  ? Builtin::output
                       : stream == Stream::Out ? Builtin::standard_output
                                               : Builtin::standard_error;
  if (!is_only(fact, value.body, value, context.program)) return;
  context.report(Code::CannotFail, check.span,
                 "the value is evaluated here, so this compares the output with itself",
                 std::string(kHowToKeepValue));
}

void refuse_self_comparison(const Expr& claim, Scope& scope) {
  for (const Expr& child : claim.children) refuse_self_comparison(child, scope);
  const auto sides = reflexive_sides(claim);
  Comparison comparison(scope);
  if (!sides || !comparison.are_same(*sides->first, *sides->second) || !comparison.first_let)
    return;
  scope.context.report(Code::CannotFail, claim.span,
                       fmt::format("`{}` is evaluated here, so this compares a value with itself",
                                   comparison.first_let->name),
                       std::string(kHowToKeepValue));
}

}  // namespace tspec
