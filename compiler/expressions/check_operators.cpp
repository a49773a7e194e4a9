// Logic, arithmetic and comparisons.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/expressions/checker.hpp"
#include "compiler/expressions/colour_names.hpp"

namespace tspec {
namespace {

using Kind = Node::Kind;

bool is_number(const Type* type) { return type == kInt || type == kFloat; }
bool is_quantity(const Type* type) { return type == kDuration || type == kSize; }
bool is_sequence(const Type* type) { return type == kString || type->item; }

Arithmetic arithmetic_of(std::string_view sign) {
  constexpr std::string_view kSigns = "+-*/%";
  return static_cast<Arithmetic>(kSigns.find(sign[0]));
}

Relation relation_of(std::string_view sign) {
  constexpr auto kSigns = std::to_array<std::string_view>({"==", "!=", "<", "<=", ">", ">="});
  return static_cast<Relation>(std::ranges::find(kSigns, sign) - kSigns.begin());
}

Node int_math(std::string_view sign, const Type* type, Node left, Node right) {
  return make_node(Kind::IntMath, type, arithmetic_of(sign), std::move(left), std::move(right));
}

Node as_float(Node whole) { return make_node(Kind::IntToFloat, kFloat, 0, std::move(whole)); }

std::string name_of_operand(const Expr& operand, std::string_view side) {
  constexpr std::size_t kLongest = 32;
  using enum Expr::Kind;
  const std::string_view source = operand.span.text();
  if (source.size() > kLongest) return fmt::format("({} side)", side);
  const bool needs_brackets = operand.is(Binary) || operand.is(Conditional);
  return needs_brackets ? fmt::format("({})", source) : std::string(source);
}

std::string mixing_advice(const Type* left, const Type* right) {
  if (is_quantity(left) || is_quantity(right)) return "write a unit, as in 200ms or 48MB";
  if (left == kString || right == kString) return "convert one side with int(), float() or str()";
  return "give both sides the same type";
}

}  // namespace

Node ExpressionChecker::unary(const Expr& expression) {
  const Expr& operand = expression.children[0];
  if (expression.text == "not") return negation(check(operand, kBool));
  if (operand.is(Expr::Kind::Number)) {
    return number({Expr::Kind::Number, expression.span, "-" + operand.text});
  }
  Node value = check(operand);
  if (!is_number(value.type) && !is_quantity(value.type)) {
    value = coerce(std::move(value), kFloat, operand.span);
  }
  const Type* type = value.type;
  if (type != kFloat) return int_math("-", type, immediate(type, 0), std::move(value));
  return make_node(Kind::FloatMath, type, Arithmetic::Negate, std::move(value));
}

Node ExpressionChecker::binary(const Expr& expression) {
  const std::string& sign = expression.text;
  if (sign == "and" || sign == "or") {
    Node first = check(expression.children[0], kBool);
    Node yes = check(expression.children[1], kBool);
    Node no = immediate(kBool, sign == "or");
    if (sign == "or") std::swap(yes, no);
    return make_node(Kind::Choose, kBool, 0, std::move(first), std::move(yes), std::move(no));
  }
  Node left = check(expression.children[0]);
  Node right = check(expression.children[1]);
  if (left.type == kInvalid || right.type == kInvalid) return {};
  const bool has_float = left.type == kFloat || right.type == kFloat;
  const bool scales = sign == "/" || (sign == "*" && has_float);
  // JSON joins text and lists as what they are, and is a float in a sum.
  for (auto [side, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    if (side->type != kJson && side->type != kNever && side->type != kVersion) continue;
    const Type* type = is_sequence(other->type) ? (sign == "+" ? other->type : kInt) : kFloat;
    if (!types_.converts(side->type, type)) continue;
    *side = scales && type == kFloat ? round_to_float(std::move(*side))
                                     : convert(std::move(*side), type);
  }
  if (is_number(left.type) && is_number(right.type)) {
    Node result = number_math(sign, std::move(left), std::move(right));
    // Nothing here asks for a float, so a JSON integer must not be rounded like one.
    const bool must_be_exact = result.type == kFloat && !has_float && sign != "/";
    return must_be_exact ? within_exact_range(std::move(result)) : std::move(result);
  }
  if (auto result = sequence_math(sign, left, right)) return std::move(*result);
  if (auto result = quantity_math(sign, left, right)) return std::move(*result);
  return reject(Code::TypeMismatch, expression.span,
                fmt::format("there is no {} {} {}", left.type->name, sign, right.type->name),
                mixing_advice(left.type, right.type));
}

Node ExpressionChecker::number_math(std::string_view sign, Node left, Node right) {
  if (left.type == kInt && right.type == kInt && sign != "/") {
    return int_math(sign, kInt, std::move(left), std::move(right));
  }
  const bool scales = sign == "*" || sign == "/";
  for (Node* side : {&left, &right})
    *side = scales ? round_to_float(std::move(*side)) : convert(std::move(*side), kFloat);
  if (sign == "%" || sign == "//") {
    return call_builtin(sign == "%" ? Builtin::float_modulo : Builtin::float_floor_divide, kFloat,
                        std::move(left), std::move(right));
  }
  return make_node(Kind::FloatMath, kFloat, arithmetic_of(sign), std::move(left), std::move(right));
}

Node ExpressionChecker::within_exact_range(Node result) {
  const std::size_t local = routine_.locals++;
  const Node kept = make_node(Kind::Local, kFloat, local);
  const auto beyond = [&](Relation relation, Slot bound) {
    return make_node(Kind::FloatCompare, kBool, relation, kept,
                     immediate(kFloat, std::bit_cast<Slot>(static_cast<double>(bound))));
  };
  Node is_outside =
      make_node(Kind::Choose, kBool, 0, beyond(Relation::GreaterOrEqual, kLargestExactInt),
                immediate(kBool, 1), beyond(Relation::LessOrEqual, -kLargestExactInt));
  Node refusal = call_builtin(
      Builtin::fail, kFloat,
      text("arithmetic on JSON is exact only below 2^53; convert it first, with int() or float()"));
  return make_node(
      Kind::Bind, kFloat, local, std::move(result),
      make_node(Kind::Choose, kFloat, 0, std::move(is_outside), std::move(refusal), kept));
}

std::optional<Node> ExpressionChecker::sequence_math(std::string_view sign, Node& left,
                                                     Node& right) {
  if (sign == "*" && left.type == kInt && is_sequence(right.type)) std::swap(left, right);
  if (!is_sequence(left.type)) return std::nullopt;
  const Type* type = left.type;
  if (sign == "*" && right.type == kInt) {
    return call_builtin(type == kString ? Builtin::repeat_string : Builtin::repeat_list, type,
                        std::move(left), std::move(right));
  }
  type = types_.common(left.type, right.type);
  if (sign != "+" || !type) return std::nullopt;
  return call_builtin(type == kString ? Builtin::concatenate_strings : Builtin::concatenate_lists,
                      type, convert(std::move(left), type), convert(std::move(right), type));
}

std::optional<Node> ExpressionChecker::quantity_math(std::string_view sign, Node& left,
                                                     Node& right) {
  if (sign == "*" && is_number(left.type) && is_quantity(right.type)) std::swap(left, right);
  const Type* type = left.type;
  const auto whole = [&](const Type* result) {
    return int_math(sign, result, std::move(left), std::move(right));
  };
  if (type == kDate && right.type == kDate && sign == "-") return whole(kInt);
  if (type == kDate && right.type == kInt && (sign == "+" || sign == "-")) return whole(kDate);
  if (!is_quantity(type)) return std::nullopt;
  if (right.type == type && sign == "/") {
    return number_math(sign, as_float(std::move(left)), as_float(std::move(right)));
  }
  if (right.type == type && sign != "*") return whole(sign == "//" ? kInt : type);
  if (right.type == kInt && sign == "*") return whole(type);
  if (!is_number(right.type) || (sign != "*" && sign != "/")) return std::nullopt;
  return call_builtin(Builtin::round_amount, type,
                      number_math(sign, as_float(std::move(left)), std::move(right)));
}

// In `a < b < c`, b is evaluated once and kept in a local.
Node ExpressionChecker::comparison(const Expr& expression, std::size_t link, Node left) {
  const Context::RecursionGuard guard(context_, expression.span);
  if (!guard) return {};
  const Expr& current = expression.children[link];
  const Expr& before =
      link == 1 ? expression.children[0] : expression.children[link - 1].children[0];
  Node right = check(current.children[0]);
  if (link + 1 == expression.children.size()) {
    return relate(current, before, std::move(left), std::move(right));
  }
  const std::size_t middle = routine_.locals++;
  const Node kept = make_node(Kind::Local, right.type, middle);
  Node first = relate(current, before, std::move(left),
                      make_node(Kind::Bind, kept.type, middle, std::move(right), kept));
  return make_node(Kind::Choose, kBool, 0, std::move(first), comparison(expression, link + 1, kept),
                   immediate(kBool, 0));
}

const Type* ExpressionChecker::compared_as(const Type* left, const Type* right, bool is_ordering) {
  for (const auto& [one, other] : {std::pair(left, right), std::pair(right, left)}) {
    if ((one == kVersion || one == kDate) && other == kString) return one;
    // JSON's own order is exact for integers that a float would round.
    if (one == kJson && (!is_ordering || other == kInt)) return kJson;
  }
  if (!is_ordering && left->item && right->item) {
    const Type* item = compared_as(left->item, right->item, false);
    return item ? types_.list_of(item) : nullptr;
  }
  return types_.common(left, right);
}

// For the notes of a failed ASSERT, which put an index or a field after each.
Node ExpressionChecker::operand_names(const Expr& left, const Expr& right) {
  std::vector<Node> names;
  names.push_back(text(name_of_operand(left, "left")));
  names.push_back(text(name_of_operand(right, "right")));
  return gather(types_.list_of(kString), std::move(names));
}

Node ExpressionChecker::relate(const Expr& link, const Expr& first, Node left, Node right) {
  std::string_view sign = link.text;
  if (left.type == kInvalid || right.type == kInvalid) return {};
  const Expr& second = link.children[0];
  const bool takes_whole_colour =
      sign == "==" || sign == "!=" || (sign.ends_with("in") && second.is(Expr::Kind::List));
  for (const Expr* colour : {unknown_colour(first, second), unknown_colour(second, first)}) {
    if (!colour || !takes_whole_colour) continue;
    return reject(
        Code::TypeMismatch, colour->span, "no cell has this colour",
        R"(write "default", a name such as "red" or "bright-black", "16" to "255", or "#ff8700")");
  }
  if (sign.ends_with("in") || sign.ends_with("matches")) {
    Node holds =
        sign.ends_with("in")
            ? membership(link, first.span, std::move(left), std::move(right))
            : call_builtin(Builtin::matches, kBool, coerce(std::move(left), kString, link.span),
                           sought(pattern(coerce(std::move(right), kString, link.span),
                                          link.children[0].span),
                                  link.children[0].span));
    return sign.starts_with("not") ? negation(std::move(holds)) : std::move(holds);
  }
  const Relation relation = relation_of(sign);
  const bool is_ordering = relation >= Relation::Less;
  const Type* type = compared_as(left.type, right.type, is_ordering);
  if (!type) {
    return reject(Code::TypeMismatch, link.span,
                  fmt::format("{} cannot be compared with {}", left.type->name, right.type->name),
                  mixing_advice(left.type, right.type));
  }
  const Type* left_type = types_.unrounded(left.type, type);
  const Type* right_type = types_.unrounded(right.type, type);
  left = convert(std::move(left), left_type);
  right = convert(std::move(right), right_type);
  if (type == kFloat && left_type != right_type) {
    left = call_builtin(Builtin::difference, kFloat, std::move(left), std::move(right),
                        address(left_type), address(right_type));
    right = constant(kFloat, 0);
  }
  if (type->is_integral() || type == kFloat) {
    return make_node(type == kFloat ? Kind::FloatCompare : Kind::IntCompare, kBool, relation,
                     std::move(left), std::move(right));
  }
  Node outcome =
      call_builtin(is_ordering ? Builtin::compare : Builtin::equal, kInt, std::move(left),
                   std::move(right), address(left_type), address(right_type));
  if (!is_ordering) {
    const bool shows_difference = observing_ && relation == Relation::Equal;
    outcome.children.push_back(shows_difference ? operand_names(first, link.children[0])
                                                : immediate(kInt, 0));
  }
  return make_node(Kind::IntCompare, kBool, relation, std::move(outcome),
                   immediate(kInt, is_ordering ? 0 : 1));
}

// The text that an assertion looks for.
Node ExpressionChecker::sought(Node text, Span span) {
  if (!observing_ || text.type != kString || text.is_constant()) return text;
  return call_builtin(Builtin::sought, kString, std::move(text),
                      constant(kString, context_.program.values.borrowed_string(span.text())));
}

Node ExpressionChecker::membership(const Expr& link, Span item_span, Node item, Node container) {
  if (link.children.back().span.text() == "screen()") {
    return reject(Code::TypeMismatch, link.span,
                  "the screen is a list, so this compares whole rows",
                  R"(write `any("text" in row for row in screen())`)");
  }
  if (container.type == kJson) {
    return call_builtin(Builtin::in_json, kBool, convert(std::move(item), kJson),
                        std::move(container));
  }
  if (container.type->entry) {
    const Type* key = container.type->key();
    return call_builtin(Builtin::in_dict, kBool, std::move(container),
                        coerce(std::move(item), key, link.span), address(key));
  }
  if (types_.converts(container.type, kString) && types_.converts(item.type, kString)) {
    return call_builtin(Builtin::in_string, kBool,
                        sought(convert(std::move(item), kString), item_span),
                        convert(std::move(container), kString));
  }
  const Type* type =
      container.type->item ? compared_as(item.type, container.type->item, false) : nullptr;
  if (!type) {
    return reject(Code::TypeMismatch, link.span,
                  fmt::format("{} cannot be in {}", item.type->name, container.type->name),
                  "look for text in text, or for an item in a list of its type");
  }
  const Type* item_type = types_.unrounded(item.type, type);
  const Type* list_type = types_.unrounded(container.type, types_.list_of(type));
  return call_builtin(Builtin::in_list, kBool, convert(std::move(item), item_type),
                      convert(std::move(container), list_type), address(item_type),
                      address(list_type->item));
}

}  // namespace tspec
