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

// The latest stage whose values the step may use, given how many commands ran before it.
Stage stage_of(Op op, int commands_run, int commands) {
  switch (op) {
    case Op::flaky:
    case Op::retry:
    case Op::serial:
    case Op::lock:
    case Op::require_features:
    case Op::pin_image:
    case Op::inputs:
    case Op::fingerprint:
    case Op::build: return kExpanded;
    // A variable is left out of the commands that run before it has a value.
    case Op::env: return kBeforeReady + commands;
    case Op::label:
    case Op::distinct_by:
    case Op::draw:
    case Op::assume:

    case Op::cwd: return kServicesUp;
    case Op::ready:
    case Op::after:
    case Op::program: return kBeforeReady;
    default: break;
  }
  if (phase_of(op) == Phase::Prepare) return kStarted;
  return op < Op::input ? kServicesUp : kBeforeReady + commands_run;
}

bool quotes_like_sh(const Step& shell) {
  const std::vector<std::string_view> known = {"sh",  "dash", "bash", "zsh",  "ksh",
                                               "ash", "mksh", "yash", "posh", "ksh93"};
  return std::ranges::any_of(shell.arguments, [&](const Template& word) {
    return has_values(word) ||
           std::ranges::count(known, split(word.pieces[0].text, "/").back()) > 0;
  });
}

const Formula* first_quoted_value(const Step& step) {
  for (const Template& argument : step.arguments) {
    for (const Piece& piece : argument.pieces) {
      const bool is_quoted =
          piece.insertion != Insertion::Plain && piece.insertion != Insertion::RegexAtom;
      if (is_quoted && piece.value) return piece.value;
    }
  }
  return nullptr;
}

// The last step alone may end in `cd` or `source` to test just that.
bool prepares_other_commands(Op op, bool is_last_run) {
  return op == Op::run
             ? !is_last_run
             : op == Op::setup || op == Op::build || op == Op::before || op == Op::cleanup;
}

}  // namespace

void Lowering::validate() {
  const auto& steps = procedure_.steps;
  const auto commands = static_cast<int>(std::ranges::count(steps, Op::run, &Step::op));
  const auto shell = std::ranges::find(steps, Op::shell, &Step::op);
  const bool is_foreign_shell = shell != steps.end() && !quotes_like_sh(**shell);
  const Directive* terminal = layers_.flag(TTY);
  int commands_run = 0;
  bool has_check = false;
  for (const Step* step : steps) {
    const Stage stage = stage_of(step->op, commands_run, commands);
    const auto visit = [&](const Formula& formula) {
      scope_.require_known(formula, stage, step->keyword());
      validate_needs(*step, formula);
    };
    // A build leaves out the variables that only a test has.
    if (step->op == Op::build) {
      for_each_formula({.arguments = step->arguments}, visit);
    } else {
      for_each_formula(*step, visit);
    }
    if (const Formula* value = is_foreign_shell ? first_quoted_value(*step) : nullptr) {
      context_.diagnostics.add(
          {Code::UnsafeValue, value->span, "a value cannot be kept as data in this shell",
           "pass it through ENV", (*shell)->span, "it does not quote like sh"});
    }
    const Op op = step->op;
    if (is_foreign_shell && op == Op::source) {
      context_.diagnostics.add({Code::ConflictingDirectives, step->span,
                                "this shell cannot load a SOURCE", "load it in the command",
                                (*shell)->span, "it is not like sh"});
    }
    if (terminal && (op == Op::split_streams || op == Op::keep_streams)) {
      context_.diagnostics.add({Code::ConflictingDirectives, terminal->span,
                                "a terminal has no separate stdout and stderr",
                                "check the merged output, or drop TTY", step->span,
                                "this names one"});
    }
    commands_run += static_cast<int>(op == Op::run);
    if (!is_foreign_shell && prepares_other_commands(op, commands_run == commands))
      refuse_lost_effect(*step);
    has_check |= (phase_of(op) == Phase::Check && step->span.file) || op == Op::judge_slo;
  }
  const bool is_test = is_property() || (command_ && layers_.own().head->is(NAME));
  if (has_check || !is_test || layers_.is_broken()) return;
  context_.report(
      Code::NoCheck, procedure_.span, "this test checks nothing",
      !command_ ? "add an ASSERT" : "add an EXPECT, or `RETURN_CODE 0` if success is enough");
}

void Lowering::refuse_lost_effect(const Step& step) {
  if (step.arguments.empty()) return;
  std::string script;
  for (const Piece& piece : step.arguments[0].pieces) {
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
  if (formula.needs & kNeedsBefore) {
    if (!layers_.nearest(BEFORE)) refuse("there is no BEFORE_PID without a BEFORE", "add a BEFORE");
    if (step.op == Op::cleanup && layers_.flag(NEW_PIDNS)) {
      refuse("outside the pid namespace, BEFORE_PID would name another process",
             "remove it: the BEFORE is stopped before CLEANUP runs");
    }
  }
  if ((formula.needs & kNeedsProgram) && !interpreter()) {
    refuse("PROG and PROG_FILE need a PROG with an INTERPRETER", "use them in the INTERPRETER");
  }
}

}  // namespace tspec
