// The changes to operators, conditions, literals and calls.
#include "tools/mutation/languages/changes.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"

namespace tspec::mutation {
namespace {

struct Swap {
  std::string_view from;
  std::string_view to;
  std::string_view kind;
};

constexpr auto kSwaps = std::to_array<Swap>({
    {"<", "<=", kBoundary},      {"<=", "<", kBoundary},      {">", ">=", kBoundary},
    {">=", ">", kBoundary},      {"==", "!=", kEquality},     {"!=", "==", kEquality},
    {"===", "!==", kEquality},   {"!==", "===", kEquality},   {"is", "is not", kEquality},
    {"is not", "is", kEquality}, {"in", "not in", kEquality}, {"not in", "in", kEquality},
    {"+", "-", kArithmetic},     {"-", "+", kArithmetic},     {"*", "/", kArithmetic},
    {"/", "*", kArithmetic},     {"//", "*", kArithmetic},    {"%", "/", kArithmetic},
    {"+=", "-=", kArithmetic},   {"-=", "+=", kArithmetic},   {"*=", "/=", kArithmetic},
    {"/=", "*=", kArithmetic},   {"//=", "*=", kArithmetic},  {"%=", "/=", kArithmetic},
    {"++", "--", kArithmetic},   {"--", "++", kArithmetic},   {"&&", "||", kLogical},
    {"||", "&&", kLogical},      {"and", "or", kLogical},     {"or", "and", kLogical},
});

constexpr std::string_view kBooleans = "true false boolean_literal";
// So that nested conditions cost no more than this.
constexpr std::size_t kLongestCondition = 4000;

// The byte before or after a part of the source, or a blank.
char byte_before(std::string_view part, const Findings& found) {
  const std::size_t at = found.tree.offset_of(part);
  return at == 0 ? ' ' : found.tree.text()[at - 1];
}

char byte_after(std::string_view part, const Findings& found) {
  const std::size_t at = found.tree.offset_of(part) + part.size();
  return at == found.tree.text().size() ? ' ' : found.tree.text()[at];
}

// In a shell, operators and numbers have their usual meaning only there.
bool is_in_arithmetic(const Node& node) {
  const Node* outer = node.parent;
  while (outer->type.ends_with("_expression") || outer->is("variable_assignment"))
    outer = outer->parent;
  return outer->is("arithmetic_expansion c_style_for_statement") ||
         (outer->is("compound_statement") && outer->text.starts_with("(("));
}

bool is_arithmetic(const Node& operation, const Node& sign, const Findings& found) {
  if (is_one_of(sign.type, "++ --") || found.rules.language == Language::Shell) return true;
  const Node& left = operation.child("left");
  const Node& right = operation.child("right");
  if (!left || is_text(left, found.rules, found.names) || is_text(right, found.rules, found.names))
    return false;
  // Two pointers cannot be added, and none can be taken from a number.
  const bool may_be_pointer = !right.is("pointer_expression") || sign.type == "-";
  return !(is_one_of(sign.type, "+ -") && may_be_pointer && is_pointer(right, found.names));
}

void remove_negation(const Node& sign, Findings& found) {
  const char before = byte_before(sign.text, found);
  const bool takes_blank =
      found.rules.language == Language::Python && byte_after(sign.text, found) == ' ' && *sign.next;
  const bool touches =
      found.rules.language != Language::Python && !contains(" \t\n([{", {&before, 1});
  found.add({sign.text.data(), sign.text.size() + (takes_blank ? 1 : 0)}, touches ? " " : "",
            kNegation);
}

void mutate_operator(const Node& operation, const Node& sign, Findings& found) {
  if (sign.is("! not")) return remove_negation(sign, found);
  const auto* swap = std::ranges::find(kSwaps, sign.type, &Swap::from);
  if (swap == kSwaps.end() || (sign.type == "in" && !operation.is("comparison_operator"))) return;
  if (swap->kind == kArithmetic && !is_arithmetic(operation, sign, found)) return;
  if (operation.is("unary_expression") && !sign.is("++ --")) return;
  // A blank keeps it from merging with its neighbour.
  const auto gap = [](char neighbour) { return contains("+-*/&|<>=", {&neighbour, 1}) ? " " : ""; };
  found.add(sign.text,
            gap(byte_before(sign.text, found)) + std::string(swap->to) +
                gap(byte_after(sign.text, found)),
            swap->kind);
}

// `do { } while (0)` is no loop.
bool is_single_pass(const Node& value) {
  return value.parent->is("do_statement.condition") && is_one_of(value.text, "0 false");
}

void negate_condition(const Node& statement, Findings& found) {
  const Node& clause = statement.child("condition");
  const Node& condition = clause.is("condition_clause")  ? clause.child("value")
                          : found.rules.has_c_statements ? clause.first_named()
                                                         : clause;
  if (!condition || condition.has_error || condition.text.size() > kLongestCondition ||
      condition.is("declaration let_condition let_chain") || is_single_pass(condition))
    return;
  // Another mutant has the same effect.
  const auto has_that_effect = [](const Node* sign) {
    return !sign->is_named && (sign->is("! not == != === !== is in") || sign->type == "is not" ||
                               sign->type == "not in");
  };
  if (condition.is(kBooleans) || std::ranges::count_if(condition.children, has_that_effect) == 1)
    return;
  const bool touches = is_name_letter(byte_before(condition.text, found));
  found.add(condition.text, (touches ? " " : "") + filled(found.rules.negation, condition.text),
            kNegation);
}

bool is_exit_code(const Node& number, const Findings& found) {
  const Node& outer = *number.parent;
  if (outer.is("argument_list arguments") && outer.named_children().size() == 1) {
    const std::string_view callee = outer.parent->child("function").text;
    return is_one_of(callee.substr(callee.find_last_of(".:") + 1),
                     "exit Exit _exit _Exit quick_exit SystemExit");
  }
  if (outer.is("return_statement") && found.is_c_family()) {
    const Node& declarator = enclosing_function(number, found.rules).child("declarator");
    return declarator.child("declarator").text == "main";
  }
  return outer.is("assignment_expression") && outer.child("left").text.ends_with("exitCode");
}

void mutate_number_node(const Node& node, Findings& found) {
  const bool is_pure_virtual = node.text == "0" && node.token_before->is("=") &&
                               node.token_before->previous->holds("function_declarator");
  if (is_single_pass(node) || is_pure_virtual || is_null_pointer(node, found.rules, found.names))
    return;
  if (is_exit_code(node, found))
    return found.add(node.text, node.text == "0" ? "1" : "0", kExitCode);
  // C's grammar takes a sign for a part of the number.
  const std::string_view digits = node.text.substr(node.text.find_first_of("+-") == 0 ? 1 : 0);
  const bool stands_alone =
      digits == node.text && node.token_before->is("= ( [ , : return case") && !node.next->is("**");
  const bool is_refused = !found.rules.allows_negative_numbers;
  const std::size_t known = found.changes.size();
  mutate_number(digits,
                is_refused     ? NegativeNumber::Refused
                : stands_alone ? NegativeNumber::Plain
                               : NegativeNumber::Bracketed,
                found);
  // The same compilers refuse a division by a literal zero.
  if (is_refused && node.token_before->is("/ % /= %=") && found.changes.size() > known &&
      found.changes.back().replacement == "0")
    found.changes.pop_back();
}

void mutate_string(const Node& node, Findings& found) {
  if (node.has_error || node.text.size() < 2) return;
  if (node.parent->is("concatenated_string") && *node.previous) return;
  if (found.rules.language == Language::Rust && !node.text.starts_with('"')) return;
  const bool has_quote_nodes = node.children.size() >= 2;
  const std::string_view content =
      has_quote_nodes
          ? std::string_view(node.children.front()->text.end(), node.children.back()->text.begin())
          : node.text.substr(1, node.text.size() - 2);
  if (found.rules.language == Language::Shell) {
    const bool is_value = is_one_of(content, "true false") ||
                          content.find_first_not_of("0123456789") == std::string_view::npos;
    if (is_value || (has_quote_nodes && !node.holds("string_content"))) return;
  }
  // A format keeps its placeholders, which its arguments need. No string becomes empty, since an
  // empty part of a path names the folder above it.
  const bool keeps_content = content.find_first_of("%{$") != std::string_view::npos;
  found.add(content, "XX" + std::string(keeps_content ? content : ""), kString);
}

void remove_filter_call(const Node& call, Findings& found) {
  const Node& callee = call.child("function");
  const std::string_view filters = found.rules.filter_calls;
  if (is_one_of(callee.text, filters)) {
    const Node& argument = call.child("arguments").first_named();
    if (argument && !argument.is("list_splat keyword_argument spread_element"))
      found.add(call.text, "(" + std::string(argument.text) + ")", kCall);
    return;
  }
  const std::size_t dot = callee.text.rfind('.');
  if (dot == std::string_view::npos || !is_one_of(callee.text.substr(dot), filters) ||
      call.parent->is("expression_statement") || callee.children.size() < 2)
    return;
  found.add({callee.children[1]->text.begin(), call.text.end()}, "", kCall);
}

}  // namespace

void mutate_expression(const Node& node, Findings& found) {
  const Rules& rules = found.rules;
  if (node.is(rules.strings)) return mutate_string(node, found);
  if (rules.language == Language::Shell && !is_in_arithmetic(node)) return;
  if (node.is(rules.numbers)) return mutate_number_node(node, found);
  if (node.is(rules.conditionals)) return negate_condition(node, found);
  if (node.is("call call_expression")) return remove_filter_call(node, found);
  if (node.is(kBooleans) && !is_single_pass(node)) {
    for (const auto& [yes, no] :
         {std::pair("true", "false"), {"True", "False"}, {"TRUE", "FALSE"}}) {
      if (node.text == yes || node.text == no)
        found.add(node.text, node.text == yes ? no : yes, kBoolean);
    }
  }
  if (found.is_c_family() && node.is("identifier") &&
      is_one_of(node.text, "EXIT_SUCCESS EXIT_FAILURE"))
    found.add(node.text, node.text == "EXIT_SUCCESS" ? "EXIT_FAILURE" : "EXIT_SUCCESS", kExitCode);
  if (!node.is(rules.operations)) return;
  for (const Node* child : node.children) {
    if (!child->is_named && !child->text.empty()) mutate_operator(node, *child, found);
  }
}

}  // namespace tspec::mutation
