// What a name in an expression or a placeholder refers to, and from when on it has a value.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "compiler/expressions/checker.hpp"

namespace tspec {

Node ExpressionChecker::name(const std::string& spelling, Span span) {
  if (spelling == "true" || spelling == "false") return constant(kBool, spelling == "true");
  if (spelling == "null") return call_builtin(Builtin::json_null, kJson);
  const auto local = std::ranges::find(locals_.rbegin(), locals_.rend(), spelling, &Local::name);
  if (local != locals_.rend()) return make_node(Node::Kind::Local, local->type, local->index);

  const Definition* definition = scope_.find(spelling);
  if (!definition) return fact(spelling, span);
  // Otherwise `ASSERT output == output` could compare a table cell with itself, and pass.
  const FactSpec* hidden = find_fact(spelling);
  if (hidden && hidden->stage == kFirstResult) {
    context_.diagnostics.add({Code::AmbiguousName, span,
                              fmt::format("`{}` is both yours and the command's", spelling),
                              "rename yours", definition->span, "yours is defined here"});
    return {};
  }
  return defined(*definition, span);
}

Node ExpressionChecker::placeholder(const Part& part) {
  const auto names = split(part.text, ".");
  const Context::RecursionGuard guard(context_, part.span);
  if (!guard) return {};
  const bool is_local = std::ranges::count(locals_, names[0], &Local::name) > 0;
  Node value = is_local          ? name(std::string(names[0]), part.span)
               : part.definition ? defined(*part.definition, part.span)
                                 : fact(names[0], part.span);
  if (names.size() > kMaxNesting) {
    return reject(Code::LimitExceeded, part.span, "this name has too many parts", "shorten it");
  }
  for (std::size_t i = 1; i < names.size(); ++i) {
    value = field(std::move(value), std::string(names[i]), part.span);
  }
  return value;
}

Node ExpressionChecker::defined(const Definition& definition, Span span) {
  using enum Definition::Kind;
  switch (definition.kind) {
    case Text:
    case Setting: return interpolate(scope_.text_of(definition, span));
    case Let: return reference(scope_.value_of(definition, span), span);
    case Image:
      depend(kExpanded, 0, span);
      return call_builtin(Builtin::image, kString, interpolate(scope_.text_of(definition, span)));
    case Capture:
      depend(definition.stage, kNeedsCapture, span);
      return call_builtin(Builtin::capture, kString, text(definition.name));
    case Service:
      depend(kServicesUp, 0, span);
      return call_builtin(Builtin::service, types_.record_of({{"port", kInt}, {"tmp", kString}}),
                          text(definition.name));
    case Definition::Kind::Passed:
      depend(kServicesUp, 0, span);
      return call_builtin(Builtin::argument, definition.type,
                          constant(kInt, static_cast<Slot>(definition.index)));
    case Drawn:
    case Parameter: break;
  }
  if (!definition.type) {
    return reject(Code::NotKnownYet, span, fmt::format("`{}` has no value yet", definition.name),
                  "an EACH, MATRIX or FORALL can use only those above it");
  }
  depend(definition.stage, 0, span);
  if (definition.kind == Drawn)
    routine_.formula.draws = std::max(routine_.formula.draws, definition.index + 1);
  return call_builtin(definition.kind == Drawn ? Builtin::drawn : Builtin::parameter,
                      definition.type, constant(kInt, static_cast<Slot>(definition.index)));
}

Node ExpressionChecker::fact(std::string_view spelling, Span span) {
  if (const FactSpec* spec = find_fact(spelling)) {
    depend(spec->stage, spec->needs, span);
    return call_builtin(spec->builtin, context_.library->type_of(*spec));
  }
  std::string fix = fmt::format("add `NEEDS {}` to the test", spelling);
  if (!scope_.names.owner(&Unit::services, spelling)) {
    std::vector<std::string_view> known;
    if (context_.afford_suggestion()) known = scope_.variables.names();
    for (const Local& local : locals_) known.push_back(local.name);
    for (const FactSpec& spec : all_facts()) known.push_back(spec.name);
    known.insert(known.end(), {"true", "false"});
    fix = did_you_mean(spelling, known,
                       span.text().starts_with("{{")
                           ? "define it with VAR, LET or --set; write \\{{ for plain braces"
                           : "define it with LET; text goes in quotes");
  }
  return reject(Code::UnknownName, span, fmt::format("unknown name `{}`", spelling), fix);
}

Node ExpressionChecker::reference(const Routine& routine, Span span) {
  const Formula& formula = routine.formula;
  routine_.formula.named_marks |= formula.named_marks;
  // A constant stays one, so that a regex or a path made of it can be checked now.
  if (routine.body.is_constant()) return constant(formula.type, routine.constants[0]);
  if (formula.needs & kNeedsScreen) {
    return reject(Code::BadArgument, span, "a name cannot keep an earlier screen",
                  "read the screen in the ASSERT itself, or keep a part in a named group of WAIT");
  }
  depend(formula.stage, formula.needs, span);
  routine_.formula.draws = std::max(routine_.formula.draws, formula.draws);
  routine_.uses.push_back(&routine);
  return call_builtin(Builtin::value, formula.type, address(&formula));
}

void ExpressionChecker::depend(Stage stage, Needs needs, Span span) {
  Formula& formula = routine_.formula;
  formula.needs |= needs;
  if (stage <= formula.stage) return;
  formula.stage = stage;
  routine_.latest = span;
}

}  // namespace tspec
