#include "runtime/shell/rewrite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/shell/pass.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec::bash {
namespace {

using Kind = Command::Kind;

constexpr std::size_t kLongestQuote = 200;

int unused_descriptor(const std::vector<std::string_view>& texts) {
  for (int fd = 9; fd > 2; --fd) {
    const auto is_used = [&](std::string_view text) {
      return contains(text, fmt::format("{}>", fd)) || contains(text, fmt::format("{}<", fd));
    };
    if (std::ranges::none_of(texts, is_used)) return fd;
  }
  return 253;
}

}  // namespace

bool has_negation(std::string_view script) {
  if (!contains(script, "! ")) return false;
  static const Regex kNegation(R"((?:^|[;&|(){]|\b(?:then|else|do) )[ \t]*! )");
  return kNegation.search(script).has_value();
}

Rewriter::Pass::Pass(Rewriter& rewriter, std::string_view text, Origin origin)
    : rewriter_(rewriter), text_(text), origin_(std::move(origin)) {
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos; ++at)
    newlines_.push_back(at);
  try {
    script_ = parse(text);
  } catch (const SyntaxError& error) {
    throw std::runtime_error(fmt::format(
        "shell syntax error in line {}{}: {}", line_of(error.offset),
        origin_.file.empty() ? " of the command" : " of " + origin_.file, error.what()));
  }
}

void Rewriter::Pass::mark_early_commands(const List& statements, std::string_view flag) {
  EarlyMarks marks = find_early_marks(statements);
  // The flag may be left from another call.
  if (flag == kFunctionFlag && !statements.empty())
    marks.changes.emplace(statements[0].pipelines.data(), false);
  place(marks, flag);
}

void Rewriter::Pass::append(const List& statements, std::string_view command) {
  if (statements.empty()) return;
  const Statement& last = statements.back();
  if (last.ampersand) {
    insert(last.ampersand->end, fmt::format(" {};", command));
  } else {
    insert(last.pipelines.back().end(), fmt::format("; {}", command));
  }
}

void Rewriter::Pass::place(const EarlyMarks& marks, std::string_view flag) {
  if (!rewriter_.marks_early_commands) return;
  for (const auto& [pipeline, is_early] : marks.changes) marks_[pipeline] = {flag, is_early};
  for (const Command* eval : marks.last_evals) last_evals_[eval] = flag;
}

std::size_t Rewriter::Pass::line_of(std::size_t offset) const {
  return origin_.line + (std::ranges::lower_bound(newlines_, offset) - newlines_.begin());
}

Range Rewriter::Pass::range_of(std::string_view word) const {
  const auto begin = static_cast<std::size_t>(word.data() - text_.data());
  return {begin, begin + word.size()};
}

std::size_t Rewriter::Pass::add_site(Range range, std::span<const Command> stages) {
  Site site{origin_.file, line_of(range.begin)};
  const auto quote = [&](Range part) { return clipped(part.in(text_), kLongestQuote); };
  for (const Command& stage : stages) {
    const bool is_in_group = stages.size() > 1 && stage.name() == "eval";
    site.stages.push_back({quote(stage.range), stage.kind > Kind::Test || is_in_group});
  }
  if (stages.empty()) site.stages.push_back({quote(range)});
  rewriter_.sites.push_back(std::move(site));
  return rewriter_.sites.size() - 1;
}

// Unlike any command, `case` evaluates arithmetic without changing `$?`. Close it with `esac`.
std::string Rewriter::Pass::after_arithmetic(const std::string& expression) {
  return fmt::format("case $(({})) in (*) ", expression);
}

std::string Rewriter::Pass::enter(std::size_t site, std::uint64_t marked_stages) {
  return after_arithmetic(
      fmt::format("__tspec_site={},__tspec_marked={},__tspec_enter", site, marked_stages));
}

std::span<const Substitution> Rewriter::Pass::substitutions_from(std::size_t offset) const {
  return {std::ranges::lower_bound(script_.substitutions, offset, {},
                                   [](const Substitution& each) { return each.body.begin; }),
          script_.substitutions.end()};
}

bool Rewriter::Pass::has_substitution(Range range) const {
  const std::span next = substitutions_from(range.begin);
  return !next.empty() && next[0].body.begin < range.end;
}

bool Rewriter::Pass::assigns_one_substitution(const Command& command) const {
  return command.kind == Kind::Simple && command.words.empty() &&
         std::ranges::count_if(
             substitutions_from(command.range.begin) | std::views::take(2),
             [&](const Substitution& each) { return each.body.begin < command.range.end; }) == 1;
}

// A redirection that fails gives status 1, like a program that does. So a last one leaves a
// marker, which shows that the command's words were expanded and its files opened.
bool Rewriter::Pass::mark(const Command& command, const std::string& marker, Context context) {
  if ((context.is_condition && context.must_start == MustStart::No) ||
      command.kind >= Kind::Function)
    return false;
  rewriter_.creates_markers = true;
  insert(command.range.end,
         fmt::format(R"x( {0}>>"$__tspec$(({1}))" {0}>&-)x", rewriter_.marker_descriptor_, marker));
  return true;
}

// `calls` is from calls_of_interpreters(). The ERR trap is told only the last stage, as rewritten.
void Rewriter::Pass::enclose(std::size_t opening, std::span<const Command> stages,
                             std::uint64_t marked, std::string_view judge, std::string_view calls) {
  const std::size_t site = add_site(stages[0].range, stages);
  edits_.text_of(opening) = enter(site, marked);
  insert(stages.back().range.end,
         fmt::format(R"(; {} {} {}"$_";; esac)", judge, site, calls.empty() ? "" : R"("$@" )"));
  if (calls.empty()) return;
  edits_.text_of(opening).insert(
      0, fmt::format("case ${{__tspec_calls[{}]:={}}} in (*) ", site, calls));
  insert(stages.back().range.end, ";; esac");
}

Rewriter::Rewriter(const std::vector<std::string_view>& texts)
    : expands_aliases(
          std::ranges::any_of(texts, [](auto text) { return contains(text, "expand_aliases"); })),
      marker_descriptor_(unused_descriptor(texts)),
      reads_pipestatus_(
          std::ranges::any_of(texts, [](auto text) { return contains(text, "PIPESTATUS"); })),
      has_negation_(std::ranges::any_of(texts, has_negation)) {}

std::string Rewriter::rewrite_command(std::string_view text) {
  Pass pass(*this, text, {});
  pass.mark_early_commands(pass.script().statements);
  pass.rewrite_lines({});
  if (starts_jobs_ || loads_code) pass.append(pass.script().statements, "__tspec_leave_jobs");
  return pass.result();
}

std::string Rewriter::rewrite_in_transcript(std::string_view text) {
  Pass pass(*this, text, {});
  pass.mark_early_commands(pass.script().statements);
  pass.rewrite_lines({});
  if (pass.script().statements.empty()) return "";
  return pass.result();
}

std::string Rewriter::rewrite_sourced(std::string_view text, const std::string& path) {
  Pass pass(*this, text, {path, ++sourced_files_});
  pass.rewrite_lines({.in_sourced_file = true});
  return fmt::format("__tspec_source{}=({} \"$0\"); {}", sourced_files_, shell_quoted(path),
                     pass.result());
}

}  // namespace tspec::bash
