#include "runtime/attempt/other_causes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/plan/operations.hpp"
#include "runtime/shell/missing_files.hpp"
#include "runtime/shell/reported_faults.hpp"

namespace tspec {
namespace {

constexpr std::size_t kSearchedBytes = 4096;

// An interpreter's complaint satisfies a check that something is absent, or that a stream is empty.
bool expects_output(Execution& execution, const Step& step) {
  if (const auto* snapshot = as<ExpectOutputStep>(step)) return !snapshot->text.outline().empty();
  if (const auto* assertion = as<ExpectTrueStep>(step))
    return (needs_of(step) & kNeedsOutput) != 0 &&
           !steps::holds_for_any_text(execution, *assertion);
  return is<ExpectMatchStep, ExpectLinesStep, ExpectFileStep, ExpectJsonStep, ExpectLikeStep,
            ExpectUnorderedStep>(&step) ||
         is_dialogue_check(&step);
}

bool expects_report(Execution& execution, const Step& step) {
  if (!expects_output(execution, step)) return false;
  if (needs_of(step) & kNeedsCapture) return true;
  const auto* match = as<ExpectMatchStep>(step);
  // Any report of a fault meets a search for this word.
  if (match && execution.regex(match->text).search("Error: error: ERROR\n")) return false;
  // A program may print what is expected and then die, and a traceback may quote it as source.
  const std::string words = bash::words_of_report(execution.commands.finished->outcome.output);
  if (words.empty()) return true;
  if (match) return execution.regex(match->text).search(words).has_value();
  if (const auto* lines = as<ExpectLinesStep>(step))
    return contains(words, split(trim(execution.text(lines->text)), "\n").back());
  if (const auto* assertion = as<ExpectTrueStep>(step))
    return steps::holds_for_part(execution, *assertion, bash::words_of_report);
  if (const auto* text = as<ExpectOutputStep>(step)) return text->stream != Stream::Out;
  if (const auto* file = as<ExpectFileStep>(step)) return file->stream != Stream::Out;
  const auto* patterns = as<op::LinesCheck>(step);
  return patterns && patterns->stream != Stream::Out;
}

// Of the command that `check` judges.
std::vector<const Step*> steps_beside(Execution& execution, const Step& check) {
  const std::vector<const Step*> steps = all_steps(*execution.test().procedure);
  const auto own = std::ranges::find(steps, &check);
  return {std::find_if(std::reverse_iterator(own), steps.rend(), starts_command).base(),
          std::find_if(own, steps.end(), starts_command)};
}

std::string program_of(std::string_view stage) {
  return std::filesystem::path(bash::program_among(split(trim(stage), " "))).filename();
}

// One of the usual programs that feed the one under test, or pick from its output.
bool is_filter(std::string_view stage) {
  return !contains(stage, "2>&1") &&
         is_among(program_of(stage),
                  {"awk",  "cat",  "cut",  "echo",   "egrep", "fgrep", "grep", "gunzip",
                   "gzip", "head", "jq",   "printf", "sed",   "seq",   "sort", "tail",
                   "tee",  "tr",   "true", "uniq",   "wc",    "yes",   "zcat"});
}

bool is_beside_program(const bash::Failure& failure, std::string_view script) {
  if (failure.stage == 0) return false;
  if (is_among(program_of(failure.command), {"cat", "tee"})) return true;
  // Its failure says nothing about a later program, which may be the one under test.
  const auto later = failure.stages | std::views::drop(failure.stage);
  if (!contains(failure.command, "2>&1") && !contains(script, "|&") &&
      !std::ranges::all_of(later, is_filter))
    return true;
  // Where all stages are filters, one of them is under test.
  const bool reads_errors = failure.stage > 1 && contains(script, "|&");
  return is_filter(failure.command) &&
         (reads_errors || !std::ranges::all_of(failure.stages, is_filter));
}

struct Cause {
  enum class Kind { Fault, Grep, OtherStage };

  Kind kind;
  std::string message;
};

std::optional<Cause> cause_of(const Exit& exit, std::string_view script, std::string_view output) {
  using enum Cause::Kind;
  // After a `!`, the shell itself has seen to crashes and missing programs.
  if (auto fault =
          exit.code == 0 ? bash::fault_of_code_in(output) : bash::fault_reported_in(output))
    return Cause{Fault, std::move(*fault)};
  if (!exit.failure || !is_beside_program(*exit.failure, script)) return std::nullopt;
  const std::string program = program_of(exit.failure->command);
  return Cause{
      program.ends_with("grep") ? Grep : OtherStage,
      fmt::format("it was {} that failed, and not another program of the pipeline", program)};
}

bool has_grep_matched(const bash::Failure& failure) {
  return failure.has_reader && failure.second_failure.empty() && !failure.stages.empty() &&
         program_of(failure.stages.back()).ends_with("grep");
}

bool has_negation(std::string_view script) {
  static const Regex kNegation(R"((?:^|[;&({])[ \t]*! )");
  return kNegation.search(script).has_value();
}

}  // namespace

bool is_code_of_wrapper(const Exit& exit, std::string_view script) {
  return ((exit.code == 124 || exit.code == 125) && contains(script, "timeout ")) ||
         (exit.code == 125 && contains(script, "xargs "));
}

std::optional<Finding> find_other_cause(Execution& execution, const Step& check,
                                        const FinishedCommand& ended) {
  using enum Cause::Kind;
  const std::string_view script = ended.command->script;
  if (!ended.exit.is_orderly() ||
      (ended.exit.code == 0 && !(contains(script, "! ") && has_negation(script))))
    return std::nullopt;
  std::optional<Cause> cause =
      cause_of(ended.exit, script, last_bytes(ended.outcome.output, kSearchedBytes));
  const auto is_meant_by = [&](const Step* step) {
    return (cause->kind == Fault ? expects_report : expects_output)(execution, *step);
  };
  if (!cause || std::ranges::any_of(steps_beside(execution, check), is_meant_by))
    return std::nullopt;
  const bool is_grep = cause->kind == Grep;
  return Finding{"exit-code",
                 ended.span,
                 std::move(cause->message),
                 {{"fix", is_grep ? "leave grep out, and write EXPECT or EXPECT_NONE"
                                  : "if that is the failure that you mean, EXPECT its own words"}}};
}

std::optional<std::string> other_cause_in_transcript(const Exit& exit, std::string_view command,
                                                     std::string_view output) {
  if (exit.code == 1 && exit.failure && has_grep_matched(*exit.failure))
    return "grep has found its text, and this is the code of an earlier stage";
  std::optional<Cause> cause = cause_of(exit, command, output);
  if (!cause || (cause->kind == Cause::Kind::Grep && exit.code == 1)) return std::nullopt;
  return std::move(cause->message);
}

bool is_failed_assertion(const Exit& exit, std::string_view command) {
  if (!exit.failure) return false;
  const std::string& failed = exit.failure->command;
  const std::string program = program_of(failed.empty() ? command : failed);
  return bash::is_comparison(program) || is_among(program, {"test", "[", "[["});
}

}  // namespace tspec
