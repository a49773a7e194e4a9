// A SUBJECT block.
#include <algorithm>
#include <array>

#include "compiler/lowering/lowering.hpp"
#include "compiler/lowering/subjects.hpp"

namespace tspec {
namespace {

using enum Keyword;

struct NativeType {
  std::string_view name;
  CType in_c;
  const Type* type;
};

std::optional<NativeType> native_type(Context& context, const Expr& written) {
  const std::array<NativeType, 6> types = {{{"int", CType::Int, kInt},
                                            {"long", CType::Long, kInt},
                                            {"float", CType::Double, kFloat},
                                            {"bool", CType::Bool, kBool},
                                            {"string", CType::String, kString},
                                            {"buffer", CType::Buffer, kString}}};
  const auto* found = std::ranges::find(types, written.text, &NativeType::name);
  if (found != types.end()) return *found;
  context.report(Code::TypeMismatch, written.span, "a C function cannot take or give this type",
                 "use int (32 bits), long (64 bits), float (a double), bool, string or buffer");
  return std::nullopt;
}

}  // namespace

void Lowering::fill_native(op::NativeSubject& step, const Directive& directive, Subject& subject) {
  const std::string& text = directive.text.value();
  const std::size_t name_end =
      text.find_last_not_of(" \t", std::min(text.find('('), text.size()) - 1);
  const std::size_t gap = text.find_last_of(" \t", name_end);
  auto words = templates_.words(scope_.expand(directive.text.slice(0, gap), false), directive);
  if (gap == std::string::npos || words.size() != 1) {
    context_.refuse(directive, directive.text.span(), "expected a library, then a function");
    return;
  }
  const auto function =
      parse_expression(Form::Function, directive.text.slice(gap), context_.diagnostics);
  const auto result = function ? native_type(context_, function->children[0]) : std::nullopt;
  if (!result) return;
  if (result->in_c == CType::Buffer) {
    return context_.report(Code::TypeMismatch, function->children[0].span,
                           "a C function cannot give a buffer", "write `string`");
  }
  std::string signature(1, static_cast<char>(result->in_c));
  for (const Expr& parameter : std::span(function->children).subspan(2)) {
    const auto type = native_type(context_, parameter.children[0]);
    if (!type) return;
    signature += static_cast<char>(type->in_c);
    if (type->in_c == CType::Buffer) signature += static_cast<char>(CType::Long);
    subject.parameters.push_back({parameter.text, type->type});
  }
  const bool has_default = std::ranges::any_of(
      std::span(function->children).subspan(2),
      [](const Expr& parameter) { return !parameter.children[1].is(Expr::Kind::Absent); });
  if (subject.parameters.size() > kMostNativeParameters || has_default ||
      !function->children[1].is(Expr::Kind::Absent)) {
    context_.refuse(directive, function->span,
                    "a NATIVE function has no body, no defaults and at most 16 parameters");
    return;
  }
  // The code that makes the call takes the function and its arguments where others take constants.
  Node call = make_node(Node::Kind::Foreign, result->type, 0);
  for (const char type : signature) call.children.push_back(immediate(kInt, type));
  Routine& thunk = context_.new_routine(directive.span);
  seal(thunk, std::move(call));
  step = {std::move(words[0].word), function->text, signature, &thunk.formula};
  subject.result = result->type;
}

void Lowering::lower_subject(Subject& subject) {
  Directives kinds;
  for (const Keyword keyword : {RUN, SERVE, NATIVE}) {
    if (const Directive* kind = layers_.nearest(keyword)) kinds.push_back(kind);
  }
  if (kinds.size() > 1) conflict(*kinds[1], *kinds[0], "keep one");
  if (kinds.empty() && !layers_.is_broken()) {
    context_.report(Code::MissingDirective, procedure_.span, "nothing is run here",
                    "add RUN, SERVE or NATIVE");
  }
  if (kinds.size() != 1) return;
  const Directive& kind = *kinds[0];
  lower_settings();
  lower_needs();
  if (!kind.is(NATIVE)) subject.parameters = test_scope_.subject_parameters;
  const auto fill = [&](op::CommandSubject& step) {
    step = {templates_.command(kind), procedure_.steps, subject.parameters.size()};
  };
  if (kind.is(RUN)) {
    subject.step = make<RunSubjectStep>(&kind, fill);
    subject.result = context_.program.types.record_of(
        {{"output", kString}, {"stdout", kString}, {"stderr", kString}, {"exit_code", kInt}});
  } else if (kind.is(SERVE)) {
    subject.step = make<ServeSubjectStep>(&kind, fill);
    subject.result = kJson;
  } else {
    subject.step = make<NativeSubjectStep>(
        &kind, [&](NativeSubjectStep& step) { fill_native(step, kind, subject); });
  }
  if (kind.is(NATIVE) && !procedure_.steps.empty()) {
    context_.report(Code::ConflictingDirectives, procedure_.steps[0]->span,
                    "a NATIVE subject is no command, so this cannot apply",
                    "remove it; the function runs in the root, with a test's default variables and "
                    "the property's KEEP_ENV");
  }
  procedure_.steps.push_back(subject.step);
  validate();
  for_each_formula(*subject.step, [&](const Formula& formula) {
    subject.uses.push_back(&context_.program.routines[formula.id]);
  });
}

const Subject& lower_subject(Context& context, const Unit& unit, const Layer& block) {
  auto& subject = context.subjects[&block];
  if (subject) return *subject;
  subject = std::make_shared<Subject>();
  const Layers layers({}, block);
  TestScope scope(context, context.names_of(unit), layers);
  Lowering(scope, layers, new_procedure(context, unit, block)).lower_subject(*subject);
  return *subject;
}

}  // namespace tspec
