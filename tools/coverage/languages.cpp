#include "tools/coverage/languages.hpp"

#include <unistd.h>

#include <fstream>

#include "base/strings.hpp"

namespace tspec::coverage {
namespace {

std::optional<Language> language_of_interpreter(const std::filesystem::path& file) {
  std::string start(128, '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  if (!start.starts_with("#!")) return std::nullopt;
  for (const std::string_view word :
       split(std::string_view(start).substr(0, start.find('\n')), " ")) {
    const std::string_view name = trim(split(word, "/").back());
    if (name.starts_with("python")) return Language::Python;
    if (is_among(name, {"node", "nodejs"})) return Language::JavaScript;
    if (name == "bash") return Language::Bash;
    if (is_among(name, {"sh", "dash", "ksh", "zsh"})) return Language::Sh;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Language> language_of(const std::filesystem::path& file) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(file, unreadable)) return std::nullopt;
  const std::string extension = file.extension();
  if (is_among(extension, {".c", ".cc", ".cpp", ".cxx"})) return Language::C;
  if (is_among(extension, {".h", ".hh", ".hpp", ".hxx"})) return Language::Header;
  if (extension == ".rs") return Language::Rust;
  if (extension == ".py") return Language::Python;
  if (is_among(extension, {".js", ".cjs", ".mjs"})) return Language::JavaScript;
  if (is_among(extension, {".sh", ".bash"}))
    return language_of_interpreter(file).value_or(Language::Bash);
  const bool may_be_script = extension.empty() || access(file.c_str(), X_OK) == 0;
  return may_be_script ? language_of_interpreter(file) : std::nullopt;
}

}  // namespace tspec::coverage
