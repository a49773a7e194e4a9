// Keeps `!`, `|| exit` and `|| return` from taking a command that has crashed, or could not start,
// for one that has failed.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/shell/missing_files.hpp"
#include "runtime/shell/pass.hpp"
#include "runtime/shell/plain_command.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec::bash {

// The stages' words, as one word for __tspec_report_words.
std::string Rewriter::Pass::calls_of(std::span<const Command> stages) const {
  const auto call = [&](const Command& stage) {
    const std::string_view whole = stage.range.in(text_);
    const bool redirects_errors = contains(whole, "2>") || contains(whole, "&>") ||
                                  trim(text_.substr(stage.range.end)).starts_with("|&");
    std::vector<std::string_view> words = stage.assignments;
    words.insert(words.end(), stage.words.begin(), stage.words.end());
    if (redirects_errors) words.emplace_back("2>&-");
    return join(words, " ", std::identity());
  };
  return replace_all(escaped(join(stages, " | ", call)), "\n", "\\n");
}

// The same, or "" if none may lack a script or be a `jq -e`.
std::string Rewriter::Pass::calls_of_interpreters(std::span<const Command> stages) const {
  const auto may_lack = [](const Command& stage) {
    return may_start_interpreter(stage.words) || is_jq(program_among(stage.words));
  };
  return std::ranges::any_of(stages, may_lack) ? calls_of(stages) : "";
}

// The `exit` or `return` with which it passes a failure on, or "". With 80 a transcript is skipped.
std::string_view Rewriter::Pass::failing_jump(const Pipeline& pipeline) const {
  const Command& last = pipeline.stages.back();
  if (last.kind == Command::Kind::Group)
    return failing_jump(last.bodies[0].back().pipelines.back());
  if (rewriter_.exiting_functions_.contains(last.name())) return "exit";
  const bool succeeds = last.words.size() > 1 && is_among(last.words[1], {"0", "80"});
  return is_among(last.name(), {"exit", "return"}) && !succeeds ? last.name() : "";
}

// What follows the next `||`, if there is one.
const Pipeline* Rewriter::Pass::handler_of(const Statement& statement, std::size_t position) const {
  for (std::size_t i = position; i < statement.operators.size(); ++i) {
    if (statement.operators[i].in(text_) == "||") return &statement.pipelines[i + 1];
  }
  return nullptr;
}

// `! prog || exit 1` is how plain bash asserts that a program fails.
bool Rewriter::Pass::must_succeed(const Statement& statement, std::size_t position,
                                  Context context) const {
  const Pipeline* handler = handler_of(statement, position);
  if (!handler) return context.must_succeed;
  return (!context.is_condition || context.must_succeed) &&
         handler == &statement.pipelines.back() && always_fails(*handler);
}

// As `status=1` does before `exit $status`, or `((failures++))`.
bool Rewriter::Pass::records_failure(const Command& command) const {
  if (!rewriter_.has_negation_) return false;
  static const Regex change(R"(\A(?:\(\( *\+*)?(\w+) *(?:\+|=(?!0\b)|\)))");
  static const Regex of_failures("(?i)fail|err");
  const std::string_view text = command.range.in(text_);
  const auto match = command.words.empty() ? change.search(text) : std::nullopt;
  if (!match) return false;
  const std::string_view name = match->groups[1]->in(text);
  return of_failures.search(name) ||
         Regex(fmt::format(R"(\b(?:exit|return) "?\$\{{?{}\b)", name)).search(text_);
}

bool Rewriter::Pass::always_fails(const Pipeline& pipeline) const {
  const Command& last = pipeline.stages.back();
  if (last.kind == Command::Kind::Group || last.kind == Command::Kind::Subshell)
    return always_fails(last.bodies[0].back().pipelines.back());
  // Helpers with such names may only count the failure, or be undefined.
  return is_among(last.name(), {"false", "abort", "die", "fail", "fatal"}) ||
         records_failure(last) || rewriter_.failing_functions_.contains(last.name()) ||
         !failing_jump(pipeline).empty();
}

// Any other failure of it means that it could not tell.
bool Rewriter::Pass::says_no_with_one(const Command& command) const {
  const std::string_view program = program_among(command.words);
  return is_comparison(program) || is_among(command.name(), {"test", "["}) ||
         rewriter_.comparing_aliases_.contains(program) ||
         (program == "git" && std::ranges::count(command.words, "grep") > 0);
}

// For `refute prog || fail`. Tells the `!` in that function, by its depth of calls.
void Rewriter::Pass::pass_on_assertion(const Command& call, std::size_t opening) {
  edits_.text_of(opening).insert(0, after_arithmetic("__tspec_asserted_at=${#BASH_LINENO[@]}+2"));
  insert(call.range.end, R"(; __tspec_end_assertion "$_";; esac)");
}

MustStart Rewriter::Pass::must_start(const Statement& statement, std::size_t position,
                                     Context context) const {
  const Pipeline* handler = handler_of(statement, position);
  if (!handler) return context.must_start;
  const std::string_view jump =
      handler == &statement.pipelines.back() ? failing_jump(*handler) : "";
  if (jump.empty()) return MustStart::No;
  if (!rewriter_.marks_early_commands || context.is_condition || context.in_job)
    return context.must_start;
  return jump == "exit" ? MustStart::Always : MustStart::IfReturned;
}

// False if there is nothing to check.
bool Rewriter::Pass::enclose_to_check_start(std::size_t opening, std::span<const Command> stages,
                                            std::uint64_t marked, Context context) {
  if (context.must_start == MustStart::No) return false;
  const bool is_always = context.must_start == MustStart::Always;
  const Command& first = stages[0];
  // To silence `cd` is to foresee its failure.
  const bool prepares =
      is_preparation(first.name()) && (is_always || !contains(first.range.in(text_), "2>"));
  const bool may_start_program = first.kind == Command::Kind::Simple &&
                                 (first.words.empty() ? has_substitution(first.range)
                                                      : !is_built_in(program_among(first.words)));
  if (stages.size() == 1 && marked == 0 && !prepares && !may_start_program) return false;
  const auto compares = [](const Command& stage) {
    return is_comparison(program_among(stage.words));
  };
  enclose(opening, stages, marked,
          fmt::format("__tspec_check_start {}", static_cast<int>(context.must_start)),
          prepares || std::ranges::any_of(stages, compares) ? calls_of(stages)
                                                            : calls_of_interpreters(stages));
  if (!is_always) return true;
  edits_.text_of(opening).insert(0, after_arithmetic("++__tspec_exits"));
  insert(stages.back().range.end, ";; esac");
  return true;
}

}  // namespace tspec::bash
