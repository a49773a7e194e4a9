#include "runtime/attempt/variables.hpp"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

constexpr std::array kKept = {
    "USER", "LOGNAME",
    // Sanitizers and coverage tools.
    "*SAN_OPTIONS", "*SAN_SYMBOLIZER_PATH", "LLVM_SYMBOLIZER_PATH", "GCOV_PREFIX_STRIP",
    // Version managers, whose programs on PATH are shims.
    "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "PYENV_ROOT", "PYENV_VERSION", "RBENV_ROOT", "RBENV_VERSION",
    "NODENV_ROOT", "NODENV_VERSION", "ASDF_DIR", "ASDF_DATA_DIR", "ASDF_*_VERSION"};
// These are kept too, and must name the same places from any folder.
constexpr std::array kPathLists = {"PATH", "LD_LIBRARY_PATH"};
constexpr std::array kPaths = {"LLVM_PROFILE_FILE",     "GCOV_PREFIX",   "GOCOVERDIR",
                               "NODE_V8_COVERAGE",      "COVERAGE_FILE", "COVERAGE_RCFILE",
                               "COVERAGE_PROCESS_START"};
// These are meant for tspec, and would mislead a test program or give away a secret.
constexpr std::array kWithheld = {"GTEST_SHARD_*",       "GTEST_TOTAL_SHARDS",   "TEST_SHARD_*",
                                  "TEST_TOTAL_SHARDS",   "TESTBRIDGE_TEST_ONLY", "XML_OUTPUT_FILE",
                                  "TSPEC_QUEUE_PASSWORD"};

template <typename Patterns>
bool matches_any(std::string_view name, const Patterns& patterns) {
  return std::ranges::any_of(patterns,
                             [&](const char* pattern) { return matches_variable(pattern, name); });
}

std::string from_root(const std::string& root, std::string_view path) {
  // The dynamic linker expands $ORIGIN and the like.
  if (path.starts_with('/') || path.starts_with('$')) return std::string(path);
  return (fs::path(root) / path).lexically_normal();
}

void set_default(std::vector<std::string>& variables, std::string_view name,
                 const std::string& value) {
  if (!find_variable(variables, name)) set_variable(variables, name, value);
}

void add_tool_versions(std::vector<std::string>& variables, const fs::path& path) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line.substr(0, line.find('#')));
    std::string tool;
    std::string versions;
    if (!(words >> tool) || !std::getline(words, versions)) continue;
    for (char& c : tool) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
    set_default(variables, "ASDF_" + tool + "_VERSION", std::string(trim(versions)));
  }
}

// Shims look for their programs in HOME, and for the version to use above the current folder.
void locate_toolchains(std::vector<std::string>& variables, const std::string& root,
                       const fs::path& home) {
  const std::string path = find_variable(variables, "PATH").value_or("");
  if (access((home / ".rustup").c_str(), F_OK) == 0)
    set_default(variables, "RUSTUP_HOME", home / ".rustup");
  if (contains(path, "pyenv")) set_default(variables, "PYENV_DIR", root);
  if (contains(path, "rbenv")) set_default(variables, "RBENV_DIR", root);
  if (contains(path, "nodenv")) set_default(variables, "NODENV_DIR", root);
  if (!contains(path, "asdf") && !find_variable(variables, "ASDF_DATA_DIR")) return;
  set_default(variables, "ASDF_DATA_DIR", home / ".asdf");
  if (const auto folder = find_above(root, ".tool-versions"))
    add_tool_versions(variables, *folder / ".tool-versions");
  add_tool_versions(variables, home / ".tool-versions");
}

}  // namespace

bool matches_variable(const std::string& pattern, std::string_view name) {
  return fnmatch(pattern.c_str(), std::string(name).c_str(), 0) == 0;
}

bool leads_to_users_files(std::string_view name) {
  return matches_any(name, std::array{"HOME", "XDG_*_HOME", "GIT_DIR", "GIT_*_DIR", "GIT_WORK_TREE",
                                      "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_CONFIG*",
                                      "GIT_PREFIX", "GNUPGHOME"});
}

void set_cram_variables(std::vector<std::string>& variables) {
  for (const auto& [name, value] : {std::pair("LANG", "C"),
                                    {"LC_ALL", "C"},
                                    {"LANGUAGE", "C"},
                                    {"TZ", "GMT"},
                                    {"CDPATH", ""},
                                    {"COLUMNS", "80"},
                                    {"GREP_OPTIONS", ""}})
    set_variable(variables, name, value);
}

void prepend_to_path(std::vector<std::string>& variables, const std::string& folders) {
  set_variable(
      variables, "PATH",
      folders + ":" + find_variable(variables, "PATH").value_or("/usr/local/bin:/usr/bin:/bin"));
}

std::vector<std::string> users_variables() {
  std::vector<std::string> variables = inherited_environment();
  std::erase_if(variables, [](const std::string& entry) {
    return matches_any(variable_name(entry), kWithheld);
  });
  return variables;
}

std::vector<std::string> default_variables(const std::string& root, const std::string& scratch) {
  const std::vector<std::string> inherited = inherited_environment();
  // Without SHELL, bash would look up the user's login shell.
  std::vector<std::string> variables = {"LANG=C.UTF-8", "TZ=UTC", "SHELL=/bin/bash"};
  for (const std::string& entry : inherited) {
    if (matches_any(variable_name(entry), kKept)) variables.push_back(entry);
  }
  for (const char* name : kPaths) {
    const std::string path = find_variable(inherited, name).value_or("");
    if (!path.empty()) set_variable(variables, name, from_root(root, path));
  }
  for (const char* name : kPathLists) {
    const std::string list = find_variable(inherited, name).value_or("");
    if (list.empty()) continue;
    const auto absolute = [&](std::string_view folder) { return from_root(root, folder); };
    set_variable(variables, name, join(split(list, ":"), ":", absolute));
  }
  if (const auto home = find_variable(inherited, "HOME")) locate_toolchains(variables, root, *home);
  // Otherwise git would take a test's folder for a part of that repository.
  if (find_above(scratch, ".git")) set_variable(variables, "GIT_CEILING_DIRECTORIES", scratch);
  return variables;
}

}  // namespace tspec
