#include "compiler/expressions/library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>

#include "compiler/expressions/checker.hpp"

namespace tspec {
namespace {

struct BuiltinSpec {
  Builtin builtin;
  std::string_view signature;

  std::string_view name() const { return signature.substr(0, signature.find('(')); }
};

#define INTERNAL(symbol)
#define FUNCTION(symbol, signature)
#define FACT(symbol, name, type, stage, needs) {Builtin::symbol, name, type, stage, needs},
constexpr auto kFacts = std::to_array<FactSpec>({
#include "runtime/plan/library.def"
});
#undef FACT
#undef FUNCTION
#define FACT(...)
#define FUNCTION(symbol, signature) {Builtin::symbol, signature},
constexpr auto kBuiltins = std::to_array<BuiltinSpec>({
#include "runtime/plan/library.def"
});
#undef FACT
#undef FUNCTION
#undef INTERNAL

Form form_of(const Directive& directive) {
  return directive.is(Keyword::GEN) ? Form::Generator : Form::Function;
}

// Ends a generic function that calls itself with ever new types.
constexpr int kMaxInstances = 256;

}  // namespace

std::span<const FactSpec> all_facts() { return kFacts; }

const FactSpec* find_fact(std::string_view name) {
  const auto* found = std::ranges::find(kFacts, name, &FactSpec::name);
  return found == kFacts.end() ? nullptr : found;
}

bool is_reserved(std::string_view name) {
  return name == "true" || name == "false" || name == "null" || name == "test" ||
         (find_fact(name) && std::isupper(name[0]));
}

std::string Function::signature() const {
  if (builtin)
    return std::string(std::ranges::find(kBuiltins, builtin, &BuiltinSpec::builtin)->signature);
  return std::string(Span{syntax->span.file, syntax->span.begin, result().span.end}.text());
}

const Unit& Library::prelude() {
  if (!prelude_) prelude_ = context_.loader.load_module("prelude", {});
  return *prelude_;
}

Scope& Library::scope_of(const Unit& unit) {
  std::unique_ptr<Scope>& scope = scopes_[&unit];
  if (!scope) scope = std::make_unique<Scope>(context_, context_.names_of(unit));
  return *scope;
}

const Expr& Library::parse_builtin(std::string_view text, Form form) {
  if (!builtin_syntax_.contains(text)) {
    const std::string prefix = form == Form::TypeName ? "Fact = " : "";
    const Text source(prefix + std::string(text), {prelude().source.get()});
    builtin_syntax_.emplace(text, parse_expression(form, source, context_.diagnostics).value());
  }
  return builtin_syntax_.at(text);
}

const Type* Library::type_of(const FactSpec& fact) {
  return resolve(parse_builtin(fact.type, Form::TypeName).children[0], context_.names_of(prelude()),
                 nullptr);
}

std::vector<Function> Library::functions_in(const Unit& unit, std::string_view name) {
  std::vector<Function> functions;
  for (auto [entry, end] = unit.functions.equal_range(name); entry != end; ++entry) {
    functions.push_back({context_.parsed(*entry->second, form_of(*entry->second)), &unit});
  }
  return functions;
}

std::vector<std::vector<Function>> Library::overloads(std::string_view name, const Names& names) {
  std::vector<std::vector<Function>> groups;
  for (const Unit* unit : std::views::reverse(names.units())) {
    if (unit != &prelude()) groups.push_back(functions_in(*unit, name));
  }
  groups.push_back(functions_in(prelude(), name));
  for (const BuiltinSpec& spec : kBuiltins) {
    if (spec.name() != name) continue;
    groups.back().push_back(
        {&parse_builtin(spec.signature, Form::Function), prelude_, spec.builtin});
  }
  std::erase_if(groups, [](const auto& group) { return group.empty(); });
  return groups;
}

std::vector<std::string_view> Library::function_names(const Names& names) {
  std::vector<std::string_view> all = names.keys(&Unit::functions);
  for (const auto& entry : prelude().functions) all.push_back(entry.first);
  for (const BuiltinSpec& spec : kBuiltins) all.push_back(spec.name());
  return all;
}

void Library::require_constant(const Routine& routine) {
  if (routine.formula.stage == kConstant) return;
  context_.report(Code::NotKnownYet, routine.latest,
                  "a function sees only values that are the same for every test",
                  "pass this value, or the subject's answer, as an argument");
}

const Routine& Library::instantiate(const Function& function, const TypeBindings& bindings,
                                    Span call) {
  const Routine*& instance = instances_[{function.syntax, bindings}];
  if (instance) return *instance;
  Routine& routine = context_.new_routine(function.syntax->span);
  instance = &routine;
  routine.function_name = function.syntax->text;
  // Set first, because the body may call the function.
  routine.formula.type = resolve(function.result(), function, bindings);
  if (++instance_counts_[function.syntax] > kMaxInstances) {
    context_.report(Code::LimitExceeded, function.syntax->span,
                    fmt::format("`{}` is used with too many types", routine.function_name),
                    "do not let it call itself with a larger type");
    return routine;
  }
  if (function.body().is(Expr::Kind::Absent)) {
    context_.report(Code::BadExpression, function.result().span, "this function has no body",
                    "add `= expression`");
    return routine;
  }

  const std::size_t errors = context_.diagnostics.errors_seen();
  ExpressionChecker checker(scope_of(*function.unit), routine);
  for (const Expr& parameter : function.parameters()) {
    checker.add_parameter(parameter, resolve(parameter.children[0], function, bindings));
  }
  if (function.draws()) {
    checker.check_generator(function.body(), routine.formula.type);
  } else {
    checker.check_body(function.body(), routine.formula.type);
  }
  // To a module such as `shell`, a carriage return is part of a word.
  if (function.unit->kind == UnitKind::Standard && function.unit != &prelude())
    routine.formula.named_marks = kAllSavingMarks;
  require_constant(routine);
  if (!bindings.empty() && context_.diagnostics.errors_seen() != errors) {
    context_.report(Code::BadCall, call,
                    fmt::format("`{}` does not work on {}", routine.function_name,
                                bindings.begin()->second->name),
                    "convert the arguments first");
  }
  return routine;
}

const Routine& Library::default_of(const Function& function, const Expr& parameter,
                                   const Type* type) {
  const Routine*& known = defaults_[{&parameter, type}];
  if (known) return *known;
  Routine& routine = context_.new_routine(parameter.span);
  known = &routine;
  routine.formula.type = type;
  ExpressionChecker(scope_of(*function.unit), routine).check_body(parameter.children[1], type);
  // The blanks that `strip` removes were not named by its caller.
  if (function.unit == &prelude()) routine.formula.named_marks = 0;
  require_constant(routine);
  return routine;
}

void Library::check_definitions(const Unit& unit) {
  for (const auto& entry : unit.types) find_type(entry.first, context_.names_of(unit));
  std::map<std::pair<std::string_view, std::vector<const Type*>>, Span> seen;
  for (const auto& [name, directive] : unit.functions) {
    const Function function{context_.parsed(*directive, form_of(*directive)), &unit};
    if (!function.syntax) continue;
    std::vector<const Type*> types;
    TypeBindings variables;
    for (const Expr& parameter : function.parameters()) {
      types.push_back(resolve(parameter.children[0], function, {}));
      context_.program.types.infer(types.back(), types.back(), variables);
      if (variables.empty() && !parameter.children[1].is(Expr::Kind::Absent)) {
        default_of(function, parameter, types.back());
      }
    }
    const auto [first, is_new] =
        seen.emplace(std::pair(name, types), defined_name_span(*directive));
    if (!is_new) {
      context_.diagnostics.add(defined_twice(name, defined_name_span(*directive), first->second));
    }
    if (variables.empty()) instantiate(function, {}, directive->span);
  }
}

}  // namespace tspec
