#include "tools/mutation/languages/changes.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace tspec::mutation {
namespace {

constexpr std::string_view kFormattingMacros = "print println eprint eprintln format write writeln";

bool is_rust_test(const Node& item) {
  for (const Node* above = item.previous; above && above->is("attribute_item");
       above = above->previous) {
    if (above->text.ends_with("test]") || above->text == "#[cfg(test)]") return true;
  }
  return false;
}

bool is_left_alone(const Node& node, const Rules& rules) {
  const bool is_switched_off = node.parent->is("preproc_if") && node.field != "alternative" &&
                               node.parent->child("condition").text == "0";
  return is_switched_off || node.is(rules.ignored) || is_lone_string(node) || is_rust_test(node);
}

// The grammar leaves the text unparsed. If it reads as code, its expressions are changed.
void mutate_macro_body(const Node& body, Findings& found) {
  if (body.is("token_tree") && !is_one_of(body.parent->child("macro").text, kFormattingMacros))
    return;
  const std::string_view wrapper = found.rules.macro_wrapper;
  const std::string text = filled(wrapper, body.text);
  const ParseTree tree(text, found.rules.grammar());
  if (tree.root().has_error) return;
  Rules rules = found.rules;
  rules.removable = rules.functions = rules.macro_bodies = "";
  for (Change& change : find_changes(tree, rules).changes) {
    const std::size_t begin = tree.offset_of(change.original) - wrapper.find('@');
    if (begin > body.text.size() || change.original.size() > body.text.size() - begin) continue;
    found.add(body.text.substr(begin, change.original.size()), std::move(change.replacement),
              change.kind);
  }
}

// Within text that does not fit the grammar, only whole functions are trusted.
void visit_node(const Node& node, bool is_unparsed, Findings& found) {
  if (is_left_alone(node, found.rules)) return;
  if (node.is(found.rules.functions)) is_unparsed = false;
  is_unparsed |= node.is("ERROR");
  if (is_unparsed && node.children.empty() && !node.text.empty())
    found.unparsed.push_back(node.text);
  if (!is_unparsed && node.is_named && !node.text.empty()) {
    if (node.is(found.rules.macro_bodies)) return mutate_macro_body(node, found);
    if (found.rules.language == Language::Shell) mutate_shell_node(node, found);
    mutate_expression(node, found);
    if (!node.has_error) mutate_statement(node, found);
  }
  for (const Node* child : node.children) visit_node(*child, is_unparsed, found);
}

}  // namespace

const Node& enclosing_function(const Node& node, const Rules& rules) {
  const Node* outer = node.parent;
  while (*outer && !outer->is(rules.functions) &&
         !outer->is("lambda_expression closure_expression async_block"))
    outer = outer->parent;
  return *outer;
}

bool is_constant_function(const Node& node) {
  const auto is_constant = [](const Node* part) {
    return is_one_of(part->text, "constexpr consteval") ||
           (part->is("function_modifiers") && contains(part->text, "const"));
  };
  return node.is("function_definition function_item") &&
         std::ranges::any_of(node.children, is_constant);
}

bool is_lone_string(const Node& statement) {
  return statement.is("expression_statement") &&
         statement.first_named().is("string concatenated_string");
}

Findings find_changes(const ParseTree& tree, const Rules& rules) {
  Findings found{rules, tree, find_declared_names(tree, rules)};
  visit_node(tree.root(), false, found);
  std::erase_if(found.changes,
                [](const Change& change) { return change.original == change.replacement; });
  return found;
}

}  // namespace tspec::mutation
