// Lets tspec see the errors that a command sends elsewhere, if its failure is expected. Only they
// tell an uncaught exception from the failure that is meant.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "runtime/shell/pass.hpp"

namespace tspec::bash {

bool Rewriter::Pass::may_give_expected_failure(Context context) const {
  if (context.in_job && !ends_in_wait()) return false;
  if (context.is_condition && context.must_start == MustStart::No) return false;
  return !is_early_ || context.must_start >= MustStart::IfReturned;
}

bool Rewriter::Pass::ends_in_wait() const {
  return script_.statements.back().pipelines.back().stages.back().name() == "wait";
}

// For /dev/null and files. Gives whether it has added anything.
bool Rewriter::Pass::keep_errors(const Command& command, Context context) {
  // The substitution would replace the status of a bare assignment.
  if (!command.redirects_errors || command.kind >= Command::Kind::Function ||
      (command.kind == Command::Kind::Simple && command.words.empty()))
    return false;
  const bool lasts = command.name() == "exec";
  // A transcript's function may be called by a later command.
  const bool is_expected =
      (lasts || context.in_function ? rewriter_.marks_early_commands : rewriter_.expects_failure) &&
      (lasts || may_give_expected_failure(context));
  const bool may_be_negated =
      rewriter_.has_negation_ && (lasts || context.must_start == MustStart::IfCallerDemands);
  if (!is_expected && !may_be_negated) return false;
  rewriter_.keeps_errors = true;
  insert(
      command.range.end,
      fmt::format(
          R"x( {0}>>"${{__tspec}}{2}.errors" 2>&"$(__tspec_keep_errors {0} {1:d} "{2}" && :)" {0}>&-)x",
          rewriter_.marker_descriptor_, is_expected, lasts ? "exec" : "$__tspec_number"));
  return true;
}

// For a pipe. Gives whether a stage that copies them has to follow this one.
bool Rewriter::Pass::needs_copy(std::span<const Command> stages, std::size_t position,
                                Context context) const {
  constexpr std::size_t kMostStages = 18;  // with their copies, they fit below the pid's bits
  const Range range = stages[position].range;
  return rewriter_.expects_failure && position + 1 < stages.size() &&
         stages.size() <= kMostStages && may_give_expected_failure(context) &&
         (contains(range.in(text_), "2>&1") || trim(text_.substr(range.end)).starts_with("|&"));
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
