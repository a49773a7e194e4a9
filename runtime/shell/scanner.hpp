// The lexer of the bash parser: blanks, words, redirections and here-documents.
#pragma once

#include <functional>

#include "runtime/shell/syntax.hpp"

namespace tspec::bash {

class Scanner {
 public:
  // `parse_list` reads the commands of a substitution, up to its closing bracket.
  Scanner(std::string_view text, std::function<void()> parse_list)
      : text_(text), parse_list_(std::move(parse_list)) {}

  // Recursion guard: rejects nesting that would overflow the stack.
  class Nesting {
   public:
    explicit Nesting(Scanner& scanner);
    Nesting(const Nesting&) = delete;
    ~Nesting() { --scanner_.depth_; }

   private:
    Scanner& scanner_;
  };

  Script script;  // filled in while scanning, except for `statements`
  int function_depth = 0;
  std::size_t fallible_expansions = 0;

  std::size_t offset() const { return offset_; }
  std::string_view rest() const { return text_.substr(offset_); }
  bool at(std::string_view sign) const { return rest().starts_with(sign); }
  bool awaits_here_document() const { return !pending_.empty(); }
  bool at_word() const;
  bool at_keyword(std::string_view keyword) const;
  bool take(std::string_view sign);
  bool take_keyword(std::string_view keyword);

  // Also skips comments and line continuations.
  void skip_blanks();
  // Also skips the here-documents that follow. Returns whether there was a newline.
  bool skip_newlines();
  std::string_view word();
  // False if none starts here.
  bool redirection(Command& command);
  // (( )); false if what starts here is something else, such as two subshells.
  bool arithmetic();
  // The rest of a [[ ]].
  void conditional();

  [[noreturn]] void unexpected(std::string_view wanted = {}) const;

 private:
  struct HereDocument {
    std::string delimiter;
    bool is_quoted = false;
    bool strips_tabs = false;
  };

  [[noreturn]] static void unclosed(std::size_t offset, std::string_view opener);
  bool quotes();
  bool expansion(bool in_quotes);
  void until(char closer, bool escapes, std::string_view opener);
  void brackets(char opener, char closer);
  void array();
  void parameter_name();
  void substitution(Substitution::Kind kind);
  void here_document(const HereDocument& document);

  std::string_view text_;
  std::function<void()> parse_list_;
  std::size_t offset_ = 0;
  int depth_ = 0;
  int substitution_depth_ = 0;
  std::vector<HereDocument> pending_;
};

bool is_assignment(std::string_view word);

}  // namespace tspec::bash
