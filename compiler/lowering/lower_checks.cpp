// What must hold of a command's output, exit code, time and memory.
#include <algorithm>

#include "compiler/lowering/check_arguments.hpp"
#include "compiler/lowering/lower_lines.hpp"
#include "compiler/lowering/lowering.hpp"
#include "compiler/lowering/self_comparison.hpp"

namespace tspec {
namespace {

using enum Keyword;

void require_snapshot_for_scrub(Context& context, const Layers& step) {
  const auto has_snapshot = [](const Layer& layer) {
    return layer.has(TRANSCRIPT) || layer.has(EXPECT_SCREEN) ||
           std::ranges::any_of(layer.directives, [](const Directive* each) {
             return is_snapshot(*each) || each->is(EXPECT_TREE);
           });
  };
  const Directive* scrub = step.own().find(SCRUB);
  if (!scrub || std::ranges::any_of(step.own().steps, has_snapshot) ||
      std::ranges::any_of(step.all(), [&](const Layer* layer) { return has_snapshot(*layer); }))
    return;
  context.report(Code::MissingDirective, scrub->span, "`SCRUB` has no snapshot to act on",
                 "it applies only to checks of the whole output, such as EXPECT_OUTPUT");
}

// The command below `assertion` in its own block, which a reader expects to run after it.
const Directive* command_below(const Directive& assertion, const Layers& step) {
  for (const Layer* layer : step.all()) {
    const Directives& directives = layer->directives;
    const auto place = std::ranges::find(directives, &assertion);
    const bool has_command = layer->has(RUN) || layer->has(PROG) || layer->has(TRANSCRIPT);
    const auto command = std::find_if(place, directives.end(), [&](const Directive* each) {
      return has_command ? each->is(RUN) || each->is(PROG) || each->is(TRANSCRIPT)
                         : each->is(SETUP) || each->is(BEFORE);
    });
    if (command != directives.end()) return *command;
  }
  return nullptr;
}

void refuse_precondition(Context& context, const Formula* claim, const Directive& assertion,
                         const Layers& step) {
  if (!claim || claim->type != kBool || claim->stage >= kFirstResult) return;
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
  if (!is<ExpectMatchStep, ExpectLikeStep, ExpectUnorderedStep>(&check)) return 2;
  return needs_of(check) & kNeedsCapture ? 1 : 0;
}

}  // namespace

Directives Lowering::scrubs_of(const Layers& step) const {
  Directives scrubs = layers_.each(SCRUB);
  if (&step != &layers_)
    std::ranges::copy(Layers({}, step.own()).each(SCRUB), std::back_inserter(scrubs));
  return scrubs;
}

const Step* Lowering::scrub_step(const Directive& directive) {
  return make<ScrubStep>(&directive,
                         [&](ScrubStep& made) { fill_scrub(made, directive, test_scope_); });
}

void Lowering::lower_checks(const Layers& step) {
  std::vector<PlacedCheck> placed = checks_of(test_scope_, layers_, step);
  // The stream that a transcript shows is all its output.
  for (PlacedCheck& check : placed) {
    if (&step == &layers_ && has_transcript() &&
        check.stream == stream_of_test(test_scope_, layers_))
      check.stream = Stream::Both;
  }
  const auto chooser = std::ranges::find_if(placed, [](const PlacedCheck& check) {
    return check.chosen_by && check.stream != Stream::Both;
  });
  if (chooser != placed.end()) {
    procedure_.steps.insert(
        std::ranges::find_if(procedure_.steps.rbegin(), procedure_.steps.rend(), starts_command)
                .base() -
            1,
        make<SplitStreamsStep>(chooser->chosen_by, [](Step&) {}));
  }

  if (!layers_.is_broken()) require_snapshot_for_scrub(context_, step);
  for (const Directive* scrub : scrubs_of(step)) procedure_.steps.push_back(scrub_step(*scrub));

  std::vector<const Step*> checks;
  for (const PlacedCheck& check : placed) {
    const Directive& directive = *check.directive;
    const Step& made = *check_step(directive, check.stream);
    if (watches_screen(made) && std::ranges::count(step.own().directives, &directive) > 0) continue;
    checks.push_back(&made);
    refuse_output_as_expected(made, check.stream, context_);
    if (const auto* claim = as<ExpectTrueStep>(made))
      refuse_precondition(context_, claim->condition, directive, step);
    if (directive.is(EXPECT_FILE) || directive.is(EXPECT_JSON))
      require_expected_file(as<op::FileCheck>(made)->path, directive, test_scope_, procedure_);
  }
  &step == &layers_&& has_transcript() ? emit<ExpectTranscriptStep>(command_)
                                       : lower_exit_check(step, checks);
  for (int turn = 0; turn <= 2; ++turn) {
    std::ranges::copy_if(checks, std::back_inserter(procedure_.steps),
                         [&](const Step* check) { return rank(*check) == turn; });
  }
}

void Lowering::lower_exit_check(const Layers& step, Steps other_checks) {
  const Layer* layer = step.nearest_with(RETURN_CODE, WILL_FAIL);
  const Directive* code = layer ? layer->find(RETURN_CODE) : nullptr;
  const Directive* failure = layer ? layer->find(WILL_FAIL) : nullptr;
  if (failure && failure->is_off()) failure = nullptr;
  const auto asserts_exit_code = [](const Step* check) {
    return is<ExpectTrueStep>(check) && (needs_of(*check) & kNeedsExitCode);
  };
  if (code) {
    emit_text<ExpectExitStep>(code, TextForm::ExitCode);
    if (failure && parse_int(as<ExpectExitStep>(*procedure_.steps.back())->code->outline()) == 0) {
      conflict(*code, *failure, "keep one");
    }
  }
  if (failure) emit<ExpectFailureStep>(failure);
  if (code || failure) return;
  std::ranges::any_of(other_checks, asserts_exit_code) ? emit<ExpectNoCrashStep>()
                                                       : emit<ExpectExitStep>();
}

const Step* Lowering::check_step(const Directive& directive, Stream stream) {
  // Tests that inherit a check share its step only if they read the same stream.
  const auto variant = static_cast<std::size_t>(stream);
  const auto regex = [&](op::TextCheck& step) {
    step = {wanted_pattern(directive, test_scope_), stream};
  };
  const auto no_regex = [&](op::NoMatchCheck& step) {
    step = {templates_.regex(templates_.parts(directive), directive), stream,
            directive.is(EXPECT_NONE)};
    check_forbidden_text(step.regex, true, directive, test_scope_);
  };
  const auto lines = [&](op::TextCheck& step) {
    step = {wanted_lines(directive, test_scope_), stream};
    if (is_negative(directive)) check_forbidden_text(step.text, false, directive, test_scope_);
  };
  const auto snapshot = [&](op::SnapshotCheck& step) {
    const Fragments fragments = directive.escaped
                                    ? parse_quoted(directive.text, context_.diagnostics)
                                    : parse_plain(directive.text);
    step = {templates_.plain(scope_.expand(fragments)), stream, directive.escaped};
    step.written = written_form(fragments, step.text, scope_);
  };
  const auto file = [&](op::FileCheck& step) {
    step = {templates_.plain(directive), stream, directive.escaped};
  };
  const auto patterns = [&](op::LinesCheck& step) {
    step = {lower_line_check(directive, test_scope_), stream};
  };
  const auto claim = [&](op::Condition& step) { step = {condition_of(directive, test_scope_)}; };
  const bool is_line = test_scope_.reads_expect_as_line;
  if (directive.is(EXPECT_LINE) || (is_line && directive.is(EXPECT)))
    return make<ExpectLinesStep>(&directive, lines, variant);
  if (is_line && directive.is(EXPECT_NONE))
    return make<ExpectNoLinesStep>(&directive, lines, variant);
  if (is_negative(directive)) return make<ExpectNoMatchStep>(&directive, no_regex, variant);
  switch (directive.spec->keyword) {
    case EXPECT_OUTPUT: return make<ExpectOutputStep>(&directive, snapshot, variant);
    case EXPECT_FILE: return make<ExpectFileStep>(&directive, file, variant);
    case EXPECT_JSON: return make<ExpectJsonStep>(&directive, file, variant);
    case EXPECT_LIKE: return make<ExpectLikeStep>(&directive, patterns, variant);
    case EXPECT_UNORDERED: return make<ExpectUnorderedStep>(&directive, patterns, variant);
    case EXPECT_TREE:
      return make<ExpectTreeStep>(&directive,
                                  [&](op::TreeCheck& step) { fill_tree(step, directive); });
    case ASSERT: return make<ExpectTrueStep>(&directive, claim);
    case EXPECT:
    case EXPECT_REGEX:
    case EXPECT_STDOUT:
    case EXPECT_STDERR: return make<ExpectMatchStep>(&directive, regex, variant);
    default: throw std::logic_error("check_step() does not know this directive");
  }
}

void Lowering::fill_tree(op::TreeCheck& step, const Directive& directive) {
  const std::vector<Template> paths = paths_of(directive, SIZE_MAX);
  step = {paths.front(), paths.back()};
  if (paths.size() == 2 || paths[0].pieces.empty()) return;
  context_.refuse(directive, directive.text.span(),
                  "expected a folder, and the golden one to compare it with");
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
    emit_text<JudgeSloStep>(entry.second.second, TextForm::Objective);
}

}  // namespace tspec
