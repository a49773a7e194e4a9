// Finds and redacts the values of secret environment variables. visible() applies it to all output.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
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

// In order, without overlaps. Also finds a secret that is quoted, escaped, coloured or folded over
// lines, and long parts of one.
std::vector<SecretPlace> find_secrets(std::string_view text);

// Replaces each secret with <secret:VARIABLE>.
std::string without_secrets(std::string_view text);
// The inverse of without_secrets, using this run's environment.
std::string with_secrets(std::string text);

// Parts that are too short for find_secrets, of secrets that a command is known to have printed.
class SecretPieces {
 public:
  // Adds the starts and ends of the secrets in the text.
  void add_ends(std::string_view text);
  // Adds each line of those that it has on several.
  void add_lines(std::string_view text);
  // Adds what `change` makes of each, if that still shows most of it.
  void add_remains(std::string_view text, const std::function<std::string(std::string)>& change);

  // Leaves whole secrets to without_secrets. Gives the variable of a piece that it hid, or nothing.
  std::string_view hide_in(std::string& text) const;

 private:
  struct LongestFirst {
    bool operator()(const std::string& a, const std::string& b) const {
      return a.size() != b.size() ? a.size() > b.size() : a < b;
    }
  };

  void add(std::string_view lines, std::string_view variable);

  std::map<std::string, std::string_view, LongestFirst> variables_;  // by piece
};

// The secret that a cut at `offset` would split.
std::optional<SecretPlace> secret_across(std::string_view text, std::size_t offset);

// The secret part of `value`: all of it, the password of a URL, or nothing.
std::string_view secret_in_variable(std::string_view name, std::string_view value);

}  // namespace tspec
