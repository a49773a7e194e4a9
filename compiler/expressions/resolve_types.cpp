// From the way a type is written to the type.
#include <fmt/core.h>

#include <cctype>

#include "base/strings.hpp"
#include "compiler/expressions/library.hpp"

namespace tspec {

const Type* Library::resolve(const Expr& syntax, const Function& function,
                             const TypeBindings& bindings) {
  return resolve(syntax, context_.names_of(*function.unit), &bindings);
}

const Type* Library::resolve(const Expr& syntax, const Names& names, const TypeBindings* bindings) {
  const Context::RecursionGuard guard(context_, syntax.span);
  TypeTable& types = context_.program.types;
  if (!guard) return kInvalid;
  if (syntax.is(Expr::Kind::Name)) return resolve_name(syntax, names, bindings);
  if (syntax.is(Expr::Kind::Record))
    return types.record_of(resolve_fields(syntax, names, bindings));
  if (syntax.children[0].text == "list" && syntax.children.size() == 2) {
    return types.list_of(resolve(syntax.children[1], names, bindings));
  }
  if (syntax.children[0].text == "dict" && syntax.children.size() == 3) {
    return types.dictionary_of(resolve(syntax.children[1], names, bindings),
                               resolve(syntax.children[2], names, bindings));
  }
  context_.report(Code::TypeMismatch, syntax.span, "only `list` and `dict` take types in brackets",
                  "write it like `list[int]` or `dict[string, int]`");
  return kInvalid;
}

const Type* Library::resolve_name(const Expr& syntax, const Names& names,
                                  const TypeBindings* bindings) {
  const std::string& name = syntax.text;
  std::vector<std::string_view> known;
  for (const Type* type :
       {kNever, kBool, kInt, kFloat, kDuration, kSize, kDate, kString, kVersion, kJson}) {
    if (type->name == name) return type;
    known.push_back(type->name);
  }
  if (const Type* type = find_type(name, names)) return type;
  if (bindings && name.size() == 1 && std::isupper(name[0])) {
    return bindings->contains(name) ? bindings->at(name) : context_.program.types.variable(name);
  }
  if (context_.afford_suggestion()) {
    for (const std::string_view own : names.keys(&Unit::types)) known.push_back(own);
  }
  context_.report(Code::UnknownName, syntax.span, fmt::format("unknown type `{}`", name),
                  did_you_mean(name, known, "use bool, int, float, string, list[...] or a TYPE"));
  return kInvalid;
}

std::vector<Type::Field> Library::resolve_fields(const Expr& record, const Names& names,
                                                 const TypeBindings* bindings) {
  std::vector<Type::Field> fields;
  std::map<std::string_view, Span> seen;
  for (const Expr& field : record.children) {
    const auto [first, is_new] = seen.emplace(field.text, field.span);
    if (is_new) {
      fields.push_back({field.text, resolve(field.children[0], names, bindings)});
    } else {
      context_.diagnostics.add(defined_twice(field.text, field.span, first->second));
    }
  }
  return fields;
}

const Type* Library::find_type(std::string_view name, const Names& names) {
  const Unit* unit = names.owner(&Unit::types, name);
  if (!unit) return nullptr;
  const Directive& directive = *unit->types.at(name);
  const auto [entry, is_new] = named_types_.try_emplace(&directive);
  const Type*& type = entry->second;
  if (type) return type;
  if (!is_new) {
    context_.report(Code::Cycle, defined_name_span(directive),
                    fmt::format("the type `{}` is defined by itself", name),
                    "only a record can hold its own type, in a list");
    return kInvalid;
  }
  const Expr* definition = context_.parsed(directive, Form::TypeName);
  if (!definition) return type = kInvalid;
  const Expr& syntax = definition->children[0];
  const Names& own_names = context_.names_of(*unit);
  if (!syntax.is(Expr::Kind::Record)) return type = resolve(syntax, own_names, nullptr);
  Type& record = context_.program.types.named_record(std::string(name));
  type = &record;
  record.fields = resolve_fields(syntax, own_names, nullptr);
  return type;
}

}  // namespace tspec
