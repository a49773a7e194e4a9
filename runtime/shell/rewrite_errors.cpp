// Lets tspec see the errors that a command sends elsewhere, if its failure is expected. Only they
// tell an uncaught exception from the failure that is meant.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "runtime/shell/pass.hpp"

namespace tspec::bash {

Keeping Rewriter::Pass::keeping_in(Context context) const {
  const bool is_passed_on = context.must_start >= MustStart::IfReturned || context.saves_status;
  const bool is_handled = context.is_condition && context.must_start == MustStart::No;
  // A transcript's function may be called by a later command.
  if ((context.in_function ? rewriter_.marks_early_commands : rewriter_.expects_failure) &&
      (is_passed_on || (!is_early_ && !is_handled)) && (!context.in_job || ends_in_wait()))
    return std::min(Keeping::IfLast, most_kept_);
  const bool may_be_negated =
      rewriter_.has_negation_ &&
      (context.must_start != MustStart::No || (context.saves_status && context.in_function));
  return may_be_negated ? std::min(Keeping::IfNegated, most_kept_) : Keeping::Never;
}

// The first argument of errors.bash's functions. They need only ask whether the callers are last.
std::string Rewriter::Pass::argument_for(Keeping keeping, bool is_in_function) {
  return fmt::format("$(({}=0,{}))", is_in_function ? kFunctionFlag : kOutermostFlag,
                     static_cast<int>(keeping));
}

// As in `prog || status=$?`, after which a helper commonly returns that.
bool Rewriter::Pass::saves_status(const Statement& statement, std::size_t position) const {
  if (position + 2 != statement.pipelines.size() || statement.operators[position].in(text_) != "||")
    return false;
  const Command& handler = statement.pipelines.back().stages[0];
  return handler.words.empty() && handler.assignments.size() == 1 &&
         contains(handler.assignments[0], "$?");
}

// Whether a `!` may run inside it.
bool Rewriter::Pass::may_negate(const Command& command, Context context) const {
  if (!rewriter_.has_negation_ || (context.is_condition && context.must_start == MustStart::No))
    return false;
  return command.kind == Command::Kind::Simple
             ? rewriter_.negating_functions_.contains(command.name())
             : has_negation(command.range.in(text_));
}

bool Rewriter::Pass::ends_in_wait() const {
  return script_.statements.back().pipelines.back().stages.back().name() == "wait";
}

// For /dev/null, files, `2>&-` and `2> >(reader)`. Gives whether it has added anything.
bool Rewriter::Pass::keep_errors(const Command& command, Context context) {
  // The substitution would replace the status of a bare assignment.
  if (!command.redirects_errors || command.kind == Command::Kind::Coprocess ||
      (command.kind == Command::Kind::Simple && command.words.empty()))
    return false;
  // As in `! hash prog 2>&-`. These run no code that could have a fault.
  if (command.closes_errors &&
      (is_among(command.name(), {"[", "hash", "kill", "test", "type"}) ||
       (command.name() == "command" && command.words.size() > 1 && command.words[1] == "-v")))
    return false;
  const bool lasts =
      command.name() == "exec" && (rewriter_.marks_early_commands || rewriter_.has_negation_);
  const Keeping keeping =
      lasts || may_negate(command, context) ? Keeping::Always : keeping_in(context);
  if (keeping == Keeping::Never) return false;
  rewriter_.keeps_errors = true;
  bool has_reader = false;
  for (const Substitution& each : substitutions_from(command.range.begin)) {
    if (each.body.begin >= command.range.end) break;
    const std::string_view before = Range{command.range.begin, each.body.begin}.in(text_);
    if (each.kind != Substitution::Kind::Process || !before.ends_with(">(") ||
        !trim_end(before.substr(0, before.size() - 2)).ends_with('>'))
      continue;
    has_reader = true;
    readers_of_errors_.emplace(each.body.begin, keeping);
  }
  insert(
      command.range.end,
      fmt::format(
          R"x( {0}>>"${{__tspec}}{2}.errors")x"
          R"x( 2>&"$({{ __tspec_keep_errors {1} {0} "{2}" {3:d} && :; }} 3>&{4} 2>/dev/null)" {0}>&-)x",
          rewriter_.marker_descriptor_, argument_for(keeping, context.in_function),
          lasts ? "exec" : "$__tspec_number",
          has_reader && command.kind == Command::Kind::Simple && !lasts,
          command.closes_errors ? '-' : '2'));
  return true;
}

std::string Rewriter::Pass::copying_stage(Keeping keeping, bool is_in_function) {
  return fmt::format("{{ __tspec_copy_errors {}; }} 2>/dev/null",
                     argument_for(keeping, is_in_function));
}

// For a pipe. Inserts a stage after this one, and gives whether it has.
bool Rewriter::Pass::copy_errors(std::span<const Command> stages, std::size_t position,
                                 Context context) {
  constexpr std::size_t kMostStages = 18;  // with their copies, they fit below the pid's bits
  const Command& stage = stages[position];
  if (position + 1 == stages.size() || stages.size() > kMostStages ||
      !(contains(stage.range.in(text_), "2>&") ||
        trim(text_.substr(stage.range.end)).starts_with("|&")))
    return false;
  const Keeping keeping = may_negate(stage, context) ? Keeping::Always : keeping_in(context);
  if (keeping != Keeping::Never)
    insert(stages[position + 1].range.begin, copying_stage(keeping, context.in_function) + " | ");
  return keeping != Keeping::Never;
}

// Adds a stage to the `commands` of a substitution that gets another command's errors, or its own.
std::string Rewriter::Pass::with_copy(const Substitution& found, Keeping own,
                                      const std::string& commands) {
  if (const auto reader = readers_of_errors_.find(found.body.begin);
      reader != readers_of_errors_.end()) {
    return fmt::format(R"({}{{ {}; builtin echo >>"${{__tspec}}copied"; }} | {};; esac)",
                       note_copies({0}, 1), copying_stage(reader->second, found.is_in_function),
                       commands);
  }
  if (own == Keeping::Never || !contains(found.body.in(text_), "2>&")) return commands;
  return fmt::format("{}{} | {};; esac", note_copies({1}, 1), commands,
                     copying_stage(own, found.is_in_function));
}

// Tells __tspec_judge which statuses to leave out. Close it with `esac`.
std::string Rewriter::Pass::note_copies(const std::vector<std::size_t>& positions,
                                        std::size_t stages) {
  rewriter_.keeps_errors = true;
  std::uint64_t bits = std::uint64_t{1} << (stages + positions.size());
  for (const std::size_t position : positions) bits |= std::uint64_t{1} << position;
  return after_arithmetic(fmt::format("__tspec_copies=BASHPID<<38|{}", bits));
}

}  // namespace tspec::bash
