// Rewrites the code that stands in words: substitutions, and what `eval` and `trap` are given.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/shell/missing_files.hpp"
#include "runtime/shell/pass.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec::bash {
namespace {

bool traps_exit(const Command& trap) {
  return std::ranges::any_of(trap.words,
                             [](auto word) { return is_among(word, {"EXIT", "exit", "0"}); });
}

}  // namespace

void Rewriter::Pass::words() {
  for (const Substitution& each : script_.substitutions) substitution(each);
  for (const Range& name : script_.parameters) parameter(name);
}

// Only from its text can the shell tell whether commands follow one that has failed there. False
// if the words cannot be expanded apart from the rest.
bool Rewriter::Pass::keep_code(const Command& eval) {
  const Range name = range_of(eval.name());
  const Range prefix{eval.range.begin, name.begin};
  std::size_t end = prefix.begin;
  for (const std::string_view word : eval.words) {
    if (Range{end, range_of(word).begin}.in(text_).find_first_of("<>") != std::string_view::npos)
      return false;
    end = range_of(word).end;
  }
  if (has_substitution(prefix)) return false;
  replace(name, "__tspec_keep_code");
  insert(end, fmt::format(R"(; __tspec_return "$__tspec_status" && :; {}eval "$__tspec_code")",
                          prefix.in(text_)));
  return true;
}

// What fails in an EXIT trap is not the last command.
void Rewriter::Pass::mark_exit_trap(const Command& trap) {
  const std::size_t index = trap.words.size() > 1 && trap.words[1] == "--" ? 2 : 1;
  if (!rewriter_.marks_early_commands || trap.words.size() < index + 2 || !traps_exit(trap) ||
      literal_text(trap.words[index]).value_or("").starts_with('-'))
    return;
  const Range code = range_of(trap.words[index]);
  insert(code.begin, escaped(after_arithmetic(fmt::format("{}=1", kOutermostFlag))));
  insert(code.end, R"($'\n;; esac')");
}

// Those that `eval` or `trap` is given as they stand. False if there are none.
bool Rewriter::Pass::quoted_commands(const Command& command, Context context) {
  const std::vector<std::string_view>& arguments = command.words;
  const bool is_trap = command.name() == "trap" && arguments.size() > 2;
  if (!is_trap && (command.name() != "eval" || arguments.size() != 2)) return false;
  const auto body = literal_text(arguments[1]);
  if (!body || body->starts_with('-')) return false;
  const Range word = range_of(arguments[1]);
  Pass inner(rewriter_, *body, {origin_.file, origin_.file_number, line_of(word.begin)});
  if (inner.script().statements.empty()) return false;
  if (const auto last = last_evals_.find(&command); last != last_evals_.end())
    inner.mark_early_commands(inner.script().statements, last->second);
  inner.is_early_ = is_early_;
  inner.most_kept_ = most_kept_;
  inner.list(inner.script().statements, is_trap ? Context{} : context);
  inner.words();
  if (is_trap && traps_exit(command)) inner.append(inner.script().statements, "__tspec_trapped");
  replace(word, escaped(inner.result()));
  return true;
}

