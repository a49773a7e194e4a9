// What must hold of a command's output, exit code, time and memory.
#include <algorithm>

#include "compiler/lowering/check_arguments.hpp"
#include "compiler/lowering/check_streams.hpp"
#include "compiler/lowering/lowering.hpp"
#include "runtime/plan/check_options.hpp"

namespace tspec {
namespace {

using enum Keyword;

Op operation_of(const Directive& check, bool reads_expect_as_line) {
  switch (check.spec->keyword) {
    case EXPECT: return reads_expect_as_line ? Op::expect_lines : Op::expect_match;
    case EXPECT_NONE: return reads_expect_as_line ? Op::expect_no_lines : Op::expect_no_match;
    case EXPECT_REGEX_NONE: return Op::expect_no_match;
    case EXPECT_LINE: return Op::expect_lines;
    case EXPECT_OUTPUT: return Op::expect_output;
    case EXPECT_FILE: return Op::expect_file;
    case EXPECT_JSON: return Op::expect_json;
    case ASSERT: return Op::expect_true;
    default: return Op::expect_match;
  }
}

CheckOptions options_of(const PlacedCheck& check) {
  const Directive& directive = *check.directive;
  return {.stream = check.stream,
          .is_exact = is_snapshot(directive) && directive.escaped,
          .forbids_text = directive.is(EXPECT_NONE)};
}

void require_snapshot_for_scrub(Context& context, const Layers& step) {
  const auto has_snapshot = [](const Layer& layer) {
    return layer.has(EXPECT_OUTPUT) || layer.has(EXPECT_FILE) || layer.has(EXPECT_JSON);
  };
  const Directive* scrub = step.own().find(SCRUB);
  if (!scrub || std::ranges::any_of(step.own().steps, has_snapshot) ||
      std::ranges::any_of(step.all(), [&](const Layer* layer) { return has_snapshot(*layer); }))
    return;
  context.report(Code::MissingDirective, scrub->span, "`SCRUB` has no snapshot to act on",
                 "it applies only to EXPECT_OUTPUT, EXPECT_FILE and EXPECT_JSON");
}

// The command below `assertion` in its own block, which a reader expects to run after it.
const Directive* command_below(const Directive& assertion, const Layers& step) {
  for (const Layer* layer : step.all()) {
    const Directives& directives = layer->directives;
    const auto place = std::ranges::find(directives, &assertion);
    const bool has_command = layer->has(RUN) || layer->has(PROG);
    const auto command = std::find_if(place, directives.end(), [&](const Directive* each) {
      return has_command ? each->is(RUN) || each->is(PROG) : each->is(SETUP) || each->is(BEFORE);
    });
    if (command != directives.end()) return *command;
  }
  return nullptr;
}

void refuse_precondition(Context& context, const Step& check, const Directive& assertion,
                         const Layers& step) {
  if (!check.formula || check.formula->type != kBool || check.formula->stage >= kFirstResult)
    return;
  const Directive* command = command_below(assertion, step);
  if (!command) return;
  context.diagnostics.add(
      {Code::MisplacedDirective, assertion.span,
       fmt::format("this looks like a precondition, but would be judged after the {}",
                   command->spec->name),
       "move it below; for a precondition write `SETUP test ...`, or ASSUME in a property",
       command->span, "this runs first"});
}

// Captures are made before the checks that use them.
int rank(const Step& check) {
  if (check.op != Op::expect_match) return 2;
  return needs_of(check) & kNeedsCapture ? 1 : 0;
}

}  // namespace

// The step's command is the last that was emitted.
void Lowering::lower_checks(const Layers& step) {
  const std::vector<PlacedCheck> placed = checks_of(test_scope_, layers_, step);
  const auto chooser = std::ranges::find_if(placed, [](const PlacedCheck& check) {
    return check.chosen_by && check.stream != Stream::Both;
  });
  if (chooser != placed.end()) {
    procedure_.steps.insert(procedure_.steps.end() - 1,
                            make(Op::split_streams, chooser->chosen_by, 0, {}));
  }

  if (!layers_.is_broken()) require_snapshot_for_scrub(context_, step);
  Directives scrubs = layers_.each(SCRUB);
  if (&step != &layers_) std::ranges::copy(step.each(SCRUB), std::back_inserter(scrubs));
  for (const Directive* scrub : scrubs) {
    emit(Op::scrub, scrub, 0, [&](Step& made) { fill_check(made, *scrub, test_scope_); });
  }

  std::vector<const Step*> checks;
  for (const PlacedCheck& check : placed) {
    const Directive& directive = *check.directive;
    const Op op = operation_of(directive, test_scope_.reads_expect_as_line);
    checks.push_back(make(op, &directive, options_of(check).number(),
                          [&](Step& made) { fill_check(made, directive, test_scope_); }));
    if (op == Op::expect_true) refuse_precondition(context_, *checks.back(), directive, step);
    if (op == Op::expect_file || op == Op::expect_json)
      require_expected_file(*checks.back(), directive, test_scope_, procedure_);
  }
  lower_exit_check(step, checks);
  for (int turn = 0; turn <= 2; ++turn) {
    std::ranges::copy_if(checks, std::back_inserter(procedure_.steps),
                         [&](const Step* check) { return rank(*check) == turn; });
  }
}

void Lowering::lower_exit_check(const Layers& step, std::span<const Step* const> other_checks) {
  const Layer* layer = step.nearest_with(RETURN_CODE, WILL_FAIL);
  const Directive* code = layer ? layer->find(RETURN_CODE) : nullptr;
  const Directive* failure = layer ? layer->find(WILL_FAIL) : nullptr;
  if (failure && failure->is_off()) failure = nullptr;
  const auto asserts_exit_code = [](const Step* check) {
    return check->formula && (check->formula->needs & kNeedsExitCode);
  };
  if (code) {
    emit_text(Op::expect_exit, code, TextForm::ExitCode);
    if (failure && parse_int(procedure_.steps.back()->arguments[0].outline()) == 0) {
      conflict(*code, *failure, "keep one");
    }
  }
  if (failure) emit(Op::expect_failure, failure);
  if (code || failure) return;
  emit(std::ranges::any_of(other_checks, asserts_exit_code) ? Op::expect_no_crash
                                                            : Op::expect_exit);
}

const Step* Lowering::check_step(const Directive& directive) {
  return make(operation_of(directive, test_scope_.reads_expect_as_line), &directive, 0,
              [&](Step& step) { fill_check(step, directive, test_scope_); });
}

// For each metric the nearest block decides, so that a test can relax its suite's objective.
void Lowering::lower_objectives() {
  std::map<std::string_view, std::pair<const Layer*, const Directive*>> chosen;
  for (const Layer* layer : layers_.all()) {
    for (const Directive* directive : layer->directives) {
      if (!directive->is(SLO)) continue;
      auto& [holder, objective] = chosen[defined_name(*directive)];
      if (holder == layer) conflict(*directive, *objective, "keep one SLO for each metric");
      holder = layer;
      objective = directive;
    }
  }
  for (const auto& entry : chosen)
    emit_text(Op::judge_slo, entry.second.second, TextForm::Objective);
}

}  // namespace tspec
