#include "compiler/lowering/check_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/lowering/project_settings.hpp"
#include "compiler/lowering/self_comparison.hpp"

namespace tspec {

namespace {

// Nobody writes a member of a set twice, though some put bars between them.
bool repeats_member(std::string_view set) {
  std::string members(set);
  std::erase_if(members, [](unsigned char c) { return c == '-' || c == '|' || c > '~'; });
  return std::set(members.begin(), members.end()).size() < members.size() &&
         set.find_first_not_of("[0123456789 -]") != std::string_view::npos;
}

}  // namespace

void refuse_label_as_set(std::string_view pattern, Span span, Context& context,
                         bool is_whole_check) {
  if (!contains(pattern, "[")) return;
  static const Regex plain_set(R"((?<!\\)\[(?![:^])[^\]\[\\{]+\](?![*+?{]))");
  static const Regex word(
      R"((?i)^\[ ?(?:ok|done|pass(?:ed)?|fail(?:ed)?|skip|err|fatal|warn(?:ing)?|info|note|debug|trace|y/n|--[a-z].*) ?\])");
  // One character out of several, with no range, is in almost any output.
  static const Regex lone_set(R"(^\[(?:-[^-]+|[^-]{3,})\]$)");
  plain_set.for_each_match(pattern, [&](const RegexMatch& match) {
    const std::string_view text = pattern.substr(match.begin, match.end - match.begin);
    const std::string_view before = pattern.substr(0, match.begin);
    const std::string_view after = pattern.substr(match.end);
    const bool is_loose = is_whole_check && lone_set.search(text) &&
                          (before.empty() || before.ends_with(".*") || before.ends_with(".+")) &&
                          (after.empty() || after.starts_with(".*") || after.starts_with(".+"));
    if (!is_loose && !repeats_member(text) && !word.search(text)) return;
    context.report(Code::BadRegex, span,
                   fmt::format("in a regex, `{}` is any one of its letters", text),
                   fmt::format("write \\{}\\]", text.substr(0, text.size() - 1)));
  });
}

Template wanted_pattern(const Directive& directive, TestScope& scope) {
  std::optional<Regex> regex;
  Template pattern = scope.templates.regex(scope.templates.parts(directive), directive, &regex);
  // One that captures has a purpose even so.
  if (regex && regex->named_groups().empty() && demands_nothing(*regex, pattern.pieces[0].text)) {
    scope.scope.context.report(
        Code::CannotFail, directive.text.span(),
        "this needs no character to match, so it cannot fail",
        R"(demand something, with + for *; write ^\n for an empty line, a bare EXPECT_OUTPUT for )"
        "no output, or `RETURN_CODE 0` for any");
  }
  for (const Piece& piece : pattern.pieces)
    refuse_label_as_set(piece.text, directive.text.span(), scope.scope.context,
                        pattern.pieces.size() == 1 && !piece.value);
  return pattern;
}

Template wanted_lines(const Directive& directive, TestScope& scope) {
  Template text = scope.templates.plain(directive);
  if (trim(text.outline()).empty()) {
    scope.scope.context.report(Code::BadArgument, directive.span, "there is no text to look for",
                               "for empty output write a bare EXPECT_OUTPUT");
  }
  return text;
}

void fill_scrub(op::Scrub& step, const Directive& directive, TestScope& scope) {
  constexpr std::string_view kArrow = " =>";
  Parts pattern = scope.templates.parts(directive);
  const auto holder = std::find_if(pattern.rbegin(), pattern.rend(), [&](const Part& part) {
    return !part.is_value && contains(part.text, kArrow);
  });
  if (holder == pattern.rend()) {
    scope.scope.context.refuse(directive, directive.text.span(), "` => ` is missing");
    return;
  }
  const std::size_t arrow = holder->text.rfind(kArrow);
  const std::string after = holder->text.substr(arrow + kArrow.size());
  Parts replacement = {{after.substr(std::min(after.find_first_not_of(' '), after.size()))}};
  replacement.insert(replacement.end(), holder.base(), pattern.end());
  holder->text = std::string(trim_end(std::string_view(holder->text).substr(0, arrow)));
  pattern.erase(holder.base(), pattern.end());
  step = {scope.templates.regex(pattern, directive), scope.templates.plain(replacement)};
}

const Formula* condition_of(const Directive& assertion, TestScope& scope) {
  const Expr* claim = scope.scope.context.parsed(assertion, Form::Expression);
  if (!claim) return nullptr;
  check_forbidden_patterns(*claim, scope.scope.context);
  const Formula& condition = scope.scope.compile(*claim, kBool, Operands::Observed).formula;
  refuse_self_comparison(*claim, scope.scope);
  return &condition;
}

void require_expected_file(const Template& written, const Directive& directive, TestScope& scope,
                           const Procedure& procedure) {
  Context& context = scope.scope.context;
  const auto path = scope.templates.known_text(written, procedure.folder);
  if (path && (path->starts_with('{') || path->starts_with('[')) &&
      directive.is(Keyword::EXPECT_JSON)) {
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
