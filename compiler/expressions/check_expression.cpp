// The checker's walk over an expression, and conversions between types.
#include <fmt/core.h>

#include "compiler/expressions/checker.hpp"
#include "compiler/expressions/named_marks.hpp"

namespace tspec {
namespace {

// Bounds the time to compile an expression, and the stack that its code takes.
constexpr std::size_t kMaxNodes = 20'000;

std::size_t count_nodes(const Node& node) {
  std::size_t count = 1;
  for (const Node& child : node.children) count += count_nodes(child);
  return count;
}

// What a failed ASSERT shows: the values that its comparisons were made of.
bool is_worth_showing(const Expr& expression, const Node& value) {
  using enum Expr::Kind;
  if (value.is_constant() || value.kind == Node::Kind::Immediate) return false;
  if (expression.is(Unary) || expression.is(Binary)) return value.type != kBool;
  return !expression.is(Comparison) && !expression.is(List) && !expression.is(Record);
}

std::string conversion_advice(const Type* found, const Type* wanted) {
  if (wanted == kBool) return "compare it with something, as in `x != \"\"` or `len(x) > 0`";
  if (wanted == kString) return "convert it with str()";
  if (wanted == kJson) return "parse text with json(), or convert a value with to_json()";
  if (wanted == kInt && found == kFloat) return "convert it with int() or round(); // divides ints";
  if (found == kString && !wanted->item && wanted->fields.empty()) {
    return fmt::format("convert it with {}()", wanted->name);
  }
  return fmt::format("write a value of type {} here", wanted->name);
}

}  // namespace

ExpressionChecker::ExpressionChecker(Scope& scope, Routine& routine, Operands operands)
    : scope_(scope),
      context_(scope.context),
      types_(scope.context.program.types),
      routine_(routine),
      observing_(operands == Operands::Observed),
      may_draw_(operands == Operands::Drawn) {}

void ExpressionChecker::add_parameter(const Expr& parameter, const Type* type) {
  for (const Local& other : locals_) {
    if (other.name != parameter.text) continue;
    reject(Code::DuplicateDefinition, parameter.span,
           fmt::format("there are two parameters named `{}`", other.name), "rename one");
  }
  locals_.push_back({parameter.text, type, routine_.locals++});
  ++routine_.parameters;
}

void ExpressionChecker::check_body(const Expr& expression, const Type* wanted) {
  routine_.formula.named_marks |= marks_named_in(expression);
  complete(wanted ? check(expression, wanted) : check(expression));
}

void ExpressionChecker::check_body(const Part& placeholder_part) {
  complete(placeholder(placeholder_part));
}

void ExpressionChecker::complete(Node body) {
  if (count_nodes(body) > kMaxNodes) {
    body = reject(Code::LimitExceeded, routine_.formula.span, "this expression is too large",
                  "keep long data in a list of plain literals, or in a file");
  }
  routine_.formula.type = body.type;
  seal(routine_, std::move(body));
}

Node ExpressionChecker::check(const Expr& expression) {
  const Context::RecursionGuard guard(context_, expression.span);
  if (!guard) return {};
  Node value = dispatch(expression);
  if (!observing_ || !is_worth_showing(expression, value)) return value;
  const Type* type = value.type;
  return call_builtin(
      Builtin::observe, type, std::move(value),
      constant(kString, context_.program.values.borrowed_string(expression.span.text())),
      address(type));
}

Node ExpressionChecker::check(const Expr& expression, const Type* wanted) {
  return coerce(check(expression), wanted, expression.span);
}

Node ExpressionChecker::dispatch(const Expr& expression) {
  switch (expression.kind) {
    case Expr::Kind::Number: return number(expression);
    case Expr::Kind::String:
    case Expr::Kind::RawString: return string(expression);
    case Expr::Kind::Name: return name(expression.text, expression.span);
    case Expr::Kind::List: return list(expression);
    case Expr::Kind::Record: return record(expression);
    case Expr::Kind::Dictionary: return dictionary(expression);
    case Expr::Kind::Unary: return unary(expression);
    case Expr::Kind::Binary: return binary(expression);
    case Expr::Kind::Comparison: return comparison(expression, 1, check(expression.children[0]));
    case Expr::Kind::Conditional: return conditional(expression);
    case Expr::Kind::Call: return call(expression);
    case Expr::Kind::Field:
      return field(check(expression.children[0]), expression.text, expression.span);
    case Expr::Kind::Index: return index(expression);
    case Expr::Kind::Comprehension: return comprehension(expression);
    default: return reject(Code::BadExpression, expression.span, "expected a value", "write one");
  }
}

Node ExpressionChecker::conditional(const Expr& expression) {
  Node condition = check(expression.children[1], kBool);
  Node yes = check(expression.children[0]);
  // Only a LABEL may leave out its `else`; it then gives no label.
  const Expr& otherwise = expression.children[2];
  Node no = !otherwise.is(Expr::Kind::Absent) ? check(otherwise)
            : yes.type->item                  ? gather(yes.type, {})
                                              : text("");
  const Type* type = types_.common(yes.type, no.type);
  if (!type) {
    return reject(Code::TypeMismatch, expression.span,
                  fmt::format("one branch is {}, the other {}", yes.type->name, no.type->name),
                  "give both the same type");
  }
  return make_node(Node::Kind::Choose, type, 0, std::move(condition), convert(std::move(yes), type),
                   convert(std::move(no), type));
}

Node ExpressionChecker::coerce(Node value, const Type* wanted, Span span) {
  if (!types_.converts(value.type, wanted)) {
    reject(Code::TypeMismatch, span,
           fmt::format("expected {}, but this is {}", wanted->name, value.type->name),
           conversion_advice(value.type, wanted));
  }
  return convert(std::move(value), wanted);
}

Node ExpressionChecker::convert(Node value, const Type* type) {
  const Type* from = value.type;
  // Any other int is converted by the runtime, which refuses to round it.
  if (from == kInt && type == kFloat && value.is_constant() && value.number >= -kLargestExactInt &&
      value.number <= kLargestExactInt) {
    return round_to_float(std::move(value));
  }
  if (from == type || from == kNever || (from->item == kNever && type->item) ||
      (type->entry && from->is(Type::Kind::Record))) {
    value.type = type;
    return value;
  }
  return call_builtin(Builtin::convert, type, std::move(value), address(from), address(type),
                      immediate(kBool, 0));
}

// For float(), and for scaling, where no one expects the last digit to survive.
Node ExpressionChecker::round_to_float(Node value) {
  if (value.type == kJson) {
    return call_builtin(Builtin::convert, kFloat, std::move(value), address(kJson), address(kFloat),
                        immediate(kBool, 1));
  }
  if (value.type != kInt) return convert(std::move(value), kFloat);
  if (value.is_constant())
    return constant(kFloat, std::bit_cast<Slot>(static_cast<double>(value.number)));
  return make_node(Node::Kind::IntToFloat, kFloat, 0, std::move(value));
}

Node ExpressionChecker::reject(Code code, Span span, std::string message, std::string fix) {
  context_.report(code, span, std::move(message), std::move(fix));
  return {};
}

}  // namespace tspec
