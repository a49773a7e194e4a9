// Finds the secrets of tspec's environment in text. visible.hpp applies this to all that is shown.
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

// Each becomes <secret:VARIABLE>.
std::string without_secrets(std::string_view text);
// The reverse, with the secrets of this run.
std::string with_secrets(std::string text);

// The secret that a cut at `offset` would split.
std::optional<SecretPlace> secret_across(std::string_view text, std::size_t offset);

}  // namespace tspec
