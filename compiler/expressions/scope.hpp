// Resolves variables for one test. Defaults are resolved again in each scope, so the nearest
// definition of a name wins even inside the text of an outer one.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/expressions/names.hpp"
#include "grammar/fragments.hpp"

namespace tspec {

// A piece of text after VAR expansion: a literal, or the placeholder of a value.
struct Part {
  std::string text;  // for a value, its dotted name
  Span span;
  bool is_value = false;
  const Definition* definition = nullptr;  // null for a built-in or unknown name
};

using Parts = std::vector<Part>;

// Observed records operands for an ASSERT's message. Drawn lets a FORALL call generators.
enum class Operands { Unobserved, Observed, Drawn };

// The words that could be variables, such as `len` and `xs` in `{{ len(xs) }}`.
std::vector<std::string_view> names_in_braces(const Fragment& lookalike);

class Scope {
 public:
  Scope(Context& shared, const Names& visible)
      : context(shared), names(visible), variables(shared, &visible.variables()) {}

  // For an action, which adds to the names of its property.
  explicit Scope(Scope* outer)
      : context(outer->context), names(outer->names), variables(context, &outer->variables) {}

  Context& context;
  const Names& names;
  Variables variables;

  // Within a definition, its own name refers to the definition that it shadows.
  const Definition* find(std::string_view name);

  // Reports braces such as `{{n + 1}}` that hold a known name, and so are not meant as text.
  void refuse_lookalike(const Fragment& lookalike, std::string_view name);
  Parts expand(const Fragments& fragments);
  // The text of a directive in its plain or escaped form.
  Parts expand(const Text& text, bool escaped);
  const Parts& text_of(const Definition& definition, Span used_at);

  // Each gives a routine of the Invalid type after an error. `wanted` may be null.
  const Routine& value_of(const Definition& let, Span used_at);
  const Routine& compile(const Expr& expression, const Type* wanted,
                         Operands operands = Operands::Unobserved);
  const Routine& compile(const Part& placeholder);
  // `name [: type] = value`
  const Routine& compile_binding(const Expr& binding, Operands operands = Operands::Unobserved);
  // The list of an EACH or MATRIX.
  const Routine& compile_list(const Expr& binding);

  // Reports an error if `user` needs the formula at `stage`, before its value is known.
  void require_known(const Formula& formula, Stage stage, std::string_view user);
  void require_known(const Formula& formula, Stage stage, const Directive& user) {
    require_known(formula, stage, user.spec->name);
  }
  // Clears the cached VAR expansions. Call after adding names.
  void forget_texts() { texts_.clear(); }

  // Checks a VAR or LET only to report its errors.
  void check(const Definition& definition);

 private:
  bool enter(const Definition& definition, Span used_at);

  std::vector<const Definition*> active_;
  std::map<std::string, Definition, std::less<>> settings_;
  std::map<const Definition*, Parts> texts_;
  std::map<const Definition*, const Routine*> values_;
};

}  // namespace tspec
