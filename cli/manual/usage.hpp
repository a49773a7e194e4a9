// The command-line syntax as plain data, and the help, man page and completions generated from it.
#pragma once

#include <string>
#include <vector>

namespace tspec::manual {

enum class Value { None, Required, Optional };  // an optional one must be joined with =

// An option, or without `names` an operand.
struct Parameter {
  std::vector<std::string> names;  // with their dashes
  std::string help;
  std::string group;  // its heading in --help
  Value value = Value::None;
  std::string placeholder;  // such as FILE
  std::vector<std::string> choices;
  bool is_path = false;
  bool is_required = false;
  bool takes_many = false;
};

struct Usage {
  std::string name;  // "plan"
  std::string path;  // "tspec alloc plan"
  std::string help;
  std::string footer;
  std::vector<Parameter> options;
  std::vector<Parameter> operands;
  std::vector<Usage> commands;
};

// `top` and all its subcommands, parents first.
std::vector<const Usage*> flatten(const Usage& top);

// Quoted for bash and zsh.
std::string shell_words(const std::vector<std::string>& texts);

std::string help_page(const Usage& usage);
std::string man_page(const Usage& top);
std::string bash_completion(const Usage& top);
std::string zsh_completion(const Usage& top);
std::string fish_completion(const Usage& top);

}  // namespace tspec::manual
