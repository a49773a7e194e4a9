#include "tools/mutation/languages/static_data.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "base/strings.hpp"
#include "tools/mutation/languages/changes.hpp"

namespace tspec::mutation {
namespace {

bool is_plain_static(const Node& node) {
  if (!node.is("declaration") || node.has_error) return false;
  const Node* outer = node.parent;
  while (outer->type.starts_with("preproc_")) outer = outer->parent;
  return outer->is("translation_unit") && node.text.starts_with("static ") &&
         !node.holds("attribute_specifier attribute_declaration gnu_asm_expression");
}

}  // namespace

std::vector<StaticVariable> static_variables_of(const ParseTree& tree) {
  std::map<std::string_view, StaticVariable> by_name;
  std::string macros;
  for (const Node& node : tree.nodes()) {
    if (node.is("preproc_arg")) macros.append(node.text) += ' ';
    if (!node.is("init_declarator") || !is_plain_static(*node.parent)) continue;
    const std::string_view name = declared_name(node);
    if (!name.empty()) by_name.try_emplace(name, node.child("value").text, name);
  }
  std::ranges::replace_if(
      macros, [](unsigned char c) { return !std::isalnum(c) && c != '_'; }, ' ');
  for (const std::string_view word : split(macros, " ")) by_name.erase(word);
  for (const Node& node : tree.nodes()) {
    const auto named =
        node.is("identifier type_identifier") ? by_name.find(node.text) : by_name.end();
    if (named != by_name.end() && named->second.name.data() != node.text.data())
      named->second.mentions.push_back(node.text);
  }
  std::vector<StaticVariable> variables;
  variables.reserve(by_name.size());
  for (auto& entry : by_name) variables.push_back(std::move(entry.second));
  return variables;
}

}  // namespace tspec::mutation
