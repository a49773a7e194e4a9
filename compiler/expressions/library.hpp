// The types and functions that expressions can name: the user's, the prelude's and the built-in.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/expressions/scope.hpp"

namespace tspec {

struct FactSpec {
  Builtin builtin;
  std::string_view name;
  std::string_view type;
  Stage stage;
  Needs needs;
};

std::span<const FactSpec> all_facts();
const FactSpec* find_fact(std::string_view name);
// Names that no variable may take.
bool is_reserved(std::string_view name);

struct Function {
  const Expr* syntax = nullptr;  // a Definition
  const Unit* unit = nullptr;    // the prelude, for a built-in
  std::optional<Builtin> builtin;

  std::span<const Expr> parameters() const { return std::span(syntax->children).subspan(2); }
  const Expr& result() const { return syntax->children[0]; }
  const Expr& body() const { return syntax->children[1]; }
  std::string signature() const;
  bool draws() const {
    return builtin ? is_generator(*builtin) : body().is(Expr::Kind::Alternatives);
  }
};

class Library {
 public:
  explicit Library(Context& context) : context_(context) {}

  // Resolves a type name. If `bindings` is not null, an unbound capital letter is a type variable.
  const Type* resolve(const Expr& syntax, const Names& names, const TypeBindings* bindings);
  const Type* resolve(const Expr& syntax, const Function& function, const TypeBindings& bindings);
  // What a TYPE defines under this name, or null.
  const Type* find_type(std::string_view name, const Names& names);
  const Type* type_of(const FactSpec& fact);

  // Grouped by file, nearest first; the standard ones last.
  std::vector<std::vector<Function>> overloads(std::string_view name, const Names& names);
  std::vector<std::string_view> function_names(const Names& names);

  // Checks the function's body for these types, once.
  const Routine& instantiate(const Function& function, const TypeBindings& bindings, Span call);
  // Checks a parameter's default value, in the scope where the function is defined.
  const Routine& default_of(const Function& function, const Expr& parameter, const Type* type);

  // Checks every TYPE and every FN that is not generic, called or not.
  void check_definitions(const Unit& unit);

 private:
  const Unit& prelude();
  Scope& scope_of(const Unit& unit);
  const Expr& parse_builtin(std::string_view text, Form form);
  const Type* resolve_name(const Expr& syntax, const Names& names, const TypeBindings* bindings);
  std::vector<Type::Field> resolve_fields(const Expr& record, const Names& names,
                                          const TypeBindings* bindings);
  std::vector<Function> functions_in(const Unit& unit, std::string_view name);
  void require_constant(const Routine& routine);

  Context& context_;
  const Unit* prelude_ = nullptr;
  std::map<std::string_view, Expr> builtin_syntax_;
  std::map<const Unit*, std::unique_ptr<Scope>> scopes_;
  std::map<const Directive*, const Type*> named_types_;  // null while it is being resolved
  std::map<std::pair<const Expr*, TypeBindings>, const Routine*> instances_;
  std::map<std::pair<const Expr*, const Type*>, const Routine*> defaults_;
  std::map<const Expr*, int> instance_counts_;
};

}  // namespace tspec
