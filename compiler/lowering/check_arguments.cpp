#include "compiler/lowering/check_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/expressions/typed.hpp"
#include "compiler/lowering/check_streams.hpp"
#include "compiler/lowering/ownership.hpp"
#include "grammar/strings.hpp"
#include "grammar/visible.hpp"

namespace tspec {
namespace {

// These slips make other checks fail, which shows them; a negative one would just pass.
void warn_of_stray_text(Context& context, const Directive& check) {
  const std::string& text = check.text.value();
  if (check.escaped) return;
  const std::size_t comment = std::min(text.find(" # "), text.find("\n# "));
  if (comment != std::string::npos) {
    context.report(Code::TakenAsText, check.text.span(comment + 1, text.size()),
                   "this is part of what must be absent, not a comment",
                   "a comment has its own line and starts in column 1; if the # is meant, use the "
                   "escaped form");
  } else if (contains(text, "\n")) {
    context.report(
        Code::TakenAsText, check.span,
        "these lines are one text, which is absent unless all of them follow each other",
        "forbid each with a directive of its own; if one text is meant, use the escaped form");
  } else if (text.size() > 2 && contains("\"'", text.substr(0, 1)) &&
             text.find(text[0], 1) == text.size() - 1) {
    context.report(Code::TakenAsText, check.text.span(),
                   "the quotes are part of what must be absent",
                   "remove them; if they are meant, use the escaped form");
  }
}

void warn_of_empty_cells(const Template& pattern, TestScope& scope) {
  Context& context = scope.scope.context;
  const Formula* value = pattern.pieces[0].value;
  if (!value || value->type != kString || pattern.outline() != value->span.text()) return;
  const Routine& routine = context.program.routines[value->id];
  if (routine.body.kind != Node::Kind::Builtin ||
      static_cast<Builtin>(routine.body.number) != Builtin::parameter)
    return;
  auto column = static_cast<std::size_t>(routine.constants[0]);
  for (const Dimension* dimension : scope.dimensions) {
    const std::size_t width = dimension->rows.empty() ? 1 : dimension->rows[0].values.size();
    for (const Dimension::Row& row : dimension->rows) {
      if (column >= width || !as_string(row.values[column]).empty()) continue;
      context.diagnostics.add(
          {Code::CannotFail, row.span, "with this row's empty cell, the check matches any output",
           "fill the cell, or compare with EXPECT_OUTPUT or ASSERT", value->span, "used here"});
    }
    if (column < width) return;
    column -= width;
  }
}

Template wanted_pattern(const Directive& directive, TestScope& scope) {
  std::optional<Regex> regex;
  Template pattern = scope.templates.regex(scope.templates.parts(directive), directive, &regex);
  warn_of_empty_cells(pattern, scope);
  if (regex && regex->matches_empty_text()) {
    scope.scope.context.report(
        Code::CannotFail, directive.text.span(),
        "this matches empty output, so it cannot fail on a command that prints nothing",
        "demand something, with + for *; for no output write a bare EXPECT_OUTPUT");
  }
  return pattern;
}

Template lines(const Directive& directive, TestScope& scope) {
  Template text = scope.templates.plain(directive);
  if (trim(text.outline()).empty()) {
    scope.scope.context.report(Code::BadArgument, directive.span, "there is no text to look for",
                               "for empty output write a bare EXPECT_OUTPUT");
  }
  return text;
}

void fill_scrub(Step& step, const Directive& directive, TestScope& scope) {
  constexpr std::string_view kArrow = " =>";
  Parts pattern = scope.templates.parts(directive);
  const auto holder = std::find_if(pattern.rbegin(), pattern.rend(), [&](const Part& part) {
    return !part.is_value && contains(part.text, kArrow);
  });
  if (holder == pattern.rend()) {
    scope.scope.context.report(Code::BadArgument, directive.text.span(), "` => ` is missing",
                               directive.spec->advice());
    return;
  }
  const std::size_t arrow = holder->text.rfind(kArrow);
  const std::string after = holder->text.substr(arrow + kArrow.size());
  Parts replacement = {{after.substr(std::min(after.find_first_not_of(' '), after.size()))}};
  replacement.insert(replacement.end(), holder.base(), pattern.end());
  holder->text = std::string(trim_end(std::string_view(holder->text).substr(0, arrow)));
  pattern.erase(holder.base(), pattern.end());
  step.arguments = {scope.templates.regex(pattern, directive), scope.templates.plain(replacement)};
}

}  // namespace

void fill_check(Step& step, const Directive& directive, TestScope& scope) {
  TemplateMaker& templates = scope.templates;
  if (is_negative(directive)) warn_of_stray_text(scope.scope.context, directive);
  switch (step.op) {
    case Op::scrub: fill_scrub(step, directive, scope); break;
    case Op::expect_match: step.arguments = {wanted_pattern(directive, scope)}; break;
    case Op::expect_no_match:
      step.arguments = {templates.regex(templates.parts(directive), directive)};
      break;
    case Op::expect_lines:
    case Op::expect_no_lines: step.arguments = {lines(directive, scope)}; break;
    case Op::expect_true:
      if (const Expr* claim = scope.scope.context.parsed(directive, Form::Expression))
        step.formula = &scope.scope.compile(*claim, kBool, Operands::Observed).formula;
      break;
    default: step.arguments = {templates.plain(directive)};
  }
}

void require_expected_file(const Step& step, const Directive& directive, TestScope& scope,
                           const Procedure& procedure) {
  Context& context = scope.scope.context;
  const auto path = scope.templates.known_text(step.arguments[0], procedure.folder);
  if (path && (path->starts_with('{') || path->starts_with('[')) && step.op == Op::expect_json) {
    context.report(Code::BadArgument, directive.text.span(),
                   "`EXPECT_JSON` takes the path of a file",
                   "put the JSON in a file, or write `ASSERT json(output) == {key: 1}`");
    return;
  }
  const CheckRequest& request = context.request;
  if (path) claim_file(context, procedure.suite_file, request.root / *path);
  if (!path || request.creates_expected_files || context.disk.has_file(request.root / *path)) {
    return;
  }
  const bool is_beside = context.disk.has_file(std::filesystem::path(procedure.folder) / *path);
  context.report(Code::MissingFile, directive.text.span(),
                 fmt::format("there is no file {} under the root, {}", in_quotes(*path),
                             request.root.native()),
                 is_beside ? fmt::format("it lies beside the suite: write {{{{HERE}}}}/{}", *path)
                           : "check the path, or create the file with `tspec run --update`");
}

}  // namespace tspec
