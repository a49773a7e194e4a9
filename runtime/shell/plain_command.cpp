#include "runtime/shell/plain_command.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"

namespace tspec::bash {
namespace {

constexpr std::string_view kKeywordsAndBuiltins =
    " . : [ alias bg bind break builtin caller case cd command compgen complete compopt continue"
    " coproc declare dirs disown do done echo elif else enable esac eval exec exit export false fc"
    " fg fi for function getopts hash help history if in jobs kill let local logout mapfile popd"
    " printf pushd pwd read readarray readonly return select set shift shopt source suspend test"
    " then time times trap true type typeset ulimit umask unalias unset until wait while ";

// These make bash run something else first, or look for programs differently.
bool instructs_bash(std::string_view entry) {
  if (entry.starts_with("BASH_ENV=") && entry.ends_with(kTracerName)) return false;
  return entry.starts_with("BASH") || entry.starts_with("SHELLOPTS=") ||
         entry.starts_with("EXECIGNORE=") || entry.starts_with("POSIXLY_CORRECT=");
}

// Nothing if any character could mean something to a shell.
std::optional<std::vector<std::string>> plain_words(std::string_view script) {
  std::vector<std::string> words;
  bool is_in_word = false;
  for (std::size_t i = 0; i < script.size(); ++i) {
    const char c = script[i];
    if (c == ' ' || c == '\t') {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (std::isalnum(static_cast<unsigned char>(c)) || contains("_-./,:+@%=", {&c, 1})) {
      words.back() += c;
      continue;
    }
    const std::size_t end = c == '\'' || c == '"' ? script.find(c, i + 1) : std::string_view::npos;
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view quoted = script.substr(i + 1, end - i - 1);
    if (c == '"' && quoted.find_first_of("$`\\") != std::string_view::npos) return std::nullopt;
    words.back() += quoted;
    i = end;
  }
  return words;
}

bool is_program(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         access(path.c_str(), X_OK) == 0;
}

std::optional<std::string> find_program(const std::string& name,
                                        const std::vector<std::string>& environment,
                                        const std::string& folder) {
  if (contains(name, "/"))
    return is_program(path_from(folder, name)) ? std::optional(name) : std::nullopt;
  const std::string path = find_variable(environment, "PATH").value_or("");
  for (const std::string_view listed : split(path, ":")) {
    if (!listed.starts_with('/')) break;
    std::string program = std::string(listed).append(listed.ends_with('/') ? "" : "/").append(name);
    if (is_program(program)) return program;
  }
  return std::nullopt;
}

}  // namespace

bool is_built_in(std::string_view name) {
  return contains(kKeywordsAndBuiltins, " " + std::string(name) + " ");
}

std::optional<PlainCommand> as_plain_command(std::string_view script,
                                             const std::vector<std::string>& environment,
                                             const std::string& folder) {
  auto words = plain_words(script);
  if (!words || words->empty()) return std::nullopt;
  const std::string& name = words->front();
  if (name.empty() || name.starts_with('%') || contains(name, "=") ||
      contains(kKeywordsAndBuiltins, " " + name + " ") ||
      // As the leader of a process group it would fork, and lose its program's exit code.
      split(name, "/").back() == "setsid" || std::ranges::any_of(environment, instructs_bash))
    return std::nullopt;
  std::optional<std::string> program = find_program(name, environment, folder);
  if (!program) return std::nullopt;

  PlainCommand command{std::move(*program), std::move(*words), environment};
  std::error_code missing;
  set_variable(command.environment, "PWD", std::filesystem::canonical(folder, missing).native());
  if (!find_variable(environment, "SHLVL")) set_variable(command.environment, "SHLVL", "0");
  set_variable(command.environment, "_", command.program);
  return command;
}

}  // namespace tspec::bash
