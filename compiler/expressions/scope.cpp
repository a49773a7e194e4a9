#include "compiler/expressions/scope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/strings.hpp"
#include "compiler/expressions/checker.hpp"
#include "compiler/expressions/library.hpp"

namespace tspec {
namespace {

using Kind = Definition::Kind;

std::string_view first_name(std::string_view dotted) {
  return {dotted.begin(), std::ranges::find_if(dotted, [](unsigned char c) {
            return !std::isalnum(c) && c != '_';
          })};
}

void append(Parts& parts, const Part& part) {
  if (!part.is_value && !parts.empty() && !parts.back().is_value) {
    parts.back().text += part.text;
  } else {
    parts.push_back(part);
  }
}

std::size_t weight(const Parts& parts) {
  constexpr std::size_t kPerValue = 1024;  // each becomes a routine
  std::size_t bytes = 0;
  for (const Part& part : parts) bytes += part.is_value ? kPerValue : part.text.size();
  return bytes;
}

}  // namespace

std::vector<std::string_view> names_in_braces(const Fragment& lookalike) {
  std::vector<std::string_view> names;
  const std::string_view text = lookalike.text;
  for (std::size_t at = 2; at < text.size();) {
    const std::string_view name = first_name(text.substr(at));
    // After another word, a dot or a quote, it is the syntax of some template language.
    const char before = trim_end(text.substr(0, at)).back();
    if (!name.empty() && contains("{([+-*/%", {&before, 1})) names.push_back(name);
    at += std::max<std::size_t>(name.size(), 1);
  }
  return names;
}

void Scope::refuse_lookalike(const Fragment& lookalike, std::string_view name) {
  context.report(
      Code::BadExpression, lookalike.span, "only a name can stand in {{ }}",
      fmt::format("write {{{{{}}}}}; compute with LET, or join strings with + and str(); "
                  "write \\{{{{ for plain braces",
                  name));
}

const Definition* Scope::find(std::string_view name) {
  if (!active_.empty() && active_.back()->name == name && active_.back()->outer) {
    return active_.back()->outer;
  }
  const Definition* definition = variables.find(name);
  const bool is_settable =
      !definition || definition->kind == Kind::Text || definition->kind == Kind::Let;
  if (!is_settable || context.request.settings.empty()) return definition;
  if (!context.request.settings.contains(name)) {
    if (definition) context.unset_names.emplace(name);
    return definition;
  }
  context.used_settings.emplace(name);
  return &settings_.try_emplace(std::string(name), Definition{Kind::Setting, std::string(name)})
              .first->second;
}

Parts Scope::expand(const Fragments& fragments) {
  Parts parts;
  for (const Fragment& fragment : fragments) {
    if (fragment.kind != Fragment::Kind::Placeholder) {
      append(parts, {fragment.text, fragment.span});
      if (fragment.kind == Fragment::Kind::Literal) continue;
      const std::vector<std::string_view> words = names_in_braces(fragment);
      const auto known = std::ranges::find_if(
          words, [&](std::string_view name) { return find(name) || find_fact(name); });
      if (known != words.end()) refuse_lookalike(fragment, *known);
      continue;
    }
    const Definition* definition = find(first_name(fragment.text));
    const bool is_text = definition && definition->name == fragment.text &&
                         (definition->kind == Kind::Text || definition->kind == Kind::Setting);
    if (!is_text) {
      parts.push_back({fragment.text, fragment.span, true, definition});
      continue;
    }
    const Parts& text = text_of(*definition, fragment.span);
    if (!context.afford_expansion(weight(text), fragment.span)) break;
    for (const Part& part : text) append(parts, part);
  }
  return parts;
}

Parts Scope::expand(const Text& text, bool escaped) {
  return expand(escaped ? parse_quoted(text, context.diagnostics) : parse_plain(text));
}

bool Scope::enter(const Definition& definition, Span used_at) {
  auto link = std::ranges::find(active_, &definition);
  if (link == active_.end()) {
    context.checked_definitions.insert(definition.directive);
    active_.push_back(&definition);
    return true;
  }
  std::string chain;
  for (; link != active_.end(); ++link) chain += (*link)->name + " -> ";
  context.report(Code::Cycle, used_at,
                 fmt::format("`{0}` is defined by itself: {1}{0}", definition.name, chain),
                 "give one of them a value of its own");
  return false;
}

const Parts& Scope::text_of(const Definition& definition, Span used_at) {
  static const Parts nothing;
  if (const auto known = texts_.find(&definition); known != texts_.end()) return known->second;
  if (definition.kind == Kind::Setting) {
    return texts_[&definition] = {{context.request.settings.at(definition.name), used_at}};
  }
  const Context::RecursionGuard guard(context, used_at);
  if (!guard || !enter(definition, used_at)) return nothing;
  Parts parts = expand(after_name(*definition.directive), definition.directive->escaped);
  active_.pop_back();
  return texts_[&definition] = std::move(parts);
}

const Routine& Scope::value_of(const Definition& let, Span used_at) {
  if (const auto known = values_.find(&let); known != values_.end()) return *known->second;
  const Context::RecursionGuard guard(context, used_at);
  const Expr* binding = context.parsed(*let.directive, Form::Binding);
  if (!guard || !binding || !enter(let, used_at)) return context.new_routine(used_at);
  const Routine& routine = compile_binding(*binding);
  active_.pop_back();
  context.program.routines[routine.formula.id].let = let.directive;
  values_[&let] = &routine;
  return routine;
}

const Routine& Scope::compile(const Expr& expression, const Type* wanted, Operands operands) {
  Routine& routine = context.new_routine(expression.span);
  ExpressionChecker(*this, routine, operands).check_body(expression, wanted);
  return routine;
}

const Routine& Scope::compile(const Part& placeholder) {
  Routine& routine = context.new_routine(placeholder.span);
  ExpressionChecker(*this, routine).check_body(placeholder);
  return routine;
}

const Routine& Scope::compile_binding(const Expr& binding, Operands operands) {
  const Expr& declared = binding.children[0];
  const Type* wanted =
      declared.is(Expr::Kind::Absent) ? nullptr : context.library->resolve(declared, names, {});
  return compile(binding.children[1], wanted, operands);
}

const Routine& Scope::compile_list(const Expr& binding) {
  const Expr& declared = binding.children[0];
  const Expr& items = binding.children[1];
  if (!declared.is(Expr::Kind::Absent)) {
    return compile(items,
                   context.program.types.list_of(context.library->resolve(declared, names, {})));
  }
  const Routine& routine = compile(items, nullptr);
  const Type* type = routine.formula.type;
  if (type == kJson) return compile(items, context.program.types.list_of(kJson));
  if (type != kInvalid && !type->item) {
    context.report(Code::TypeMismatch, items.span,
                   fmt::format("expected a list, but this is {}", type->name),
                   R"(write it like ["a", "b"], or call glob(), split() or range())");
  }
  return routine;
}

void Scope::require_known(const Formula& formula, Stage stage, std::string_view user) {
  if (formula.stage <= stage) return;
  const Span name = context.program.routines[formula.id].latest;
  const char* fix = "it exists only while a test runs; use it in a command or a check";
  if (formula.stage >= kFirstResult) {
    fix = "a result or capture can be used in its command's checks and in later steps";
  } else if (formula.stage == kBackgroundsUp) {
    fix = "it can be used from the command on";
  } else if (formula.stage == kServicesUp) {
    fix = "services start after the skips and the BUILD";
  }
  context.report(Code::NotKnownYet, name,
                 fmt::format("`{}` has no value yet when `{}` needs it", name.text(), user), fix);
}

void Scope::check(const Definition& definition) {
  if (definition.kind == Kind::Let) value_of(definition, definition.span);
  if (definition.kind != Kind::Text) return;
  for (const Part& part : text_of(definition, definition.span)) {
    if (part.is_value) compile(part);
  }
}

}  // namespace tspec