// bash may discard a substitution's status, so its commands get a subshell that is watched.
void Rewriter::Pass::substitution(const Substitution& found) {
  using enum Substitution::Kind;
  const bool has_backticks = found.kind == Backticks || found.kind == QuotedBackticks;
  std::string body(found.body.in(text_));
  if (has_backticks) body = without_backtick_escapes(body, found.kind == QuotedBackticks);
  const Origin origin{origin_.file, origin_.file_number, line_of(found.body.begin)};
  if (reads_file(body, origin)) body.insert(body.find('<'), "command -p cat ");
  Pass inner(rewriter_, body, origin);
  const List& statements = inner.script().statements;
  // A further subshell would have no jobs or traps to list.
  if (statements.empty() || (statements.size() == 1 && statements[0].operators.empty() &&
                             is_among(first_command(statements).name(), {"jobs", "trap"})))
    return;
  const auto lies_in = [&](const std::map<std::size_t, std::size_t>& commands) {
    const auto next = commands.lower_bound(found.body.end);
    return next != commands.end() && next->second < found.body.begin;
  };
  const bool is_negated = lies_in(counted_negations_);
  // In a condition the trap is off, and only the last one of an assignment passes the status on.
  const bool gives_status =
      lies_in(assignments_) &&
      !has_substitution({found.body.end, assignments_.lower_bound(found.body.end)->first});
  inner.most_kept_ =
      gives_status ? assignment_keeping_.lower_bound(found.body.end)->second : Keeping::Never;
  const Keeping keeping = inner.most_kept_;
  inner.mark_early_commands(statements);
  inner.subshell_body(statements,
                      {.in_function = found.is_in_function,
                       .must_start = found.is_in_function || keeping == Keeping::IfNegated
                                         ? MustStart::IfCallerDemands
                                         : MustStart::No});
  inner.words();
  std::string commands = inner.result();
  // bash 5.2 prints a substitution and reads it again, which loses a `;` after a here-document.
  if (has_backticks || inner.script().has_here_document)
    commands = "eval " + escaped(" " + commands);
  const std::size_t site = add_site(found.body);
  const std::string_view check =
      gives_status ? "" : "; case $? in (12[67]|13[2-69]|159) __tspec_substitution_died;; esac";
  // Inside, this `!` is no longer counted.
  if (const auto reader = readers_of_errors_.find(found.body.begin);
      is_negated && reader != readers_of_errors_.end())
    reader->second = Keeping::Always;
  std::string watched =
      after_arithmetic(fmt::format("__tspec_top=BASHPID,__tspec_within={},__tspec_feeds={:d}{}{}",
                                   site, found.kind == Process,
                                   is_negated ? ",--__tspec_negating,--__tspec_negations" : "",
                                   gives_status ? "" : fmt::format(",{}=1", kOutermostFlag))) +
      with_copy(found, keeping, fmt::format("( {} ){}", commands, check)) + ";; esac";
  // bash finds the end of `$((` or `${a:` by counting parentheses, and a `case` upsets the count.
  if (found.is_in_brackets) watched = "eval " + escaped(watched);
  if (has_backticks) {
    replace({found.body.begin - 1, found.body.end + 1}, "$(" + watched + ")");
  } else {
    replace(found.body, watched);
  }
}

const Command& Rewriter::Pass::first_command(const List& statements) {
  return statements[0].pipelines[0].stages[0];
}

// $(<file)
bool Rewriter::Pass::reads_file(std::string_view body, const Origin& origin) {
  if (!trim(body).starts_with('<') || trim(body).starts_with("<(")) return false;
  const Pass pass(rewriter_, body, origin);
  return pass.script().statements.size() == 1 &&
         first_command(pass.script().statements).words.empty();
}

void Rewriter::Pass::parameter(Range name) {
  if (name.in(text_) == "PIPESTATUS") replace(name, "__tspec_stages");
  // bash reads a rewritten copy of the file.
  if (name.in(text_) == "BASH_SOURCE" && origin_.file_number > 0)
    replace(name, fmt::format("__tspec_source{}", origin_.file_number));
}

bool Rewriter::Pass::is_one_pipeline(std::string_view text) try {
  const List statements = parse(text).statements;
  const auto is_simple = [](const Command& stage) { return stage.kind <= Command::Kind::Test; };
  return statements.size() <= 1 && std::ranges::all_of(statements, [&](const Statement& each) {
           return each.operators.empty() && !each.ampersand &&
                  each.pipelines[0].negations.empty() &&
                  std::ranges::all_of(each.pipelines[0].stages, is_simple);
         });
} catch (const SyntaxError&) {
  return false;
}

// An alias is not rewritten, so it must be a plain command or pipeline.
void Rewriter::Pass::note_alias(const Command& alias) {
  // A lone 2>&1 leaves the errors in the output.
  static const Regex hides_errors(R"(2>[^&]|2>&[^1]|&>|\|&|>.*2>&1|2>&1.*\|)");
  for (const std::string_view word : alias.words) {
    const std::string definition = unquoted(word);
    const std::size_t sign = definition.find('=');
    if (sign == std::string::npos) continue;
    const std::string_view body = std::string_view(definition).substr(sign + 1);
    if (!is_one_pipeline(body) || hides_errors.search(body)) {
      throw std::runtime_error(
          "the strict rule cannot see `;`, `&`, `&&`, `!` or redirected errors in an alias; define "
          "a function");
    }
    if (is_comparison(program_among(split(body, " "))))
      rewriter_.comparing_aliases_.insert(definition.substr(0, sign));
  }
}

}  // namespace tspec::bash
