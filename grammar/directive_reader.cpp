#include "grammar/directive_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

constexpr std::size_t kTabStop = 8;

std::size_t advance(std::size_t column, char blank) {
  return blank == '\t' ? (column / kTabStop + 1) * kTabStop : column + 1;
}

std::size_t indentation(Span line) {
  std::size_t columns = 0;
  for (const char c : line.text()) {
    if (c != ' ' && c != '\t') break;
    columns = advance(columns, c);
  }
  return columns;
}

// What to do with a tab that starts inside the removed columns and ends beyond them.
enum class SplitTab { Keep, Remove };

Span unindent(Span line, std::size_t columns, SplitTab split_tab) {
  std::size_t column = 0;
  for (const char c : line.text()) {
    if (column >= columns || (c != ' ' && c != '\t')) break;
    column = advance(column, c);
    if (column > columns && split_tab == SplitTab::Keep) break;
    ++line.begin;
  }
  return line;
}

void append_body(Text& text, const DirectiveLines& lines) {
  std::size_t common = std::string::npos;
  for (const auto& line : lines.continuations) common = std::min(common, indentation(line.span));
  for (const auto& line : lines.continuations) {
    text.append(unindent(line.span, common, SplitTab::Keep),
                line.blank_lines_before + (text.empty() ? 0 : 1));
  }
}

Diagnostic indented_directive(Span line, std::string_view word, const Directive& above) {
  return {Code::BadIndentation, line,
          fmt::format("`{}` is indented, so it continues `{}`", word, above.spec->name),
          "start it in column 1; if it is text, line it up with the text above"};
}

// A directive with one stray space, below a text that is indented further.
std::optional<Diagnostic> find_slipped_directive(const Directive& directive,
                                                 const DirectiveLines& lines) {
  for (const auto& line : lines.continuations) {
    const std::string_view text = trim(line.span.text());
    const std::string_view word = text.substr(0, text.find_first_of(" \t"));
    if (indentation(line.span) == 1 && indentation(lines.continuations[0].span) > 1 &&
        find_directive(word))
      return indented_directive(line.span, word, directive);
  }
  return std::nullopt;
}

std::optional<Diagnostic> append_aligned(Directive& directive, const DirectiveLines& lines) {
  const std::size_t aligned = lines.keyword.text().size() + 1;
  std::size_t shallow = 0;
  for (const auto& line : lines.continuations) {
    const std::size_t columns = indentation(line.span);
    const Span content = unindent(line.span, aligned, SplitTab::Remove);
    directive.text.append(content, line.blank_lines_before + 1);
    // Otherwise a check that slipped sideways would become part of a pattern, unseen.
    const std::string_view text = trim(content.text());
    const std::string_view word = text.substr(0, text.find_first_of(" \t"));
    if (columns != aligned && find_directive(word) && !directive.is(Keyword::PROG))
      return indented_directive(content, word, directive);
    if (columns >= aligned || directive.spec->argument == Argument::Code) continue;
    if (shallow != 0 && columns != shallow) {
      return Diagnostic{Code::BadIndentation, content, "these lines are indented unevenly",
                        fmt::format("indent each by {} columns, or all of them alike", aligned)};
    }
    shallow = columns;
  }
  return std::nullopt;
}

std::optional<Diagnostic> check_argument(const Directive& directive) {
  using enum Argument;
  const DirectiveSpec& spec = *directive.spec;
  const auto is_any = [&](auto... kinds) { return ((spec.argument == kinds) || ...); };
  const auto fault = [&](Span span, std::string_view what) {
    return Diagnostic{Code::BadArgument, span, fmt::format("`{}` {}", spec.name, what),
                      spec.advice()};
  };
  const std::string& text = directive.text.value();
  if (directive.escaped && !is_any(Text, OptionalText, Fixture)) {
    return fault(directive.keyword, "has no escaped form");
  }
  if (text.empty() && directive.is(Keyword::TABLE)) {
    return Diagnostic{Code::BadArgument, directive.keyword, "`TABLE` has no rows",
                      "indent a header and at least one row under it"};
  }
  if (text.empty() && !is_any(Flag, OptionalLine, OptionalText, OptionalCode)) {
    return fault(directive.keyword, "needs text after it");
  }
  if (const auto at = text.find('\n');
      at != std::string::npos && is_any(Flag, Line, OptionalLine)) {
    return Diagnostic{Code::BadIndentation,
                      directive.text.span(text.find_first_not_of('\n', at), text.size()),
                      fmt::format("this line is indented, but `{}` takes one line", spec.name),
                      "start directives and comments in column 1"};
  }
  if (is_any(Flag) && !text.empty() && !directive.is_off()) {
    return fault(directive.text.span(), "takes no text");
  }
  return std::nullopt;
}

Diagnostic unknown_directive(Span keyword) {
  std::vector<std::string_view> names;
  // EXIT_CODE and STDOUT are far from any keyword, but end like one.
  const std::string_view typed = keyword.text();
  const std::string ending = "_" + std::string(typed.substr(typed.rfind('_') + 1));
  std::string otherwise = "indent the line if it continues the one above; a comment starts with #";
  for (const DirectiveSpec& spec : all_directives()) {
    names.push_back(spec.name);
    if (spec.name.ends_with(ending)) otherwise = fmt::format("did you mean `{}`?", spec.name);
  }
  if (visible(typed) != typed)
    otherwise = "remove the invisible character, or replace it with a space";
  return {Code::UnknownDirective, keyword,
          fmt::format("unknown directive `{}`", clipped(keyword.text(), 40)),
          did_you_mean(typed, names, otherwise)};
}

std::optional<Diagnostic> read_text(Directive& directive, const DirectiveLines& lines) {
  if (!directive.spec) return unknown_directive(directive.keyword);
  const bool is_bare = lines.text.begin == lines.text.end;
  if (!is_bare) directive.text.append(lines.text, 0);
  if (is_bare && directive.spec->argument == Argument::Fixture) return check_argument(directive);
  if (is_bare || directive.spec->argument == Argument::Fixture) {
    if (auto fault = find_slipped_directive(directive, lines)) return fault;
    append_body(directive.text, lines);
  } else if (auto fault = append_aligned(directive, lines)) {
    return fault;
  }
  return check_argument(directive);
}

}  // namespace

Directive read_directive(const DirectiveLines& lines, Diagnostics& diagnostics) {
  Directive directive{.keyword = lines.keyword, .span = lines.keyword};
  std::string_view name = lines.keyword.text();
  directive.escaped = name.ends_with('=');
  if (directive.escaped) name.remove_suffix(1);
  directive.spec = find_directive(name);
  directive.span.end =
      lines.continuations.empty() ? lines.text.end : lines.continuations.back().span.end;
  directive.text = Text("", lines.keyword);
  if (auto fault = read_text(directive, lines)) {
    diagnostics.add(std::move(*fault));
    directive.broken = true;
  }
  return directive;
}

}  // namespace tspec
