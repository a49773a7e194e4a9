// Replaces run-specific and checkout-specific text in a new snapshot with {{placeholders}}.
#include "runtime/attempt/steps.hpp"

#include <algorithm>
#include <cctype>

namespace tspec::steps {
namespace {

struct Variable {
  std::string name;
  std::string value;
  bool is_unique = false;  // random, so no other text holds it by chance
};

std::vector<Variable> variables_of(Execution& execution) {
  std::vector<Variable> variables = {{"TMP", execution.folder(), true}};
  const std::string& root = execution.worker().world.root;
  const std::string here(execution.test().procedure->folder);
  if (const std::string home = execution.home(); home.size() > 1 && home != execution.folder())
    variables.push_back({"HOME", home, home.starts_with(execution.worker().scratch)});
  if (root != "/") variables.push_back({"ROOT", root});
  if (here.size() > 1 && !(here + "/").starts_with(root + "/")) variables.push_back({"HERE", here});
  if (execution.attempt.has_port()) variables.push_back({"PORT", std::to_string(execution.port())});
  for (const auto& [step, address] : execution.attempt.services) {
    const std::string& name = step->service->name;
    if (address.port != 0) variables.push_back({name + ".port", std::to_string(address.port)});
    if (!address.folder.empty()) variables.push_back({name + ".tmp", address.folder, true});
  }
  // One folder may be inside another.
  std::ranges::sort(variables, std::greater(),
                    [](const Variable& variable) { return variable.value.size(); });
  return variables;
}

bool is_name_character(unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; }

// Port 4000 is not in 140000, nor the root /src in /srcs or lib/src. But /a/b is in -I/a/b.
bool stands_at(const Variable& variable, std::string_view text, std::size_t at) {
  const std::string& value = variable.value;
  if (text[at] != value[0] || !text.substr(at).starts_with(value)) return false;
  const std::size_t end = at + value.size();
  const unsigned char before = at == 0 ? ' ' : text[at - 1];
  const unsigned char after = end == text.size() ? ' ' : text[end];
  if (variable.is_unique) return true;
  if (!value.starts_with('/')) return !std::isdigit(before) && !std::isdigit(after);
  return !is_name_character(after) && (value.rfind('/') > 0 || !is_name_character(before));
}

}  // namespace

void store_with_placeholders(Execution& execution, std::string_view output, Update& update) {
  const std::vector<Variable> variables = variables_of(execution);
  update.text = {""};
  for (std::size_t at = 0; at < output.size();) {
    const auto found = std::ranges::find_if(
        variables, [&](const Variable& variable) { return stands_at(variable, output, at); });
    if (found == variables.end()) {
      update.text.back() += output[at++];
      continue;
    }
    update.placeholders.push_back(found->name);
    update.text.emplace_back();
    at += found->value.size();
  }
}

}  // namespace tspec::steps
