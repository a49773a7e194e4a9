#include "editors/server/expression_site.hpp"

#include <algorithm>

#include "compiler/expressions/checker.hpp"
#include "editors/server/analysis.hpp"

namespace tspec::lsp {

using Kind = Expr::Kind;

std::optional<Form> form_of(const Directive& directive) {
  using enum Keyword;
  switch (directive.spec->keyword) {
    case TABLE:
    case FEATURE: return std::nullopt;
    case LET:
    case MATRIX:
    case STATE:
    case NEXT:
    case FORALL: return Form::Binding;
    case EACH: return Form::Iteration;
    case TYPE: return Form::TypeName;
    case FN: return Form::Function;
    case GEN: return Form::Generator;
    case ACTION:
    case LABEL: return Form::Label;
    case EXAMPLE: return Form::Assignments;
    case SKIP:
    case XFAIL:
    case SERIAL:
    case FLAKY: return Form::Options;
    default: break;
  }
  if (directive.spec->argument != Argument::Code) return std::nullopt;
  return Form::Expression;
}

Unclosed unclosed(std::string_view text) {
  constexpr std::string_view kOpeners = "([{\"'";
  constexpr std::string_view kClosers = ")]}\"'";
  Unclosed open;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') {
      ++at;
    } else if (open.closers.ends_with(c) || (open.is_in_string && c == '\n')) {
      open.closers.pop_back();
      open.is_in_string = false;
    } else if (const auto kind = kOpeners.find(c);
               !open.is_in_string && kind != std::string_view::npos) {
      open.closers += kClosers[kind];
      open.is_in_string = c == kClosers[kind];
    }
  }
  std::ranges::reverse(open.closers);
  return open;
}

ExpressionSite::ExpressionSite(Site& site, std::size_t begin, std::size_t end)
    : site_(site), offset_(site.directive->text.span(begin, end).begin) {
  const std::optional<Form> form = form_of(*site.directive);
  if (!form) return;
  syntax_ = parse_expression(*form, site.directive->text, site.ignored);
  if (!syntax_) parse_repaired(*form, end);
  if (syntax_) {
    descend(*syntax_);
  } else if (form == Form::Options) {
    const Span before = site.directive->text.span(0, begin);
    if (!first_word(before, "if")) role = Role::Option;
  }
}

// Cuts the file off after the word, and tries the endings that a half-written expression may lack.
// Offsets up to there stay what they are.
void ExpressionSite::parse_repaired(Form form, std::size_t end) {
  const std::string start(
      site_.unit->source->text().substr(0, site_.directive->text.span(end, end).end));
  const std::string closers = unclosed(site_.text().substr(0, end)).closers;
  for (const std::string& ending : {closers, closers + " else x", " else x" + closers,
                                    closers + "; x", closers + " -> x = x", closers + " = x"}) {
    repaired_ = std::make_unique<SourceFile>("", start + ending);
    Diagnostics ignored;
    const SyntaxTree tree = parse(*repaired_, ignored);
    if (tree.blocks.empty()) return;
    syntax_ = parse_expression(form, tree.blocks.back().directives.back().text, ignored);
    if (syntax_) return;
  }
}

bool ExpressionSite::holds_word(const Expr& expression) const {
  return !expression.is(Kind::Absent) && expression.span.begin <= offset_ &&
         offset_ < expression.span.end;
}

void ExpressionSite::descend(const Expr& expression) {
  bind_variables(expression);
  const auto inner = std::ranges::find_if(expression.children,
                                          [&](const Expr& child) { return holds_word(child); });
  if (inner == expression.children.end()) {
    if (expression.is(Kind::Options)) role = Role::Option;
    if (!expression.is(Kind::Field)) return;
    role = Role::Member;
    receiver = expression.children.data();
    return;
  }
  const bool is_first = inner == expression.children.begin();
  const bool is_label = inner->is(Kind::Named) && !holds_word(inner->children[0]);
  if (is_first && (expression.is(Kind::Definition) || expression.is(Kind::Parameter))) {
    role = Role::Type;
  } else if (expression.is(Kind::Options) && !inner->is(Kind::If)) {
    role = Role::Option;
  } else if (expression.is(Kind::Record) && is_label) {
    role = Role::Label;
  } else if (expression.is(Kind::Call) && !is_first && (is_label || inner->is(Kind::Name))) {
    callee = expression.children[0].text;
    if (is_label) role = Role::Argument;
  } else {
    descend(*inner);
  }
}

// A variable is seen from its own name on, but not in its value. A comprehension's item sees all.
void ExpressionSite::bind_variables(const Expr& expression) {
  const bool sees_all = expression.is(Kind::Comprehension) && holds_word(expression.children[0]);
  for (const Expr& child : expression.children) {
    if (child.is(Kind::Parameter)) {
      static const TypeBindings generic;
      bind(child, site_.context.library->resolve(child.children[0], site_.names(), &generic));
    }
    const bool is_draw = expression.is(Kind::Alternative) && child.is(Kind::Named);
    if (!is_draw && !child.is(Kind::For)) continue;
    if (!sees_all && (offset_ < child.span.begin || holds_word(child.children[0]))) return;
    const Type* type = type_of(child.children[0]);
    if (!is_draw && type != kJson) type = type->item ? type->item : kInvalid;
    bind(child, type);
  }
}

void ExpressionSite::bind(const Expr& binder, const Type* type) {
  Span name = first_word(binder.span, binder.text).value_or(binder.span);
  name.file = site_.unit->source.get();
  locals.push_back({binder.text, type, name});
}

const Type* ExpressionSite::type_of(const Expr& expression) {
  Routine& routine = site_.context.new_routine(expression.span);
  ExpressionChecker checker(site_.scope(), routine, Operands::Drawn);
  for (const Local& local : locals)
    checker.add_parameter({Kind::Parameter, local.span, local.name}, local.type);
  checker.check_body(expression, nullptr);
  return routine.formula.type;
}

}  // namespace tspec::lsp
