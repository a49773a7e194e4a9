// The symbols that are valid at a cursor position. Completion offers all of them; hover and go to
// definition pick the one that is written there.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "editors/server/site.hpp"

namespace tspec::lsp {

struct Symbol {
  // LSP's CompletionItemKind, limited to the values that every editor supports.
  enum class Kind {
    Function = 3,
    Field = 5,
    Variable = 6,
    Class = 7,
    Module = 9,
    Property = 10,
    Value = 12,
    Keyword = 14,
    File = 17,
    Reference = 18,
  };

  std::string name;
  Kind kind;
  std::string detail;  // one line: a type, a signature or an example
  std::string code;    // for hover; it may be the user's text
  std::string help;    // Markdown, and never the user's text
  Span definition;
  const Type* type = nullptr;
  std::string suffix;  // completion writes it after the name
  bool is_offered = true;
};

using Symbols = std::vector<Symbol>;

struct Candidates {
  Span word;
  Symbols symbols;  // nearest first

  // Those that the word names. More than one only for the overloads of a function.
  Symbols meant() const;
};

Candidates candidates_at(Site& site);

// The comment above the definition at `span`, as it is written.
std::string comment_above(Span span);
// That comment, and the start of the definition.
std::string with_comment(const Directive& definition);

// Each is for the word from `begin` to `end` of the directive's text.
Symbols placeholder_symbols(Site& site, std::string_view path, std::size_t begin, std::size_t end);
Symbols expression_symbols(Site& site, std::size_t begin, std::size_t end);
Symbols argument_symbols(Site& site, std::size_t begin, std::size_t end);

// Both give Markdown, or "" if the manual has no row for the name.
std::string help_on_function(std::string_view name);
std::string help_on_value(std::string_view name);

}  // namespace tspec::lsp
