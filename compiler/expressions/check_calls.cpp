// Calls: choosing among functions of one name, named arguments, defaults and generics.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "compiler/expressions/checker.hpp"
#include "compiler/lowering/subjects.hpp"

namespace tspec {

struct ExpressionChecker::Candidate {
  Function function;
  std::string problem;  // empty if the arguments fit
  int conversions = 0;
  TypeBindings bindings;
  std::vector<const Type*> types;                   // by parameter
  std::vector<std::optional<std::size_t>> sources;  // which argument, by parameter
};

namespace {

// What other languages call a function is often nearer to another of ours than to the right one.
std::string advice_for_function(std::string_view name, const std::vector<std::string_view>& known) {
  static constexpr std::pair<std::string_view, std::string_view> kHabits[] = {
      {"string", "`str(x)` converts, and `text()` generates"},
      {"trim", "write `strip`"},
      {"length", "write `len`"},
      {"contains", "write `part in whole`"},
      {"includes", "write `part in whole`"},
      {"integer", "write `int`"},
      {"integers", "write `int`"},
      {"sampled_from", "write `choice`"}};
  for (const auto& [habit, advice] : kHabits) {
    if (name == habit) return std::string(advice);
  }
  return did_you_mean(name, known, "define it with FN, or USE its module");
}

// A name that starts with _ is its own file's; `module.name` is that module's.
bool is_visible(const Function& function, const Expr& callee, std::string_view module) {
  const SourceFile& source = *function.unit->source;
  if (callee.text.starts_with('_')) return &source == callee.span.file;
  return module.empty() || std::filesystem::path(source.name()).stem() == module;
}

}  // namespace

// In `shell.command()`, the name before the dot, unless a variable has that name.
std::string_view ExpressionChecker::module_of(const Expr& callee) {
  if (!callee.is(Expr::Kind::Field) || !callee.children[0].is(Expr::Kind::Name)) return {};
  const std::string& name = callee.children[0].text;
  if (scope_.find(name) || find_fact(name) || std::ranges::count(locals_, name, &Local::name) > 0)
    return {};
  const auto is_named = [&](const Unit* unit) {
    return std::filesystem::path(unit->source->name()).stem() == name;
  };
  return std::ranges::any_of(scope_.names.units(), is_named) ? std::string_view(name) : "";
}

Node ExpressionChecker::call_subject(const Unit& unit, const Expr& expression,
                                     std::vector<Argument> arguments) {
  const std::string& name = expression.children[0].text;
  const Subject& subject = lower_subject(context_, unit, unit.subjects.at(name));
  // Before the subject is looked at, so that one whose command calls it is refused too.
  depend(kServicesUp,
         subject.step && is<NativeSubjectStep>(subject.step) ? kNeedsNative : kNeedsProcess,
         expression.span);
  if (subject.result == kInvalid) return immediate(kInvalid, 0);
  const std::size_t least = subject.parameters.size();
  const bool takes_any = is<ServeSubjectStep>(subject.step) && least == 0;
  const std::size_t most =
      takes_any ? arguments.size() : least + (is<RunSubjectStep>(subject.step) ? 1 : 0);
  const auto is_named = [](const Argument& argument) { return !argument.name.empty(); };
  if (arguments.size() > most || arguments.size() < least ||
      std::ranges::any_of(arguments, is_named)) {
    return reject(
        Code::BadCall, expression.span,
        fmt::format("`{}` takes {} arguments, without names", name,
                    arguments.size() < least ? least : most),
        "a subject takes those that it declares, and a RUN subject one more, for its stdin");
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    arguments[i].name = std::to_string(i);
    if (i < least)
      arguments[i].value =
          coerce(std::move(arguments[i].value), subject.parameters[i].type, arguments[i].span);
  }
  std::ranges::copy(subject.uses, std::back_inserter(routine_.uses));
  routine_.subjects.push_back(subject.step);
  Node values = make_record(std::move(arguments));
  const Type* types = values.type;
  return call_builtin(Builtin::call_subject, subject.result, address(subject.step),
                      std::move(values), address(types), address(subject.result));
}

Node ExpressionChecker::call(const Expr& expression) {
  const Expr& callee = expression.children[0];
  if (callee.is(Expr::Kind::Name) && !scope_.names.owner(&Unit::functions, callee.text)) {
    if (callee.text == "list") return drawn_list(expression);
    if (callee.text == "one_of") return one_of(expression);
  }
  const std::string_view module = module_of(callee);
  std::vector<Argument> arguments;
  // `text.split(",")` is `split(text, ",")`.
  if (callee.is(Expr::Kind::Field)) {
    if (module.empty())
      arguments.push_back({"", check(callee.children[0]), callee.children[0].span});
  } else if (!callee.is(Expr::Kind::Name)) {
    return reject(Code::BadCall, callee.span, "this is not a function", "call a function by name");
  }
  for (const Expr& argument : std::span(expression.children).subspan(1)) {
    const bool is_named = argument.is(Expr::Kind::Named);
    arguments.push_back({is_named ? argument.text : "",
                         check(is_named ? argument.children[0] : argument), argument.span});
  }

  Library& library = *context_.library;
  if (const Type* type = library.find_type(callee.text, scope_.names)) {
    return construct(type, std::move(arguments), expression.span);
  }
  if (const Unit* unit = scope_.names.owner(&Unit::subjects, callee.text); unit && module.empty()) {
    return call_subject(*unit, expression, std::move(arguments));
  }
  return call_function(expression, module, std::move(arguments));
}

Node ExpressionChecker::call_function(const Expr& expression, std::string_view module,
                                      std::vector<Argument> arguments) {
  const Expr& callee = expression.children[0];
  Library& library = *context_.library;
  auto groups = library.overloads(callee.text, scope_.names);
  std::erase_if(groups, [&](const auto& group) { return !is_visible(group[0], callee, module); });
  if (groups.empty()) {
    std::vector<std::string_view> known;
    if (context_.afford_suggestion()) known = library.function_names(scope_.names);
    return reject(Code::UnknownName, callee.span, fmt::format("unknown function `{}`", callee.text),
                  advice_for_function(callee.text, known));
  }
  if (std::ranges::any_of(arguments, [](auto& each) { return each.value.type == kInvalid; })) {
    return {};
  }
  std::vector<std::string> signatures;
  std::string problem;
  for (const auto& group : groups) {
    std::optional<Candidate> best;
    for (const Function& function : group) {
      if (!function.syntax) return {};
      Candidate candidate = fit(function, arguments);
      signatures.push_back(function.signature());
      problem = candidate.problem;
      if (problem.empty() && (!best || candidate.conversions < best->conversions)) {
        best = std::move(candidate);
      }
    }
    if (best) return invoke(*best, std::move(arguments), expression.span);
  }
  const auto given = mapped(arguments, [](const Argument& each) { return each.value.type->name; });
  return reject(Code::BadCall, expression.span,
                signatures.size() == 1
                    ? problem
                    : fmt::format("no `{}` takes ({})", callee.text, join(given, ", ")),
                "call it as " + join(signatures, "\nor as "));
}

ExpressionChecker::Candidate ExpressionChecker::fit(const Function& function,
                                                    const std::vector<Argument>& arguments) {
  Library& library = *context_.library;
  const auto parameters = function.parameters();
  Candidate candidate{function};
  const auto unfit = [&](std::string problem) { return Candidate{function, std::move(problem)}; };

  candidate.sources.resize(parameters.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& label = arguments[i].name;
    const std::size_t position =
        label.empty() ? i : std::ranges::find(parameters, label, &Expr::text) - parameters.begin();
    if (position >= parameters.size()) {
      return unfit(label.empty() ? "there are too many arguments"
                                 : fmt::format("there is no parameter `{}`", label));
    }
    if (candidate.sources[position]) {
      return unfit(fmt::format("`{}` is given twice", parameters[position].text));
    }
    candidate.sources[position] = i;
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Type* declared = library.resolve(parameters[i].children[0], function, {});
    if (const auto source = candidate.sources[i]) {
      types_.infer(declared, arguments[*source].value.type, candidate.bindings);
    } else if (parameters[i].children[1].is(Expr::Kind::Absent)) {
      return unfit(fmt::format("the argument `{}` is missing", parameters[i].text));
    }
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Type* type = library.resolve(parameters[i].children[0], function, candidate.bindings);
    const Type* given = candidate.sources[i] ? arguments[*candidate.sources[i]].value.type : type;
    if (!types_.converts(given, type)) {
      return unfit(
          fmt::format("`{}` must be {}, but is {}", parameters[i].text, type->name, given->name));
    }
    // JSON may turn out not to be what it is converted to, and is likelier a float than an int.
    candidate.conversions += given == type ? 0 : (given == kJson && type != kFloat ? 2 : 1);
    candidate.types.push_back(type);
  }
  return candidate;
}

Node ExpressionChecker::invoke(const Candidate& candidate, std::vector<Argument> arguments,
                               Span span) {
  Library& library = *context_.library;
  const Function& function = candidate.function;
  const Type* result = library.resolve(function.result(), function, candidate.bindings);
  if (function.draws() && !require_drawing(function.syntax->text, span)) return {};
  if (function.builtin == Builtin::list_length) {
    return make_node(Node::Kind::Length, kInt, 0,
                     convert(std::move(arguments[0].value), candidate.types[0]));
  }
  Node node;
  if (function.builtin) {
    node = call_builtin(*function.builtin, result);
    if (function.builtin == Builtin::screen || function.builtin == Builtin::cursor ||
        function.builtin == Builtin::cell)
      depend(kFirstResult, kNeedsScreen, span);
  } else {
    const Routine& routine = library.instantiate(function, candidate.bindings, span);
    routine_.uses.push_back(&routine);
    routine_.formula.named_marks |= routine.formula.named_marks;
    depend(kConstant, routine.formula.needs & kReadsSubjectCode, span);
    if (routine.formula.needs & kNeedsScreen) depend(kFirstResult, kNeedsScreen, span);
    // A body that has no type yet is still being checked, so this call is part of a circle.
    routine_.is_recursive |=
        function.draws() && (routine.is_recursive || routine.body.type == kInvalid);
    node = make_node(Node::Kind::Call, result, routine.formula.id, address(&routine.formula));
  }
  for (std::size_t i = 0; i < candidate.types.size(); ++i) {
    const Expr& parameter = function.parameters()[i];
    if (!candidate.sources[i]) {
      node.children.push_back(
          reference(library.default_of(function, parameter, candidate.types[i]), span));
      continue;
    }
    Argument& argument = arguments[*candidate.sources[i]];
    Node value = function.builtin == Builtin::same_float
                     ? round_to_float(std::move(argument.value))
                     : convert(std::move(argument.value), candidate.types[i]);
    if (function.builtin && parameter.text == "regex") {
      value = sought(pattern(std::move(value), argument.span), argument.span);
    } else if (function.builtin && parameter.text == "replacement") {
      value = replacement(std::move(value));
    } else if (i == 1 && is_among(function.syntax->text, {"startswith", "endswith", "find"})) {
      value = sought(std::move(value), argument.span);
    }
    node.children.push_back(std::move(value));
  }
  if (function.builtin && !candidate.bindings.empty()) {
    node.children.push_back(address(candidate.bindings.begin()->second));
  }
  return node;
}

Node ExpressionChecker::construct(const Type* type, std::vector<Argument> arguments, Span span) {
  if (type == kInvalid) return {};
  const auto names = mapped(type->fields, [](auto& f) { return f.name + ": " + f.type->name; });
  const auto unfit = [&](Span where, std::string message) {
    return reject(Code::BadCall, where, std::move(message),
                  fmt::format("write {}({})", type->name, join(names, ", ")));
  };
  if (!type->is(Type::Kind::Record) || arguments.size() != names.size()) {
    return unfit(span, fmt::format("{} has {} fields", type->name, names.size()));
  }
  std::vector<Argument> fields(names.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Argument& argument = arguments[i];
    const Type::Field* target =
        argument.name.empty() ? &type->fields[i] : find_field(type, argument.name);
    if (!target) return unfit(argument.span, fmt::format("there is no field `{}`", argument.name));
    Argument& filled = fields[target - type->fields.data()];
    if (!filled.name.empty())
      return unfit(argument.span, fmt::format("`{}` is given twice", target->name));
    filled = {target->name, coerce(std::move(argument.value), target->type, argument.span),
              argument.span};
  }
  Node value = make_record(std::move(fields));
  value.type = type;
  return value;
}

}  // namespace tspec
