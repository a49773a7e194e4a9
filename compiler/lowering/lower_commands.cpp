// The commands of a test: in the background, under test, and at the end.
#include <fmt/core.h>

#include <ranges>

#include "compiler/lowering/lowering.hpp"

namespace tspec {
namespace {

using enum Keyword;

bool is_before_condition(const Directive& directive) {
  return directive.is(BEFORE_READY) || directive.is(BEFORE_PORT) || directive.is(BEFORE_PROBE);
}

bool awaits_line(const Directive& condition) {
  return condition.is(BEFORE_READY) || condition.is(READY);
}

}  // namespace

const Directive* Lowering::find_command() {
  const Layer* layer = layers_.nearest_with(RUN, PROG);
  if (const Directive* transcript = layers_.own().find(TRANSCRIPT)) {
    if (layer == &layers_.own())
      conflict(*layer->find(layer->has(RUN) ? RUN : PROG), *transcript,
               "keep one; a command before the transcript is a SETUP");
    return transcript;
  }
  if (!layer) {
    if (layers_.is_broken() || (is_property() && layers_.own().steps.empty())) return nullptr;
    context_.report(Code::MissingDirective, procedure_.span, "nothing is run here",
                    "add a RUN line, with no blank line above it");
    return nullptr;
  }
  const Directive* run = layer->find(RUN);
  const Directive* program = layer->find(PROG);
  if (run && program) conflict(*program, *run, "keep one; a further command is a THEN");
  return run ? run : program;
}

const Directive* Lowering::interpreter() const {
  return command_ && command_->is(PROG) ? layers_.nearest(INTERPRETER) : nullptr;
}

void Lowering::lower_program() {
  if (!interpreter()) return;
  emit<ProgramStep>(command_, [&](ProgramStep& step) {
    step.text = templates_.plain(*command_);
    for_each_formula(step, [&](const Formula& value) {
      if (value.type == kInvalid) return;
      context_.report(
          Code::UnsafeValue, value.span,
          "a value cannot be kept as data in another language's program",
          fmt::format("pass it as `ENV NAME={}`, and read that in the program", value.span.text()));
    });
  });
}

void Lowering::lower_backgrounds() {
  // A condition belongs to the BEFORE above it, or else to the block's only one.
  std::vector<std::pair<const Directive*, Directives>> backgrounds;
  for (const Layer* layer : layers_.all()) {
    const std::size_t inherited = backgrounds.size();
    Directives early;
    for (const Directive* directive : layer->directives) {
      if (directive->is(BEFORE)) backgrounds.emplace_back(directive, Directives{});
      if (!is_before_condition(*directive)) continue;
      (backgrounds.size() > inherited ? backgrounds.back().second : early).push_back(directive);
    }
    const bool has_one_owner = backgrounds.size() - inherited == 1 || backgrounds.size() == 1;
    for (const Directive* condition : early) {
      if (has_one_owner) {
        backgrounds.back().second.push_back(condition);
      } else if (!layers_.is_broken()) {
        context_.report(Code::MissingDirective, condition->span, "this belongs to no BEFORE",
                        "put it right under the BEFORE that it waits for");
      }
    }
  }
  if (const Directive* isolated = layers_.flag(NEW_PIDNS)) {
    emit<IsolateStep>(isolated);
    if (backgrounds.empty() && !layers_.is_broken()) {
      context_.report(Code::MissingDirective, isolated->span, "`NEW_PIDNS` needs a BEFORE",
                      "add one, or write `NEW_PIDNS off` in this test");
    }
  }
  std::size_t index = 0;
  for (const auto& [command, conditions] : backgrounds)
    start_background(*command, conditions, index++);
  index = 0;
  for (const auto& [command, conditions] : backgrounds)
    await_background(*command, conditions, index++);
}

void Lowering::start_background(const Directive& command, const Directives& conditions,
                                std::size_t index) {
  emit<BeforeStep>(
      &command, [&](op::BackgroundCommand& step) { step = {templates_.command(command), index}; },
      index);
  const Directive* first = nullptr;
  for (const Directive* condition : conditions) {
    if (!awaits_line(*condition)) continue;
    if (first) conflict(*condition, *first, "a command is ready at one line; keep the later one");
    first = condition;
    const auto fill = [&](op::BackgroundLine& step) {
      step = {templates_.regex(templates_.parts(*condition), *condition), index};
    };
    emit<WatchLineStep>(condition, fill, index);
  }
}

void Lowering::await_background(const Directive& command, const Directives& conditions,
                                std::size_t index) {
  for (const Directive* condition : conditions) {
    if (awaits_line(*condition)) {
      emit<AwaitLineStep>(condition, [&](op::Background& step) { step = {index}; }, index);
    } else if (condition->is(BEFORE_PORT) || condition->is(READY_PORT)) {
      const auto fill = [&](op::BackgroundPort& step) {
        step = {templates_.plain(*condition, TextForm::Port), index};
      };
      emit<AwaitPortStep>(condition, fill, index);
    } else {
      const auto fill = [&](op::BackgroundCommand& step) {
        step = {templates_.command(*condition), index};
      };
      emit<AwaitProbeStep>(condition, fill, index);
    }
  }
  if (!conditions.empty()) return;
  const auto fill = [&](op::BackgroundProgram& step) {
    step.background = index;
    const auto words = templates_.try_words(templates_.parts(command));
    if (command.is(BEFORE) && words && !words->empty())
      step = {words->front().word, words->back().word, index};
  };
  emit<AwaitProgramStep>(&command, fill, index);
}

void Lowering::lower_step(const Directive& command, const Layers& step) {
  if (const Directive* input = step.nearest(STDIN)) {
    emit<InputStep>(input, [&](InputStep& made) {
      made.text = templates_.plain(*input);
      made.is_exact = input->escaped;
      if (!input->escaped && !input->text.empty()) made.text.pieces.back().text += '\n';
    });
  }
  for (const Keyword keyword : {EXPECT_STDOUT, EXPECT_STDERR}) {
    const Directive* check = step.nearest(keyword);
    if (!check) continue;
    emit<SplitStreamsStep>(check);
    break;
  }
  const std::vector<const Step*> dialogue = lower_dialogue(command, step);
  const Directive* through = &command == command_ ? interpreter() : nullptr;
  emit_command<RunStep>(through ? *through : command);
  const Step& run = *procedure_.steps.back();
  if (through && !(needs_of(run) & kNeedsProgram)) {
    context_.report(Code::BadArgument, through->text.span(), "this never runs the program",
                    "put {{PROG}} where its text goes, or {{PROG_FILE}} for a file that holds it");
  }
  std::ranges::copy(dialogue, std::back_inserter(procedure_.steps));
  emit<AwaitExitStep>();
  lower_checks(step);
}

void Lowering::lower_ending() {
  emit<StopBackgroundStep>();
  if (needs_of_steps(all_steps(procedure_)) & kNeedsSubject) emit<StopSubjectsStep>();
  if (layers_.flag(NEW_PIDNS)) emit<EndIsolationStep>();
  // What was set up last is cleaned up first.
  for (const Layer* layer : std::views::reverse(layers_.all())) {
    for (const Directive* directive : layer->directives) {
      if (directive->is(CLEANUP) && (command_ || !is_property() || is_stateful()))
        emit_command<CleanupStep>(*directive);
    }
  }
  if (find_step<NeedStep>(procedure_.steps)) emit<ConfirmServicesStep>();
  emit<CheckLifecycleStep>();
}

}  // namespace tspec
