// Keeps `!` and `|| exit` from taking a command that could not start for one that has failed.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "runtime/shell/missing_files.hpp"
#include "runtime/shell/pass.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec::bash {
namespace {

// The `exit` or `return` with which it passes a failure on, or "". With 80 a transcript is skipped.
std::string_view failing_jump(const Pipeline& pipeline) {
  const Command& last = pipeline.stages.back();
  if (last.kind == Command::Kind::Group)
    return failing_jump(last.bodies[0].back().pipelines.back());
  const bool succeeds = last.words.size() > 1 && is_among(last.words[1], {"0", "80"});
  return is_among(last.name(), {"exit", "return"}) && !succeeds ? last.name() : "";
}

}  // namespace

// As one word for __tspec_report_words, those of these commands that may lack a script, if any.
std::string Rewriter::Pass::calls_of_interpreters(std::span<const Command> stages) {
  std::vector<std::string> calls;
  for (const Command& stage : stages) {
    if (may_start_interpreter(stage.words))
      calls.push_back(join(stage.words, " ", std::identity()));
  }
  return calls.empty() ? "" : replace_all(escaped(join(calls, " | ")), "\n", "\\n");
}

// These exit with 2 when they could not tell, as for a missing file.
bool Rewriter::Pass::says_no_with_one(const Command& command) {
  return is_among(program_among(command.words),
                  {"grep", "egrep", "fgrep", "diff", "cmp", "test", "["});
}

MustStart Rewriter::Pass::must_start(const Statement& statement, std::size_t position,
                                     Context context) const {
  const std::span operators = std::span(statement.operators).subspan(position);
  const auto handler =
      std::ranges::find_if(operators, [&](const Range& each) { return each.in(text_) == "||"; });
  if (handler == operators.end()) return context.must_start;
  const std::string_view jump =
      handler + 1 == operators.end() ? failing_jump(statement.pipelines.back()) : "";
  if (jump == "exit" && rewriter_.marks_early_commands && !context.is_condition && !context.in_job)
    return MustStart::Always;
  return jump.empty() ? MustStart::No : context.must_start;
}

// False if there is nothing to check.
bool Rewriter::Pass::enclose_to_check_start(std::size_t opening, std::span<const Command> stages,
                                            std::uint64_t marked, Context context) {
  if (context.must_start == MustStart::No) return false;
  const bool is_always = context.must_start == MustStart::Always;
  std::string errors;  // for each stage, the status that says so, or 0
  for (const Command& stage : stages) {
    const bool changes_folder = is_among(stage.name(), {"cd", "pushd"});
    errors += changes_folder ? '1' : says_no_with_one(stage) && !is_always ? '2' : '0';
  }
  const std::string calls = calls_of_interpreters(stages);
  if (marked == 0 && calls.empty() && errors.find_first_not_of('0') == std::string::npos)
    return false;
  enclose(opening, stages, marked, fmt::format("__tspec_check_start {:d} {}", is_always, errors),
          calls);
  return true;
}

}  // namespace tspec::bash
