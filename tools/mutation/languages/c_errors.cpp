#include "tools/mutation/languages/c_errors.hpp"

#include <algorithm>

namespace tspec::mutation {
namespace {

// What the parser has made up has no text.
bool has_stray_brace(const Node& node) {
  if (node.is("{ }")) return node.text.empty() || node.parent->is("ERROR");
  return node.has_error && std::ranges::any_of(node.children, [](const Node* child) {
           return has_stray_brace(*child);
         });
}

// As in `for_each(list, item) {`, which the parser takes for a call that lacks its semicolon.
bool is_loop_macro(const Node& node) {
  return node.is("expression_statement") && node.children.size() == 2 &&
         node.children[0]->is("call_expression") && !node.children[0]->has_error &&
         node.next->is("compound_statement");
}

bool keeps_errors_in_blocks(const Node& node) {
  if (!node.has_error) return true;
  if (node.is("compound_statement")) return has_known_statements(node) || !node.holds(":");
  if (node.is("ERROR") || node.text.empty()) return false;
  if (node.parent->is("compound_statement case_statement") && is_loop_macro(node)) return true;
  return has_known_statements(node);
}

}  // namespace

bool has_known_body(const Node& function) {
  return std::ranges::all_of(function.children, [](const Node* part) {
    return part->field == "body" ? !has_stray_brace(*part) : !part->has_error;
  });
}

bool has_known_statements(const Node& block) {
  return std::ranges::all_of(block.children,
                             [](const Node* child) { return keeps_errors_in_blocks(*child); });
}

}  // namespace tspec::mutation
