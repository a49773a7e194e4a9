#include "runtime/attempt/missing_script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/strings.hpp"

namespace tspec {
namespace {

struct Complaint {
  std::string_view interpreter;  // how its name starts
  std::string_view phrase;       // which the script's path follows
};

// bash says so with 127.
constexpr auto kComplaints = std::to_array<Complaint>({{"python", ": can't open file '"},
                                                       {"python", ": No module named "},
                                                       {"sh", ": 0: cannot open "},
                                                       {"dash", ": 0: cannot open "},
                                                       {"perl", "Can't open perl script \""},
                                                       {"ruby", ": No such file or directory -- "},
                                                       {"node", "Error: Cannot find module '"}});

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Whether the interpreter is given a word that ends in this name, or a variable as its script.
bool is_script_of(std::string_view interpreter, std::string_view name, std::string_view command) {
  std::string bare(command);
  std::erase_if(bare, [](char c) { return c == '\'' || c == '"'; });
  std::ranges::replace_if(bare, [](char c) { return contains("\t\n;|&<>()", {&c, 1}); }, ' ');
  bool is_named = false;
  bool is_awaited = false;
  for (const std::string_view word : split(bare, " ")) {
    if (word.empty() || word.starts_with('-')) continue;
    if ((is_named && file_name(word) == name) || (is_awaited && file_name(word).starts_with('$')))
      return true;
    is_awaited = file_name(word).starts_with(interpreter);
    is_named |= is_awaited;
  }
  return false;
}

}  // namespace

std::optional<std::string> find_missing_script(std::string_view command, std::string_view output) {
  for (const auto& [interpreter, phrase] : kComplaints) {
    const std::size_t at = output.find(phrase);
    if (at == std::string_view::npos) continue;
    std::string_view path = output.substr(at + phrase.size());
    path = path.substr(0, std::min(path.find_first_of("'\":\r\n"), path.find(" (LoadError")));
    if (is_script_of(interpreter, file_name(path), command))
      return fmt::format("the program never ran: {} cannot find {}", interpreter, path);
  }
  return std::nullopt;
}

}  // namespace tspec
