// The structure of a bash script, as offsets into its text. Words are not taken apart.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::bash {

struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

struct Statement;
using List = std::vector<Statement>;

struct Command {
  // A Test is [[ ]] or (( )), and a Branch is `if` or `case`.
  enum class Kind { Simple, Test, Subshell, Group, Branch, Loop, Function, Coprocess };

  Kind kind = Kind::Simple;
  Range range;                          // with its redirections
  std::vector<std::string_view> words;  // of a simple command, after its assignments
  std::vector<std::string_view> assignments;
  bool has_fallible_redirection = false;
  bool has_fallible_expansion = false;  // arithmetic or ${ }
  bool redirects_errors = false;
  bool closes_errors = false;
  std::string_view function_name;
  bool is_subshell_function = false;
  // For a function definition. Absent if one of its here-documents extends past its end.
  std::optional<std::size_t> body_begin;
  std::vector<List> conditions;
  std::vector<List> bodies;

  std::string_view name() const { return words.empty() ? "" : words[0]; }
};

struct Pipeline {
  std::size_t begin = 0;  // with any `!` and `time`
  std::vector<Range> negations;
  std::vector<Command> stages;

  std::size_t end() const { return stages.back().range.end; }
};

// Pipelines joined by && and ||.
struct Statement {
  std::vector<Pipeline> pipelines;
  std::vector<Range> operators;
  std::optional<Range> ampersand;
  bool starts_line = false;
};

struct Substitution {
  enum class Kind { Command, Backticks, QuotedBackticks, Process };

  Kind kind;
  Range body;
  bool is_in_function = false;
  bool is_in_brackets = false;  // as of arithmetic or ${ }
};

// What stands inside a substitution is left out; parse its body for that.
struct Script {
  List statements;
  std::vector<Substitution> substitutions;
  std::vector<Range> parameters;  // the names after $ and ${
  bool has_here_document = false;
};

class SyntaxError : public std::runtime_error {
 public:
  SyntaxError(std::size_t at, const std::string& what) : runtime_error(what), offset(at) {}

  std::size_t offset;
};

// The result points into `text`. Throws SyntaxError.
Script parse(std::string_view text);

// Without its quotes and backslashes. Nothing is expanded.
std::string unquoted(std::string_view word);

}  // namespace tspec::bash
