// Rules about a procedure as a whole, which no single step can see.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "compiler/lowering/lowering.hpp"
#include "compiler/lowering/shell_commands.hpp"
#include "compiler/lowering/shell_places.hpp"

namespace tspec {
namespace {

using enum Keyword;

bool quotes_like_sh(const ShellStep& shell) {
  const std::vector<std::string_view> known = {"sh",  "dash", "bash", "zsh",  "ksh",
                                               "ash", "mksh", "yash", "posh", "ksh93"};
  return std::ranges::any_of(shell.words, [&](const Template& word) {
    return has_values(word) ||
           std::ranges::count(known, split(word.pieces[0].text, "/").back()) > 0;
  });
}

const Formula* first_quoted_value(const Step& step) {
  for (const Template& argument : texts_of(step)) {
    for (const Piece& piece : argument.pieces) {
      const bool is_quoted =
          piece.insertion != Insertion::Plain && piece.insertion != Insertion::RegexAtom;
      if (is_quoted && piece.value) return piece.value;
    }
  }
  return nullptr;
}

bool is_check(const Step* step) {
  return (phase_of(step->op) == Phase::Check && step->span.file) || is<JudgeSloStep>(step) ||
         is_dialogue_check(step);
}

// Null unless later commands rely on this one. The last step alone may end in `cd` or `source`, to
// test just that.
const Template* preparing_command(const Step& step, bool is_last_run) {
  if (const auto* build = as<BuildStep>(step)) return &build->command;
  if (const auto* run = as<RunStep>(step)) return is_last_run ? nullptr : &run->command;
  return is<SetupStep, BeforeStep, CleanupStep>(&step) ? command_of(step) : nullptr;
}

}  // namespace

void Lowering::refuse_for_foreign_shell(const Step& step, const Step& shell) {
  if (const Formula* value = first_quoted_value(step)) {
    context_.diagnostics.add({Code::UnsafeValue, value->span,
                              "a value cannot be kept as data in this shell", "pass it through ENV",
                              shell.span, "it does not quote like sh"});
  }
  if (is<SourceStep>(&step)) {
    context_.diagnostics.add({Code::ConflictingDirectives, step.span,
                              "this shell cannot load a SOURCE", "load it in the command",
                              shell.span, "it is not like sh"});
  }
  if (is<TranscriptStep>(&step)) {
    context_.diagnostics.add({Code::ConflictingDirectives, step.span,
                              "this shell cannot run a transcript", "name one that is like sh",
                              shell.span, "it is not"});
  }
}

void Lowering::validate() {
  const auto& steps = procedure_.steps;
  const auto commands = static_cast<int>(std::ranges::count_if(steps, starts_command));
  const auto* shell = find_step<ShellStep>(property_ ? property_->steps : steps);
  const bool is_foreign_shell = shell && !quotes_like_sh(*shell);
  const Directive* terminal = layers_.flag(TTY);
  int commands_run = 0;
  for (const Step* step : steps) {
    // A transcript's later lines may use the groups of its earlier ones.
    commands_run += static_cast<int>(is<TranscriptStep>(step));
    const Stage values = latest_stage_of(step->op);
    const Stage stage = values < kBackgroundsUp
                            ? values
                            : kBackgroundsUp + (values == kEnding ? commands : commands_run);
    const auto visit = [&](const Formula& formula) {
      scope_.require_known(formula, stage, step->keyword());
      validate_needs(*step, formula);
    };
    // A build leaves out the variables that only a test has.
    if (const auto* build = as<BuildStep>(*step)) {
      BuildStep alone = *build;
      alone.settings.clear();
      for_each_formula(alone, visit);
    } else {
      for_each_formula(*step, visit);
    }
    if (is_foreign_shell) refuse_for_foreign_shell(*step, *shell);
    const bool is_of_transcript =
        has_transcript() && is<SplitStreamsStep>(step) && commands_run == 0;
    const bool reads_its_streams =
        has_transcript() && commands_run == 1 && (needs_of(*step) & kNeedsStreams);
    if (is_of_transcript || reads_its_streams) {
      context_.diagnostics.add({Code::ConflictingDirectives, step->span,
                                "a transcript has no separate stdout and stderr",
                                "redirect one in the command, or use RUN", command_->keyword,
                                "this merges them"});
    }
    if (terminal && is<SplitStreamsStep, KeepStreamsStep>(step)) {
      context_.diagnostics.add({Code::ConflictingDirectives, terminal->span,
                                "a terminal has no separate stdout and stderr",
                                "check the merged output, or drop TTY", step->span,
                                "this names one"});
    }
    commands_run += static_cast<int>(is<RunStep>(step));
    const Template* command = preparing_command(*step, commands_run == commands && !property_);
    if (command && !is_foreign_shell) refuse_lost_effect(*step, *command);
    require_terminal(*step);
  }
  const bool is_test = is_property() || (command_ && layers_.own().head->is(NAME));
  if (property_ || !is_test || std::ranges::any_of(all_steps(procedure_), is_check) ||
      layers_.is_broken())
    return;
  context_.report(
      Code::NoCheck, procedure_.span, "this test checks nothing",
      !command_ ? "add an ASSERT" : "add an EXPECT, or `RETURN_CODE 0` if success is enough");
}

void Lowering::refuse_lost_effect(const Step& step, const Template& command) {
  std::string script;
  for (const Piece& piece : command.pieces) {
    script += piece.text;
    if (piece.value) script += kHole;
  }
  const auto lost = find_lost_effect(script);
  if (!lost) return;
  context_.report(Code::NoEffect, step.span,
                  fmt::format("this {} has no effect on later commands: each starts in a new shell",
                              lost->command),
                  fmt::format("{}; to run it only to see if it works, put it in ( )", lost->fix));
}

void Lowering::validate_needs(const Step& step, const Formula& formula) {
  const Span name = context_.program.routines[formula.id].latest;
  const auto refuse = [&](const char* message, const char* fix) {
    if (!layers_.is_broken()) context_.report(Code::NotKnownYet, name, message, fix);
  };
  if (is<TranscriptStep>(&step) && (formula.needs & (kNeedsOutput | kNeedsExitCode | kNeedsMemory)))
    refuse("a transcript has no result while it runs", "use a named group, or an ASSERT below it");
  if (formula.needs & kNeedsBefore) {
    if (!layers_.nearest(BEFORE)) refuse("there is no BEFORE_PID without a BEFORE", "add a BEFORE");
    if (is<CleanupStep>(&step) && layers_.flag(NEW_PIDNS)) {
      refuse("outside the pid namespace, BEFORE_PID would name another process",
             "remove it: the BEFORE is stopped before CLEANUP runs");
    }
  }
  if ((formula.needs & kNeedsProgram) && !interpreter()) {
    refuse("PROG and PROG_FILE need a PROG with an INTERPRETER", "use them in the INTERPRETER");
  }
}

}  // namespace tspec
