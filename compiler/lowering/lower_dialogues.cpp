// The directives that act on a running command, in the order written.
#include <fmt/core.h>

#include <algorithm>

#include "base/keys.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/lowering/check_arguments.hpp"
#include "compiler/lowering/lower_lines.hpp"
#include "compiler/lowering/lowering.hpp"

namespace tspec {

using enum Keyword;

bool is_in_dialogue(const Directive& directive) {
  return directive.is(WAIT) || directive.is(SEND) || directive.is(PRESS) || directive.is(SIGNAL) ||
         directive.is(RESIZE) || directive.is(EXPECT_SCREEN);
}

bool watches_screen(const Step& assertion) {
  const Needs needs = is<ExpectTrueStep>(&assertion) ? needs_of(assertion) : 0;
  return (needs & kNeedsScreen) && !(needs & (kNeedsOutput | kNeedsExitCode | kNeedsMemory));
}

void Lowering::fill_keys(op::Words& step, const Directive& directive) {
  step.words = words_of(directive);
  for (Template& word : step.words) {
    word.form = TextForm::Key;
    if (has_values(word) || parse_key(word.outline())) continue;
    context_.report(Code::BadArgument, directive.text.span(),
                    fmt::format("{} is not a key", in_quotes(word.outline(), 40)),
                    did_you_mean(word.outline(), {kNamedKeys.begin(), kNamedKeys.end()},
                                 "write a character, Space, F1 to F12, or a name such as Enter or "
                                 "PageUp, perhaps after C-, M- or S-; SEND types text"));
  }
}

void Lowering::fill_screen(op::ScreenCheck& step, const Directive& directive, const Layers& own) {
  step.lines = lower_line_check(directive, test_scope_);
  step.scrubs = mapped(scrubs_of(own), [&](const Directive* scrub) { return scrub_step(*scrub); });
  if (!step.lines.empty() || context_.request.creates_expected_files) return;
  context_.report(Code::BadArgument, directive.span, "there are no lines to wait for",
                  "indent the screen's lines below it, or let `tspec run --update` store them");
}

// Null for a directive that is no part of the dialogue.
const Step* Lowering::dialogue_step(const Directive& directive, const Layers& own) {
  const auto text = [&](TextForm form) {
    return [&, form](op::Text& step) { step = {templates_.plain(directive, form)}; };
  };
  switch (directive.spec->keyword) {
    case WAIT:
      return make<AwaitTextStep>(
          &directive, [&](op::Pattern& step) { step = {wanted_pattern(directive, test_scope_)}; });
    case SEND:
      return make<SendTextStep>(&directive, [&](op::Input& step) {
        step = {templates_.plain(directive), directive.escaped};
      });
    case PRESS:
      return make<PressKeysStep>(&directive, [&](op::Words& step) { fill_keys(step, directive); });
    case SIGNAL: return make<SendSignalStep>(&directive, text(TextForm::Signal));
    case RESIZE: return make<ResizeStep>(&directive, text(TextForm::ScreenSize));
    case EXPECT_SCREEN:
      return make<AwaitScreenStep>(
          &directive, [&](op::ScreenCheck& step) { fill_screen(step, directive, own); });
    case ASSERT: break;
    default: return nullptr;
  }
  const Step& claim = *check_step(directive);
  if (!watches_screen(claim)) return nullptr;
  return make<AwaitTrueStep>(&directive,
                             [&](op::Condition& step) { step = *as<op::Condition>(claim); });
}

void Lowering::require_terminal(const Step& step) {
  const auto* press = as<PressKeysStep>(step);
  const auto needs_terminal = [](const Template& word) {
    const auto key = parse_key(word.outline());
    return key && !key_on_pipe(*key);
  };
  const bool is_of_terminal = is<ResizeStep, AwaitScreenStep>(&step) ||
                              (needs_of(step) & kNeedsScreen) ||
                              (press && std::ranges::any_of(press->words, needs_terminal));
  if (!is_of_terminal || layers_.flag(TTY) || layers_.is_broken()) return;
  context_.report(Code::MissingDirective, step.span, "this needs a terminal",
                  press
                      ? "add TTY; a pipe takes only characters, Enter, Tab and C-d, and SIGNAL INT"
                      : "add TTY");
}

// Refuses checks that seem to say what they cannot.
void Lowering::check_final_checks(const Directive& command, const Layers& own,
                                  const Step* last_step) {
  for (const Layer* layer : own.all()) {
    for (const Directive* check : layer->directives) {
      const bool is_check = check->is(ASSERT) ||
                            (check->spec->name.starts_with("EXPECT") && !check->is(EXPECT_STYLE));
      if (!is_check || (layer == &own.own() && dialogue_step(*check, own))) continue;
      if (check->is(ASSERT) && layers_.flag(TTY) &&
          (needs_of(*check_step(*check)) & kNeedsOutput) &&
          names_terminal_control(check->span.text())) {
        context_.report(Code::BadArgument, check->span,
                        "after a dialogue, `output` has no escape sequences or control characters",
                        "forbid them with EXPECT_NONE, or look at the screen with cell()");
      }
      if (layer == &own.own() && last_step && check->span.begin > command.span.begin &&
          check->span.begin < last_step->span.begin) {
        context_.diagnostics.add({Code::MisplacedDirective, check->span,
                                  "this is judged only once the command has ended",
                                  "move it below the last step; WAIT waits for output",
                                  last_step->span, "the last step"});
      }
    }
  }
}

std::vector<const Step*> Lowering::lower_dialogue(const Directive& command, const Layers& own) {
  std::vector<const Step*> steps;
  bool reads_screen = false;
  for (const Layer* layer : own.all()) {
    const bool has_command = std::ranges::count(layer->directives, &command) > 0;
    for (const Directive* directive : layer->directives) {
      reads_screen |= directive->is(ASSERT) && (needs_of(*check_step(*directive)) & kNeedsScreen);
      const Step* step = layer == &own.own() ? dialogue_step(*directive, own) : nullptr;
      if (!step) continue;
      steps.push_back(step);
      if (!has_command || directive->span.begin > command.span.begin) continue;
      context_.diagnostics.add({Code::MisplacedDirective, directive->span,
                                "this acts on the command above it, but there is none",
                                "move it below the command", command.span, "the command"});
    }
  }
  if (steps.empty() && !reads_screen) return steps;
  check_final_checks(command, own, steps.empty() ? nullptr : steps.back());
  if (const Directive* input = own.nearest(STDIN); input && !input->text.empty())
    context_.report(Code::ConflictingDirectives, input->span, "a dialogue has no `STDIN`",
                    "give the input with SEND and PRESS");
  emit<DialogueStep>();
  return steps;
}

}  // namespace tspec
