#include "driver/job_configuration.hpp"

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/secrets.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "base/visible.hpp"
#include "compiler/expand/expand.hpp"
#include "driver/program_files.hpp"
#include "driver/read_variables.hpp"
#include "runtime/attempt/variables.hpp"
#include "runtime/plan/operations.hpp"
#include "runtime/process/git.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {
namespace {

using Patterns = std::vector<std::string>;

bool matches_one_of(const Patterns& patterns, std::string_view name) {
  return std::ranges::any_of(patterns,
                             [&](const auto& pattern) { return matches_variable(pattern, name); });
}

// For commands that get all variables, of which many only say where a job runs.
void add_mentioned(std::string_view script, std::set<std::string>& names) {
  static const Regex expansion(
      R"x((?:\$?ENV\{|\$[{(]?|^ *ifn?def +|env::var(?:_os)?\(")([A-Za-z_]\w*))x");
  expansion.for_each_match(script, [&](const RegexMatch& match) {
    const std::string_view name = match.groups[1]->in(script);
    if (!is_among(name, {"_", "HOME", "HOSTNAME", "LOGNAME", "OLDPWD", "PATH", "PWD", "SHELL",
                         "SHLVL", "TEMP", "TMP", "TMPDIR", "USER"}))
      names.emplace(name);
  });
}

void add_those_of_build_files(const std::string& root, std::set<std::string>& names) {
  constexpr std::size_t kLargest = 1 << 20;
  const std::string tracked = output_of_git({"ls-files", "-z", "--", ":/*akefile", ":/*.mk",
                                             ":/*CMakeLists.txt", ":/*build.rs"},
                                            root)
                                  .value_or("");
  std::vector<std::string_view> files = split(tracked, {"\0", 1});
  files.insert(files.end(), {"CMakeLists.txt", "GNUmakefile", "Makefile", "makefile"});
  for (const std::string_view file : files)
    add_mentioned(read_or_empty(path_from(root, file), kLargest), names);
}

std::set<std::string> variables_that_count(const Program& program, const std::string& root) {
  std::set<std::string> names;
  std::set<const Step*> builds;
  for (const Declaration& declaration : program.declarations) {
    const Dependencies dependencies = dependencies_of(program, declaration);
    names.merge(variables_read_by(dependencies));
    std::ranges::copy_if(dependencies.steps, std::inserter(builds, builds.end()),
                         [](const Step* step) { return is<BuildStep>(step); });
  }
  for (const Step* build : builds) add_mentioned(build->span.text(), names);
  if (!builds.empty()) add_those_of_build_files(root, names);
  for (const Unit& unit : program.units) {
    if (unit.document && unit.document->format == TranscriptFormat::Cram)
      add_mentioned(unit.source->text(), names);
  }
  const Patterns of_every_test = {"LD_LIBRARY_PATH", "*SAN_OPTIONS",  "RUSTUP_TOOLCHAIN",
                                  "PYENV_VERSION",   "RBENV_VERSION", "NODENV_VERSION",
                                  "ASDF_*_VERSION"};
  const Patterns of_compilers = {"CC",
                                 "CXX",
                                 "CFLAGS",
                                 "CXXFLAGS",
                                 "CPPFLAGS",
                                 "LDFLAGS",
                                 "RUSTFLAGS",
                                 "GOFLAGS",
                                 "CMAKE_BUILD_TYPE",
                                 "CGO_ENABLED",
                                 "GOARCH",
                                 "CARGO_BUILD_TARGET",
                                 "CARGO_PROFILE_*",
                                 "NODE_ENV"};
  for (const std::string& entry : inherited_environment()) {
    const std::string_view name = variable_name(entry);
    if (matches_one_of(of_every_test, name) ||
        (!builds.empty() && matches_one_of(of_compilers, name)))
      names.emplace(name);
  }
  return names;
}

}  // namespace

queue::Fingerprint digests_of_variables(const Workspace& workspace, const Patterns& may_differ) {
  queue::Fingerprint digests;
  for (const std::string& name :
       variables_that_count(workspace.program(), workspace.world().root)) {
    const char* value = std::getenv(name.c_str());
    if (!value || matches_one_of(may_differ, name)) continue;
    // Each job has a token and a checkout of its own.
    digests[std::string(queue::kVariableLabel) + visible(name)] =
        Digest()
            .add(without_root(without_secrets(value), workspace.world().root, "{{ROOT}}"))
            .hex();
  }
  return digests;
}

queue::Fingerprint digests_of_programs(const Workspace& workspace, const Plan& plan, Builds builds,
                                       const Patterns& may_differ) {
  queue::Fingerprint digests;
  for (const auto& [name, digest] : programs_under_test(workspace, plan, builds)) {
    if (!matches_one_of(may_differ, name)) digests[visible(name)] = digest;
  }
  return digests;
}

}  // namespace tspec
