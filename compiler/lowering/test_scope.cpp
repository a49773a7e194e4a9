#include "compiler/lowering/test_scope.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "compiler/expressions/library.hpp"
#include "compiler/lowering/lower_lines.hpp"
#include "compiler/lowering/tables.hpp"

namespace tspec {
namespace {

using enum Keyword;

bool has_line_patterns(const Directive& directive) {
  return directive.is(TRANSCRIPT) || directive.is(EXPECT_LIKE) || directive.is(EXPECT_UNORDERED) ||
         directive.is(EXPECT_SCREEN);
}

bool may_capture(const Directive& directive) {
  return has_line_patterns(directive) || directive.is(WAIT) || directive.is(EXPECT) ||
         directive.is(EXPECT_REGEX) || directive.is(EXPECT_STDOUT) || directive.is(EXPECT_STDERR);
}

}  // namespace

bool TestScope::adds_names(const Layer& test) {
  const auto might_name_groups = [](const Directive* directive) {
    const std::string& text = directive->text.value();
    return may_capture(*directive) &&
           (directive->escaped || contains(text, "(?P<") || contains(text, "{{"));
  };
  return std::ranges::any_of(std::array{VAR, LET, IMAGE, TABLE, EACH, MATRIX, EXCLUDE, NEEDS,
                                        EXPECT_STYLE, FORALL, STATE},
                             [&](Keyword keyword) { return test.has(keyword); }) ||
         std::ranges::any_of(test.directives, might_name_groups) ||
         std::ranges::any_of(test.steps, adds_names);
}

TestScope::TestScope(Context& context, const Names& names, const Layers& layers)
    : scope(context, names),
      templates(scope),
      context_(context),
      own_layer_(names.layers().size()) {
  // All names are declared before any text is read, so that their order does not matter.
  scope.variables.define_all(layers.own(), own_layer_);
  const std::vector<Axis> axes = declare_dimensions(layers);
  const std::vector<Definition*> drawn = declare_draws(layers.own());
  if (layers.own().head && layers.own().head->is(SUBJECT)) declare_subject_parameters(layers.own());
  declare_services(layers);
  read_expect_style(layers);
  for (const Layer* layer : layers.all()) declare_captures(*layer, kFirstResult);
  Stage stage = kFirstResult;
  for (const Layer& step : layers.own().steps) declare_captures(step, ++stage);
  scope.forget_texts();

  for (const Axis& axis : axes) check_items(axis);
  check_draws(drawn);
  for (const Directive* directive : layers.each(EXCLUDE)) {
    const Expr* condition = context.parsed(*directive, Form::Expression);
    if (!condition) continue;
    exclusions.push_back(&scope.compile(*condition, kBool).formula);
    scope.require_known(*exclusions.back(), kExpanded, *directive);
  }
  for (const Definition& definition : scope.variables.own()) scope.check(definition);
}

TestScope::TestScope(TestScope& property, const Layer& action)
    : scope(&property.scope),
      templates(scope),
      first_draw(property.draws.size()),
      reads_expect_as_line(property.reads_expect_as_line),
      context_(property.context_),
      own_layer_(property.own_layer_) {
  scope.variables.define_all(action, own_layer_);
  const std::vector<Definition*> drawn = declare_draws(action);
  Stage stage = kFirstResult;
  declare_captures(action, stage);
  for (const Layer& step : action.steps) declare_captures(step, ++stage);
  scope.forget_texts();
  check_draws(drawn);
  for (const Definition& definition : scope.variables.own()) scope.check(definition);
}

void TestScope::declare_subject_parameters(const Layer& subject) {
  if (!contains(subject.head->text.value(), "(")) return;
  const Expr* signature = context_.parsed(*subject.head, Form::Signature);
  if (!signature) return;
  for (const Expr& parameter : signature->children) {
    const Type* type = context_.library->resolve(parameter.children[0], scope.names, nullptr);
    if (!parameter.children[1].is(Expr::Kind::Absent) || subject.has(NATIVE)) {
      context_.report(Code::BadArgument, parameter.span, "a subject cannot have this parameter",
                      "leave out defaults; a NATIVE subject has its parameters in that line");
    }
    // A server is started before any call.
    if (subject.has(RUN)) {
      scope.variables.define({.kind = Definition::Kind::Passed,
                              .name = parameter.text,
                              .span = parameter.span,
                              .layer = own_layer_,
                              .type = type,
                              .index = subject_parameters.size()});
    }
    subject_parameters.push_back({parameter.text, type});
  }
}

void TestScope::read_expect_style(const Layers& layers) {
  const Directive* directive = layers.nearest(EXPECT_STYLE);
  if (!directive) return;
  const std::string style = templates.fixed_text(*directive);
  reads_expect_as_line = style == "line";
  if (style != "line" && style != "regex") {
    context_.report(Code::BadArgument, directive->text.span(), "this is not a style",
                    "write `line` or `regex`");
  }
}

std::vector<TestScope::Axis> TestScope::declare_dimensions(const Layers& layers) {
  // A nearer MATRIX or EACH of the same name takes the place of a farther one.
  std::vector<std::pair<const Directive*, std::size_t>> chosen;
  for (std::size_t position = 0; position < layers.all().size(); ++position) {
    for (const Directive* directive : layers.all()[position]->directives) {
      if (!directive->is(TABLE) && !directive->is(EACH) && !directive->is(MATRIX)) continue;
      const auto farther = std::ranges::find_if(chosen, [&](const auto& other) {
        return other.second < position && !directive->is(TABLE) &&
               defined_name(*other.first) == defined_name(*directive);
      });
      if (farther != chosen.end()) {
        *farther = {directive, position};
      } else if (chosen.size() < kMaxNesting) {
        chosen.emplace_back(directive, position);
      } else {
        context_.report(Code::LimitExceeded, directive->span, "this test has too many dimensions",
                        "use one TABLE");
      }
    }
  }
  std::vector<Axis> axes;
  for (const auto& [directive, position] : chosen) {
    Dimension& dimension = context_.program.dimensions.emplace_back(Dimension{directive});
    if (directive->is(TABLE)) {
      declare_table(dimension, position);
    } else {
      dimension.name = defined_name(*directive);
      axes.push_back(
          {&dimension, declare_parameter(dimension.name, defined_name_span(*directive), position)});
    }
    dimensions.push_back(&dimension);
  }
  return axes;
}

Definition* TestScope::declare_parameter(std::string name, Span span, std::size_t layer) {
  return scope.variables.define({.kind = Definition::Kind::Parameter,
                                 .name = std::move(name),
                                 .span = span,
                                 .layer = layer,
                                 .index = parameters_++,
                                 .stage = kFirstDimension + static_cast<Stage>(dimensions.size())});
}

void TestScope::declare_table(Dimension& dimension, std::size_t layer) {
  for (const Column& column : read_table(context_, dimension)) {
    // Its id would otherwise name two values of one parameter.
    const Definition* other = scope.variables.find(column.name);
    if (other && other->kind == Definition::Kind::Parameter) {
      context_.diagnostics.add(defined_twice(column.name, column.span, other->span));
    } else if (Definition* parameter = declare_parameter(column.name, column.span, layer)) {
      parameter->type = column.type;
    }
  }
}

void TestScope::check_items(const Axis& axis) {
  const Directive& directive = *axis.dimension->directive;
  const Expr* binding =
      context_.parsed(directive, directive.is(EACH) ? Form::Iteration : Form::Binding);
  const Type* item = kInvalid;
  if (binding && axis.parameter) {
    const Formula& items = scope.compile_list(*binding).formula;
    axis.dimension->items = &items;
    scope.require_known(items, axis.parameter->stage - 1, directive);
    if (items.type->item) item = items.type->item;
  }
  if (axis.parameter) axis.parameter->type = item;
}

std::vector<Definition*> TestScope::declare_draws(const Layer& layer) {
  std::vector<Definition*> variables;
  for (const Directive* directive : layer.directives) {
    if (!directive->is(FORALL) && !directive->is(STATE)) continue;
    variables.push_back(scope.variables.define({.kind = Definition::Kind::Drawn,
                                                .name = std::string(defined_name(*directive)),
                                                .span = defined_name_span(*directive),
                                                .directive = directive,
                                                .layer = own_layer_,
                                                .index = first_draw + draws.size(),
                                                .stage = kServicesUp}));
    draws.emplace_back(directive, nullptr);
  }
  return variables;
}

void TestScope::check_draws(const std::vector<Definition*>& variables) {
  for (std::size_t i = 0; i < variables.size(); ++i) {
    auto& [directive, formula] = draws[i];
    if (const Expr* binding = context_.parsed(*directive, Form::Binding)) {
      formula = &scope.compile_binding(*binding, Operands::Drawn).formula;
    }
    if (variables[i]) variables[i]->type = formula ? formula->type : kInvalid;
  }
}

void TestScope::declare_services(const Layers& layers) {
  for (const Directive* directive : layers.each(NEEDS)) {
    for (std::string& name : templates.fixed_words(*directive)) {
      const Definition* known = scope.variables.find(name);
      if (known && known->kind == Definition::Kind::Service) continue;
      scope.variables.define({Definition::Kind::Service, std::move(name), directive->text.span(),
                              nullptr, own_layer_});
    }
  }
}

void TestScope::declare_captures(const Layer& layer, Stage stage) {
  for (const Directive* directive : layer.directives) {
    if (!may_capture(*directive) || (directive->is(EXPECT) && reads_expect_as_line)) continue;
    for (std::string& name : has_line_patterns(*directive) ? line_group_names(*directive, templates)
                                                           : templates.group_names(*directive)) {
      const Definition* known = scope.variables.find(name);
      if (known && known->kind == Definition::Kind::Capture) continue;
      // In the farthest layer, so that it clashes with any variable rather than hide one.
      scope.variables.define({.kind = Definition::Kind::Capture,
                              .name = std::move(name),
                              .span = directive->text.span(),
                              .stage = stage});
    }
  }
}

}  // namespace tspec
