// Type-checks one expression. An error yields a node of the Invalid type, which converts to any
// other, so that one mistake does not cause a cascade of errors.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/expressions/library.hpp"
#include "compiler/expressions/scope.hpp"

namespace tspec {

// A float holds every integer up to this one.
inline constexpr Slot kLargestExactInt = Slot{1} << 53;

class ExpressionChecker {
 public:
  ExpressionChecker(Scope& scope, Routine& routine, Operands operands = Operands::Unobserved);

  void add_parameter(const Expr& parameter, const Type* type);
  // Each completes the routine. `wanted` may be null.
  void check_body(const Expr& expression, const Type* wanted);
  void check_body(const Part& placeholder);
  void check_generator(const Expr& alternatives, const Type* type);

 private:
  struct Local {
    std::string name;
    const Type* type;
    std::size_t index;
  };
  struct Argument {
    std::string name;  // empty if it is positional
    Node value;
    Span span;
  };
  struct Candidate;
  struct Alternative {
    Node weight;
    Node value;
    bool is_recursive;
  };

  // check_expression.cpp
  Node check(const Expr& expression);
  Node check(const Expr& expression, const Type* wanted);
  Node dispatch(const Expr& expression);
  Node coerce(Node value, const Type* wanted, Span span);
  Node convert(Node value, const Type* type);
  Node round_to_float(Node value);
  Node reject(Code code, Span span, std::string message, std::string fix);
  Node conditional(const Expr& expression);
  void complete(Node body);

  // check_literals.cpp
  Node text(std::string_view value);
  Node number(const Expr& expression);
  Node string(const Expr& expression);
  void refuse_expressions_in_braces(Fragments& fragments);
  Node interpolate(const Parts& parts);
  Node pattern(Node regex, Span span);
  Node replacement(Node written);

  // check_names.cpp
  Node name(const std::string& spelling, Span span);
  Node placeholder(const Part& part);
  Node defined(const Definition& definition, Span span);
  Node fact(std::string_view spelling, Span span);
  Node reference(const Routine& routine, Span span);
  void depend(Stage stage, Needs needs, Span span);

  // check_collections.cpp
  Node gather(const Type* type, std::vector<Node> items);
  Node list(const Expr& expression);
  Node record(const Expr& expression);
  Node dictionary(const Expr& expression);
  Node make_record(std::vector<Argument> fields);
  Node field(Node record, const std::string& spelling, Span span);
  Node index(const Expr& expression);
  Node slice(Node container, const Expr& expression);
  Node comprehension(const Expr& expression);
  Node clauses(const Expr& expression, std::size_t first, std::size_t result, const Type*& item);

  // check_operators.cpp
  Node unary(const Expr& expression);
  Node binary(const Expr& expression);
  std::optional<Node> sequence_math(std::string_view sign, Node& left, Node& right);
  std::optional<Node> quantity_math(std::string_view sign, Node& left, Node& right);
  Node number_math(std::string_view sign, Node left, Node right);
  Node within_exact_range(Node result);
  Node comparison(const Expr& expression, std::size_t link, Node left);
  Node relate(const Expr& link, const Expr& first, Node left, Node right);
  Node operand_names(const Expr& left, const Expr& right);
  Node membership(const Expr& link, Span item_span, Node item, Node container);
  Node sought(Node text, Span span);
  const Type* compared_as(const Type* left, const Type* right, bool is_ordering);

  // check_calls.cpp
  Node call(const Expr& expression);
  std::string_view module_of(const Expr& callee);
  Node call_subject(const Unit& unit, const Expr& expression, std::vector<Argument> arguments);
  Node call_function(const Expr& expression, std::string_view module,
                     std::vector<Argument> arguments);
  Node construct(const Type* type, std::vector<Argument> arguments, Span span);
  Candidate fit(const Function& function, const std::vector<Argument>& arguments);
  Node invoke(const Candidate& candidate, std::vector<Argument> arguments, Span span);

  // check_generators.cpp
  bool require_drawing(std::string_view generator, Span span);
  Node statements(const Expr& alternative, std::size_t first, const Type* type);
  Node choose_among(std::vector<Alternative> alternatives, const Type* type);
  Node one_of(const Expr& expression);
  Node drawn_list(const Expr& expression);

  Scope& scope_;
  Context& context_;
  TypeTable& types_;
  Routine& routine_;
  bool observing_;
  bool may_draw_;
  std::vector<Local> locals_;
};

inline Node negation(Node condition) {
  return make_node(Node::Kind::IntCompare, kBool, Relation::Equal, std::move(condition),
                   immediate(kBool, 0));
}

}  // namespace tspec
