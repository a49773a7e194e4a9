// Guesses the types of values from one file alone, to avoid mutants that could not build or run.
#include "tools/mutation/languages/changes.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace tspec::mutation {
namespace {

constexpr std::string_view kStringTypes = "string String &str str std::string std::string_view";
constexpr std::string_view kStringMakers =
    "string str String to_string to_owned format Sprintf Sprint Itoa Join join Repeat substr";

// Of `a.b`, `a->b` and `a::b`, it is b.
std::string_view last_identifier(std::string_view text) {
  return {std::find_if_not(text.rbegin(), text.rend(), is_name_letter).base(), text.end()};
}

void note_strings(const Node& declaration, const Rules& rules, DeclaredNames& names) {
  const bool is_string = is_one_of(declaration.child("type").text, kStringTypes) ||
                         is_one_of(declaration.child("result").text, kStringTypes) ||
                         is_text(declaration.child("value"), rules, names) ||
                         (declaration.is("assignment short_var_declaration") &&
                          is_text(declaration.child("right"), rules, names));
  if (!is_string) return;
  for (const Node* child : declaration.children) {
    if (is_one_of(child->field, "name pattern declarator left"))
      names.strings.insert(declared_name(*child));
  }
}

// The name that decides the value's type, or "".
std::string_view name_behind(const Node& value) {
  if (value.is("call call_expression")) return last_identifier(value.child("function").text);
  return value.is("identifier field_expression selector_expression member_expression attribute")
             ? last_identifier(value.text)
             : "";
}

}  // namespace

std::string_view declared_name(const Node& declarator) {
  if (declarator.is("identifier field_identifier")) return declarator.text;
  if (const Node& inner = declarator.child("declarator")) return declared_name(inner);
  return declarator.is("reference_declarator expression_list")
             ? declared_name(declarator.first_named())
             : "";
}

DeclaredNames find_declared_names(const ParseTree& tree, const Rules& rules) {
  DeclaredNames names;
  if (rules.language == Language::Shell) return names;
  for (const Node& node : tree.nodes()) {
    if (node.is("pointer_declarator array_declarator")) names.pointers.insert(declared_name(node));
    if (node.is("never_type")) names.never_returning.insert(node.parent->child("name").text);
    note_strings(node, rules, names);
  }
  names.pointers.erase("");
  names.strings.erase("");
  names.has_zero_pointers = std::ranges::any_of(tree.nodes(), [&](const Node& node) {
    return node.parent->is("return_statement init_declarator") &&
           is_null_pointer(node, rules, names);
  });
  return names;
}

bool is_null_pointer(const Node& number, const Rules& rules, const DeclaredNames& names) {
  if (number.text != "0" || !number.is("number_literal")) return false;
  const Node& outer = *number.parent;
  if (outer.is("return_statement"))
    return enclosing_function(number, rules).child("declarator").is("pointer_declarator");
  if (outer.is("init_declarator")) return outer.child("declarator").is("pointer_declarator");
  // The declarations that would tell are usually in a header.
  return names.has_zero_pointers && rules.language == Language::Cpp &&
         (outer.is("argument_list conditional_expression") ||
          (number.token_before->is("= == !=") &&
           !outer.child("left").is("pointer_expression subscript_expression")));
}

bool is_pointer(const Node& value, const DeclaredNames& names) {
  const Node& bare = value.without_parentheses();
  if (bare.is("cast_expression")) return bare.child("type").text.ends_with('*');
  if (bare.is("binary_expression")) return is_pointer(bare.child("left"), names);
  // Without its declaration, *p may be a pointer too.
  if (bare.is("pointer_expression")) return true;
  const std::string_view name = name_behind(bare);
  return names.pointers.contains(name) || is_one_of(name, "begin end data");
}

bool is_text(const Node& value, const Rules& rules, const DeclaredNames& names) {
  const Node& bare = value.without_parentheses();
  if (bare.is("expression_list reference_expression"))
    return is_text(*bare.children.back(), rules, names);
  if (bare.is("binary_expression binary_operator")) {
    return bare.child("operator").text == "+" && (is_text(bare.child("right"), rules, names) ||
                                                  is_text(bare.child("left"), rules, names));
  }
  const std::string_view name = name_behind(bare);
  return bare.is(rules.strings) ||
         bare.is("raw_string_literal concatenated_string slice_expression list array object") ||
         names.strings.contains(name) ||
         (bare.is("call call_expression") && is_one_of(name, kStringMakers));
}

}  // namespace tspec::mutation
