// Finds and redacts the values of secret environment variables. visible() applies it to all output.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tspec {

struct SecretPlace {
  std::size_t begin;
  std::size_t end;
  std::string_view variable;
};

// In order, without overlaps. Also finds a secret that is quoted or escaped, and long parts of one.
std::vector<SecretPlace> find_secrets(std::string_view text);

// Replaces each secret with <secret:VARIABLE>.
std::string without_secrets(std::string_view text);
// The inverse of without_secrets, using this run's environment.
std::string with_secrets(std::string text);

// The secret that a cut at `offset` would split.
std::optional<SecretPlace> secret_across(std::string_view text, std::size_t offset);

// The secret part of `value`: all of it, the password of a URL, or nothing.
std::string_view secret_in_variable(std::string_view name, std::string_view value);

}  // namespace tspec
