#include "driver/read_variables.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "base/variables.hpp"
#include "runtime/attempt/variables.hpp"

namespace tspec {

std::set<std::string> variables_read_by(const Dependencies& dependencies) {
  std::vector<std::string> patterns;
  if (dependencies.computes_variable_name) patterns.emplace_back("*");
  for (const Step* step : dependencies.steps) {
    if (is<CleanEnvStep, KeepEnvStep>(step))
      std::ranges::copy(as<op::Names>(*step)->names, std::back_inserter(patterns));
    if (const auto* skip = as<SkipIfEnvStep>(*step))
      std::ranges::transform(skip->variables, std::back_inserter(patterns), &op::Assignment::name);
  }
  std::set<std::string> names = dependencies.variables;
  if (patterns.empty()) return names;
  for (const std::string& entry : inherited_environment()) {
    const std::string_view name = variable_name(entry);
    // A shell changes these from one command to the next.
    if (is_among(name, {"_", "SHLVL", "PWD", "OLDPWD"})) continue;
    const auto matches = [&](const auto& pattern) { return matches_variable(pattern, name); };
    if (std::ranges::any_of(patterns, matches)) names.emplace(name);
  }
  return names;
}

}  // namespace tspec
