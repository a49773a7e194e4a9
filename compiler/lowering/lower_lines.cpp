#include "compiler/lowering/lower_lines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "compiler/lowering/check_arguments.hpp"
#include "grammar/transcript.hpp"
#include "runtime/matching/line_syntax.hpp"

namespace tspec {
namespace {

bool has_regex(LineForm form) {
  return form.kind == LineForm::Kind::Regex || form.kind == LineForm::Kind::GapWithout;
}

Text part_of(const Text& line, std::string_view part) {
  const std::size_t begin = part.empty() ? 0 : part.data() - line.value().data();
  return line.slice(begin, begin + part.size());
}

// cram takes a line as it stands if it is no valid regex, and even if it is one.
op::ExpectedLine cram_line(const Text& line) {
  auto [form, text, is_escaped] = matching::read_markers(line.value(), Dialect::Cram);
  try {
    if (has_regex(form)) Regex{text};
  } catch (const RegexSyntaxError&) {
    form = {};
    text = line.value();
  }
  return {form,
          literal(is_escaped ? matching::unescape_line(text, Dialect::Cram) : std::string(text)),
          line.value(), line.span()};
}

op::ExpectedLine lower_line(const Text& line, Dialect dialect, const Directive& directive,
                            TestScope& scope) {
  if (dialect == Dialect::Cram) return cram_line(line);
  // In a page, blanks at the end of a line may be output, or an accident.
  const std::string_view solid =
      std::string_view(line.value()).substr(0, line.value().find_last_not_of(" \t\r") + 1);
  const auto [form, text, is_escaped] = matching::read_markers(solid, dialect);
  op::ExpectedLine made{.form = form, .span = line.span()};
  if (solid.size() < line.value().size() && text.size() == solid.size())
    made.verbatim = line.value();

  const bool may_have_values = dialect == Dialect::Suite && contains(text, "{{");
  const Fragments fragments = may_have_values ? parse_plain(part_of(line, text)) : Fragments();
  Parts parts = may_have_values ? scope.scope.expand(fragments) : Parts{{std::string(text)}};
  for (Part& part : parts) {
    if (is_escaped && !part.is_value) part.text = matching::unescape_line(part.text, dialect);
  }
  made.text = has_regex(form)
                  ? scope.templates.regex(parts, narrowed_to(directive, part_of(line, text)))
                  : scope.templates.plain(parts);
  if (form.kind == LineForm::Kind::GapWithout)
    check_forbidden_text(made.text, true, narrowed_to(directive, part_of(line, text)), scope);
  made.written = written_form(fragments, made.text, scope.scope);
  for (op::WrittenPart& part : made.written) {
    std::string& start = part.text.pieces[0].text;
    if (is_escaped && part.name.empty()) start = matching::unescape_line(start, dialect);
  }
  return made;
}

// With only optional lines between two gaps, each would take whatever the other forbids.
void refuse_idle_prohibition(const std::vector<op::ExpectedLine>& lines, bool is_ordered,
                             Context& context) {
  const op::ExpectedLine* gap = nullptr;
  for (const op::ExpectedLine& line : lines) {
    if (!line.form.is_optional) gap = nullptr;
    if (line.form.kind != LineForm::Kind::Gap && line.form.kind != LineForm::Kind::GapWithout)
      continue;
    const op::ExpectedLine* earlier = std::exchange(gap, &line);
    if (!is_ordered || !earlier ||
        (earlier->form.kind == LineForm::Kind::Gap && line.form.kind == LineForm::Kind::Gap))
      continue;
    context.report(Code::CannotFail, (line.form.kind == LineForm::Kind::Gap ? *earlier : line).span,
                   "beside another `...`, this forbids nothing", "write one `... (none: a|b)`");
  }
}

}  // namespace

Directive narrowed_to(const Directive& directive, Text part) {
  return {.spec = directive.spec,
          .keyword = directive.keyword,
          .span = part.span(),
          .text = std::move(part)};
}

op::Written written_form(const Fragments& fragments, const Template& lowered, Scope& scope) {
  op::Written written;
  if (std::ranges::count(fragments, Fragment::Kind::Placeholder, &Fragment::kind) == 0)
    return written;
  auto piece = lowered.pieces.begin();
  for (const Fragment& fragment : fragments) {
    const bool is_named = fragment.kind == Fragment::Kind::Placeholder;
    Template& text =
        written.emplace_back(op::WrittenPart{is_named ? fragment.text : "", literal("")}).text;
    for (const Part& part : scope.expand(Fragments{fragment})) {
      if (!part.is_value) {
        text.pieces.back().text += part.text;
      } else if (piece != lowered.pieces.end()) {
        text.pieces.back().value = piece++->value;
        text.pieces.emplace_back();
      }
    }
  }
  return written;
}

std::vector<op::ExpectedLine> lower_lines(std::span<const Text> lines, Dialect dialect,
                                          const Directive& directive, TestScope& scope) {
  auto lowered =
      mapped(lines, [&](const Text& line) { return lower_line(line, dialect, directive, scope); });
  refuse_idle_prohibition(lowered, !directive.is(Keyword::EXPECT_UNORDERED), scope.scope.context);
  return lowered;
}

std::vector<op::ExpectedLine> lower_line_check(const Directive& directive, TestScope& scope) {
  Context& context = scope.scope.context;
  if (directive.escaped) {
    context.report(Code::BadArgument, directive.keyword, "this has no escaped form",
                   "end a line with ` (esc)` to use escapes in it");
  }
  auto lines = lower_lines(text_lines(directive), Dialect::Suite, directive, scope);
  const auto is_gap = [](const op::ExpectedLine& line) {
    return line.form.kind == LineForm::Kind::Gap;
  };
  const auto is_optional = [](const op::ExpectedLine& line) { return line.form.is_optional; };
  const auto forbids = [](const op::ExpectedLine& line) {
    return line.form.kind == LineForm::Kind::GapWithout;
  };
  if (std::ranges::any_of(lines, is_gap) && std::ranges::all_of(lines, is_optional) &&
      std::ranges::none_of(lines, forbids)) {
    context.report(Code::CannotFail, directive.span, "this matches any output",
                   "add a line that must be there, or write `RETURN_CODE 0`");
  }
  return lines;
}

std::vector<std::string> line_group_names(const Directive& directive, TemplateMaker& templates) {
  std::vector<std::string> names;
  const std::string& text = directive.text.value();
  if (!contains(text, " (re)") || (!contains(text, "(?P<") && !contains(text, "{{"))) return names;
  for (const Text& line : text_lines(directive)) {
    const matching::MarkedLine marked = matching::read_markers(line.value(), Dialect::Suite);
    if (marked.form.kind != LineForm::Kind::Regex) continue;
    std::ranges::move(templates.group_names(narrowed_to(directive, part_of(line, marked.text))),
                      std::back_inserter(names));
  }
  return names;
}

}  // namespace tspec
