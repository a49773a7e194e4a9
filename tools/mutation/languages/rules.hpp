// What tspec knows of a language: its grammar, and which of its nodes are changed in which way.
// A list is space-separated; a list of nodes is as for Node::is. In a pattern, @ is the old text.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tools/mutation/languages/parse_tree.hpp"
#include "tools/mutation/mutant.hpp"

namespace tspec::mutation {

// For the functions that return one of these types.
struct TypeRule {
  std::string_view types;    // a trailing * matches any rest
  std::string_view zero;     // what an emptied function returns
  std::string_view changed;  // the pattern of another returned value; may be empty
};

// How a source is made to record which of its statements run. In these patterns, @ is a probe's
// number, FOLDER is where the probe makes a file of that name, and FILE is unique to the source.
struct ProbeRules {
  std::string_view before;  // a statement
  std::string_view after;
  std::string_view definitions;  // here @ is one more probe, which shows that the file was loaded
  std::string_view skipped;      // statements that get no probe
};

struct Rules {
  Language language;
  std::string_view name;  // as report viewers spell it
  const TSLanguage* (*grammar)();
  std::string_view extensions;
  std::string_view interpreters;  // as for TypeRule::types

  std::string_view ignored;     // nothing in these is changed
  std::string_view operations;  // whose operators are changed
  std::string_view conditionals;
  bool has_c_statements = false;  // a condition has parentheses, and a body need not have braces
  std::string_view negation = "!(@)";
  std::string_view numbers;
  bool allows_negative_numbers = true;
  std::string_view strings;
  std::string_view macro_bodies;  // text that is parsed again as code
  std::string_view macro_wrapper;

  std::string_view blocks;     // whose children are statements
  std::string_view removable;  // statements, or the expressions that they consist of
  std::string_view removal;
  std::string_view kept_calls;    // the code after them would not build without them
  std::string_view filter_calls;  // these are replaced by their argument or their receiver

  std::string_view functions;
  std::string_view result_field;  // of a function
  std::span<const TypeRule> types;
  std::string_view empty_body;
  std::string_view early_return;  // or else this opens a block around the body; @ is the zero value

  std::string_view significant_comments;  // words that make a comment count as code
  std::string_view idle_code;  // can end any source, does nothing, and is badly formatted
  ProbeRules probes;
  std::string_view sabotage;  // see sabotaged()
  std::string_view start_up;  // see with_start_up_function()
};

std::span<const Rules> all_rules();
const Rules& rules_of(Language language);

// Whether the list has the word, or a start of it followed by *.
bool matches_one_of(std::string_view word, std::string_view list);
std::string filled(std::string_view pattern, std::string_view text);

}  // namespace tspec::mutation
