// Lets tspec see the errors that a command sends elsewhere, if its failure is expected. Only they
// tell an uncaught exception from the failure that is meant.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "runtime/shell/pass.hpp"

namespace tspec::bash {

Keeping Rewriter::Pass::keeping_in(Context context) const {
  const bool is_handled = context.is_condition && context.must_start == MustStart::No;
  const bool is_last = !is_early_ || context.must_start >= MustStart::IfReturned;
  // A transcript's function may be called by a later command.
  if ((context.in_function ? rewriter_.marks_early_commands : rewriter_.expects_failure) &&
      is_last && !is_handled && (!context.in_job || ends_in_wait()))
    return Keeping::IfLast;
  return rewriter_.has_negation_ && context.must_start == MustStart::IfCallerDemands
             ? Keeping::IfNegated
             : Keeping::Never;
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

// For /dev/null and files. Gives whether it has added anything.
bool Rewriter::Pass::keep_errors(const Command& command, Context context) {
  // The substitution would replace the status of a bare assignment.
  if (!command.redirects_errors || command.kind == Command::Kind::Coprocess ||
      (command.kind == Command::Kind::Simple && command.words.empty()))
    return false;
  const bool lasts =
      command.name() == "exec" && (rewriter_.marks_early_commands || rewriter_.has_negation_);
  const Keeping keeping =
      lasts || may_negate(command, context) ? Keeping::Always : keeping_in(context);
  if (keeping == Keeping::Never) return false;
  rewriter_.keeps_errors = true;
  insert(command.range.end,
         fmt::format(
             R"x( {0}>>"${{__tspec}}{2}.errors")x"
             R"x( 2>&"$({{ __tspec_keep_errors {1} {0} "{2}" && :; }} 3>&2 2>/dev/null)" {0}>&-)x",
             rewriter_.marker_descriptor_, static_cast<int>(keeping),
             lasts ? "exec" : "$__tspec_number"));
  return true;
}

std::string Rewriter::Pass::copying_stage(Keeping keeping) {
  return fmt::format("{{ __tspec_copy_errors {}; }} 2>/dev/null", static_cast<int>(keeping));
}

// For a pipe. Inserts a stage after this one, and gives whether it has.
bool Rewriter::Pass::copy_errors(std::span<const Command> stages, std::size_t position,
                                 Context context) {
  constexpr std::size_t kMostStages = 18;  // with their copies, they fit below the pid's bits
  const Command& stage = stages[position];
  if (position + 1 == stages.size() || stages.size() > kMostStages ||
      !(contains(stage.range.in(text_), "2>&1") ||
        trim(text_.substr(stage.range.end)).starts_with("|&")))
    return false;
  const Keeping keeping = may_negate(stage, context) ? Keeping::Always : keeping_in(context);
  if (keeping != Keeping::Never)
    insert(stages[position + 1].range.begin, copying_stage(keeping) + " | ");
  return keeping != Keeping::Never;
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
