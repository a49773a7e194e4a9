// Finds the changes that a language's rules allow in a parse tree.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/mutation/languages/rules.hpp"

namespace tspec::mutation {

inline constexpr std::string_view kBoundary = "boundary";
inline constexpr std::string_view kEquality = "equality";
inline constexpr std::string_view kArithmetic = "arithmetic";
inline constexpr std::string_view kLogical = "logical";
inline constexpr std::string_view kNegation = "negation";
inline constexpr std::string_view kNumber = "number";
inline constexpr std::string_view kBoolean = "boolean";
inline constexpr std::string_view kExitCode = "exit code";
inline constexpr std::string_view kStatement = "statement";
inline constexpr std::string_view kCall = "call";
inline constexpr std::string_view kFunctionBody = "function body";
inline constexpr std::string_view kReturnValue = "return value";
inline constexpr std::string_view kString = "string";

struct Change {
  std::string_view original;  // points into the source
  std::string replacement;
  std::string_view kind;
};

// What a file's declarations say of its names, whatever their scope.
struct DeclaredNames {
  std::set<std::string_view> pointers;
  std::set<std::string_view> strings;
  std::set<std::string_view> never_returning;
  bool has_zero_pointers = false;  // the file writes a null pointer as 0
};

struct Findings {
  const Rules& rules;
  const ParseTree& tree;
  DeclaredNames names;
  std::vector<Change> changes;
  std::vector<std::string_view> unparsed;  // the tokens that the grammar does not fit

  void add(std::string_view original, std::string replacement, std::string_view kind) {
    changes.push_back({original, std::move(replacement), kind});
  }
  bool is_c_family() const {
    return rules.language == Language::C || rules.language == Language::Cpp;
  }
};

// Throws Unreadable.
Findings find_changes(const ParseTree& tree, const Rules& rules);

// "" if it is not plain.
std::string_view declared_name(const Node& declarator);
DeclaredNames find_declared_names(const ParseTree& tree, const Rules& rules);
bool is_pointer(const Node& value, const DeclaredNames& names);
// Whether a literal 0 is assigned to, compared with or returned as a pointer.
bool is_null_pointer(const Node& number, const Rules& rules, const DeclaredNames& names);
bool is_text(const Node& value, const Rules& rules, const DeclaredNames& names);

// The nearest function around the node, or an empty node.
const Node& enclosing_function(const Node& node, const Rules& rules);
// Whether it is a function that can run while the program is compiled.
bool is_constant_function(const Node& node);
// A docstring, or a directive such as "use strict".
bool is_lone_string(const Node& statement);

// Each looks at one node.
void mutate_expression(const Node& node, Findings& found);
void mutate_statement(const Node& node, Findings& found);
void mutate_shell_node(const Node& node, Findings& found);

// Adds n + 1 and n - 1, in the same notation.
enum class NegativeNumber { Plain, Bracketed, Refused };
void mutate_number(std::string_view number, NegativeNumber negative, Findings& found);

}  // namespace tspec::mutation
