// Removes statements, empties functions and changes what they return.
#include "tools/mutation/languages/changes.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace tspec::mutation {
namespace {

constexpr std::string_view kLiterals =
    "true false boolean_literal none null nullptr nil undefined string template_string "
    "string_literal interpreted_string_literal";

bool is_shell_condition(const Node& node) {
  if (node.field == "condition") return true;
  if (node.parent->is("list")) return is_shell_condition(*node.parent);
  for (const Node* later = node.next; later && *later; later = later->next) {
    if (later->is("then")) return true;
    if (!node.parent->is("elif_clause")) break;
  }
  return false;
}

bool declares_nonlocal(const Node& node, const Node& target) {
  const auto is_target = [&](const Node* name) {
    return name->is_named && contains(target.text, name->text);
  };
  if (node.is("nonlocal_statement")) return std::ranges::any_of(node.children, is_target);
  return std::ranges::any_of(node.children,
                             [&](const Node* child) { return declares_nonlocal(*child, target); });
}

bool is_nonlocal_within(const Node& assignment, const Rules& rules) {
  const Node& body = enclosing_function(assignment, rules).child("body");
  return contains(body.text, "nonlocal") &&
         std::ranges::any_of(body.children, [&](const Node* part) {
           return !part->is("nonlocal_statement") &&
                  declares_nonlocal(*part, assignment.child("left"));
         });
}

bool is_removable(const Node& statement, const Findings& found) {
  const Rules& rules = found.rules;
  const bool is_wrapper = statement.is("expression_statement");
  const Node& action = is_wrapper ? statement.first_named() : statement;
  if (!action.is(rules.removable) ||
      (!is_wrapper && !statement.type.ends_with("_statement") && rules.language != Language::Shell))
    return false;
  for (const std::string_view field : {"function", "macro", "name"}) {
    const std::string_view callee = action.child(field).text;
    if (is_one_of(callee, rules.kept_calls) || found.names.never_returning.contains(callee))
      return false;
  }
  switch (rules.language) {
    case Language::Shell:
      return statement.parent->is(rules.blocks) && !is_shell_condition(statement) &&
             !statement.parent->text.starts_with("((") &&
             !statement.child("body").is("while_statement for_statement compound_statement");
    case Language::Python:
      // A `nonlocal` does not compile without the assignment that it refers to.
      return !action.holds("yield") &&
             (!action.is("assignment") ||
              (action.child("right") && !is_nonlocal_within(action, rules)));
    case Language::Go:
      return statement.parent->is(rules.blocks) && action.child("left").text != "_";
    case Language::Rust:
      return statement.text.ends_with(';') && !statement.previous->is("attribute_item");
    default:
      return !statement.parent->is("init_statement") &&
             !is_one_of(statement.field, "initializer condition");
  }
}

void remove_statement(const Node& statement, Findings& found) {
  const std::string removal = filled(found.rules.removal, statement.text);
  // Otherwise an `else` after it would change its `if`.
  const bool needs_braces = found.is_c_family() && !statement.parent->is(found.rules.blocks);
  found.add(statement.text, needs_braces ? "{ " + removal + " }" : removal, kStatement);
}

// As the rules name them. "" stands for one that is unknown.
std::vector<std::string_view> result_types(const Node& function, const Findings& found) {
  const Node& result = function.child(found.rules.result_field);
  if (found.is_c_family()) {
    const Node& declarator = function.child("declarator");
    if (declarator.is("pointer_declarator")) return {"pointer"};
    if (!declarator.is("function_declarator")) return {""};
  }
  if (!result) return {"void"};
  if (!result.is("parameter_list")) return {result.text};
  std::vector<std::string_view> types;
  for (const Node* declaration : result.named_children()) {
    const auto names = std::ranges::count(declaration->children, "name", &Node::field);
    types.insert(types.end(), std::max<std::size_t>(names, 1), declaration->child("type").text);
  }
  return types;
}

const TypeRule* rule_for(std::string_view type, const Rules& rules) {
  const auto found = std::ranges::find_if(
      rules.types, [&](const TypeRule& rule) { return matches_one_of(type, rule.types); });
  return found == rules.types.end() ? nullptr : &*found;
}

void change_result(const Node& value, const Node& function, std::size_t position, std::size_t count,
                   Findings& found) {
  if (!function.is(found.rules.functions) || value.is(kLiterals) || value.is(found.rules.numbers) ||
      value.is("initializer_list") || is_one_of(value.text, "None EXIT_SUCCESS EXIT_FAILURE"))
    return;
  const std::vector<std::string_view> types = result_types(function, found);
  const TypeRule* rule = types.size() == count ? rule_for(types[position], found.rules) : nullptr;
  if (rule && !rule->changed.empty())
    found.add(value.text, filled(rule->changed, value.text), kReturnValue);
}

void mutate_return(const Node& statement, Findings& found) {
  const Node& returned = statement.first_named();
  if (!returned) return;
  const bool is_list = found.rules.language == Language::Go;
  const std::vector<const Node*> values =
      is_list ? returned.named_children() : std::vector{&returned};
  for (std::size_t i = 0; i < values.size(); ++i)
    change_result(*values[i], enclosing_function(statement, found.rules), i, values.size(), found);
}

// A Rust block's value is its last expression.
bool is_tail_expression(const Node& node) {
  return node.parent->is("function_item.body") && node.next->is("}") &&
         !node.is("expression_statement let_declaration return_expression macro_invocation") &&
         !node.type.ends_with("_item") && !node.previous->is("attribute_item");
}

bool is_worth_emptying(const Node& body, const Findings& found) {
  if (!body.is("block compound_statement statement_block") || body.holds("yield super"))
    return false;
  const Node& list = body.first_named().is("statement_list") ? body.first_named() : body;
  std::vector<const Node*> statements = list.named_children();
  std::erase_if(statements, [](const Node* statement) { return is_lone_string(*statement); });
  if (statements.size() != 1) return !statements.empty();
  // A single statement has a mutant with the same effect.
  const Node& only = *statements[0];
  return !is_removable(only, found) && !only.is("return_statement pass_statement") &&
         !is_tail_expression(only) && only.text != "...";
}

void empty_function(const Node& function, Findings& found) {
  const Rules& rules = found.rules;
  const Node& body = function.child("body");
  if (!is_worth_emptying(body, found)) return;
  if (!rules.empty_body.empty())
    return found.add(body.text, std::string(rules.empty_body), kFunctionBody);

  std::vector<std::string> zeros;
  for (const std::string_view type : result_types(function, found)) {
    const TypeRule* rule = rule_for(type, rules);
    if (rule) {
      zeros.push_back(filled(rule->zero, type));
    } else if (rules.language == Language::C && !type.empty()) {
      // It may be a number or a struct.
      return found.add(body.text,
                       filled("{ static @ zero; return zero; ", type).append(body.text) + " }",
                       kFunctionBody);
    } else {
      return;
    }
  }
  std::string opening =
      replace_all(filled(rules.early_return, join(zeros, ", ")), "return ;", "return;");
  found.add(body.text, opening.append(body.text) + " }", kFunctionBody);
}

}  // namespace

void mutate_statement(const Node& node, Findings& found) {
  if (is_removable(node, found)) remove_statement(node, found);
  if (node.is(found.rules.functions)) empty_function(node, found);
  if (node.is("return_statement return_expression")) mutate_return(node, found);
  if (is_tail_expression(node))
    change_result(node, enclosing_function(node, found.rules), 0, 1, found);
}

}  // namespace tspec::mutation
