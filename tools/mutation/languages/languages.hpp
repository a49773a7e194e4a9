// The lexers and mutation operators of each language. Every string_view points into the source.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/mutation/mutant.hpp"

namespace tspec::mutation {

inline constexpr std::string_view kBoundary = "boundary";
inline constexpr std::string_view kEquality = "equality";
inline constexpr std::string_view kArithmetic = "arithmetic";
inline constexpr std::string_view kLogical = "logical";
inline constexpr std::string_view kNegation = "negation";
inline constexpr std::string_view kNumber = "number";
inline constexpr std::string_view kBoolean = "boolean";
inline constexpr std::string_view kExitCode = "exit code";

struct Change {
  std::string_view original;
  std::string replacement;
  std::string_view kind;
};

struct Findings {
  std::vector<Change> changes;
  std::vector<std::string_view> comments;
};

struct Token {
  // An Operand is a string, a regex or an expansion. A Break ends a statement or a directive.
  enum class Kind { Name, Keyword, Number, Operand, Sign, Break };

  Kind kind = Kind::Break;
  std::string_view text;
  int partner = -1;       // index of the matching bracket
  int enclosure = -1;     // index of the enclosing opening bracket
  bool is_inert = false;  // it looks like an operator or a value, but is part of a type
  bool ends_value = false;

  // Whether it is one of the space-separated operators, keywords or names in `texts`.
  bool is(std::string_view texts) const;
};

class Tokens {
 public:
  // Pairs brackets, and tells keywords from names.
  void add(Token::Kind kind, std::string_view text);
  void add_word(std::string_view text, std::string_view keywords);

  int size() const { return static_cast<int>(all_.size()); }
  // An index out of range gives a Break token.
  const Token& operator[](int index) const;
  Token& edit(int index) { return all_.at(index); }
  bool is_in_brackets() const { return !open_.empty(); }
  // From the start of one token to the end of another.
  std::string_view text(int first, int last) const;

 private:
  std::vector<Token> all_;
  std::vector<int> open_;
};

// `list` is space-separated.
bool is_one_of(std::string_view word, std::string_view list);

// These throw Unreadable.
Findings read_shell(std::string_view text);
Tokens lex_python(std::string_view text, Findings& found);
Tokens lex_javascript(std::string_view text, Findings& found);
Tokens lex_c(std::string_view text, Language language, Findings& found);

// Marks the brackets of templates, the stars of pointers, casts and the like.
void mark_types(Tokens& tokens, Language language);
// For a shell, the tokens are those of an arithmetic expression.
void mutate_tokens(const Tokens& tokens, Language language, Findings& found);
// Adds the mutants n + 1 and n - 1, in the same notation.
void mutate_number(std::string_view number, bool brackets_negative, Findings& found);

}  // namespace tspec::mutation
