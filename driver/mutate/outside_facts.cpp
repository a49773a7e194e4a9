// The state outside the root that tests read. A change to it invalidates stored mutation results.
#include "driver/mutate/subject.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/variables.hpp"
#include "compiler/expand/dependencies.hpp"
#include "tools/caching/outside_state.hpp"

namespace tspec {
namespace {

std::set<std::string> variables_of(const Dependencies& dependencies) {
  std::vector<std::string> patterns;
  if (dependencies.computes_variable_name) patterns.emplace_back("*");
  for (const Step* step : dependencies.steps) {
    if (is<CleanEnvStep, KeepEnvStep>(step))
      std::ranges::copy(as<op::Names>(*step)->names, std::back_inserter(patterns));
    if (const auto* skip = as<SkipIfEnvStep>(*step))
      std::ranges::transform(skip->variables, std::back_inserter(patterns), &op::Assignment::name);
  }
  std::set<std::string> names = dependencies.variables;
  for (const std::string& entry : inherited_environment()) {
    const std::string name = entry.substr(0, entry.find('='));
    // A shell changes these from one command to the next.
    if (name == "_" || name == "SHLVL" || name == "PWD" || name == "OLDPWD") continue;
    const auto matches = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    };
    if (std::ranges::any_of(patterns, matches)) names.insert(name);
  }
  return names;
}

}  // namespace

std::map<std::string, std::string> outside_facts(const Program& program,
                                                 const Declaration& declaration,
                                                 const std::string& root) {
  const Dependencies dependencies = dependencies_of(program, declaration);
  std::map<std::string, std::string> facts;
  const auto ask = [&](std::string_view kind, std::string_view subject) {
    const std::string question = question_about(root, kind, subject);
    facts[question] = answer_to(root, question);
  };
  for (const std::string& name : variables_of(dependencies)) ask("env", name);
  for (const auto& [builtin, kind] : {std::pair(Builtin::kernel, "kernel"),
                                      {Builtin::today, "today"},
                                      {Builtin::commit_message, "commit"}}) {
    if (dependencies.builtins.contains(builtin)) ask(kind, "");
  }
  for (const std::string& path : dependencies.paths) {
    const auto file = (std::filesystem::path(root) / path).lexically_normal();
    std::error_code missing;
    if (!lies_in(file, root) && std::filesystem::is_regular_file(file, missing))
      ask("file", file.native());
  }
  return facts;
}

}  // namespace tspec
