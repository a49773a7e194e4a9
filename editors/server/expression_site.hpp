// The syntactic role of one word in an expression, which may be incomplete.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "editors/server/site.hpp"

namespace tspec::lsp {

// Nothing if the directive holds no expression.
std::optional<Form> form_of(const Directive& directive);

// The strings and brackets that are still open at the end of some text.
struct Unclosed {
  bool is_in_string = false;
  std::string closers;  // what would close it all
};

Unclosed unclosed(std::string_view text);

class ExpressionSite {
 public:
  enum class Role {
    Value,
    Member,  // follows a dot
    Type,
    Argument,  // the name before the `:` or `=` of an argument
    Option,    // one of the key=value before an `if`
    Label,     // of a record's field
  };
  struct Local {
    std::string name;
    const Type* type;
    Span span;
  };

  // For the word from `begin` to `end` of the directive's text.
  ExpressionSite(Site& site, std::size_t begin, std::size_t end);

  Role role = Role::Value;
  std::vector<Local> locals;       // outermost first
  const Expr* receiver = nullptr;  // of a Member
  std::string callee;              // the function, if the word is or could name its argument

  // Invalid if it has an error.
  const Type* type_of(const Expr& expression);

 private:
  void parse_repaired(Form form, std::size_t end);
  bool holds_word(const Expr& expression) const;
  void descend(const Expr& expression);
  void bind_variables(const Expr& expression);
  void bind(const Expr& binder, const Type* type);

  Site& site_;
  std::size_t offset_;
  std::unique_ptr<SourceFile> repaired_;
  std::optional<Expr> syntax_;
};

}  // namespace tspec::lsp
