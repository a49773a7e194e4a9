// How a test's commands run: shell, environment, folder and limits.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/lowering/lowering.hpp"

namespace tspec {
namespace {

bool is_output_check(const Step* step) {
  return is_dialogue_check(step) ||
         (phase_of(step->op) == Phase::Check &&
          !is<ExpectExitStep, ExpectFailureStep, ExpectNoCrashStep>(step));
}

}  // namespace

using enum Keyword;

void Lowering::lower_settings() {
  if (const Directive* shell = layers_.nearest(SHELL))
    procedure_.steps.push_back(shell_step(*shell));
  if (const Directive* clean = layers_.flag(CLEAN_ENV))
    emit<CleanEnvStep>(clean, [&](op::Names& step) { step.names = kept_variables_of(*clean); });
  for (const Directive* kept : layers_.each(KEEP_ENV))
    emit<KeepEnvStep>(kept, [&](op::Names& step) { step.names = kept_variables_of(*kept); });
  for (const Directive* env : layers_.each(ENV)) procedure_.steps.push_back(env_step(*env));
  for (const Directive* bin : layers_.each(BIN))
    emit<BinStep>(bin, [&](BinStep& step) { step.words = paths_of(*bin, SIZE_MAX); });
  for (const Directive* source : layers_.each(SOURCE))
    emit<SourceStep>(source, [&](SourceStep& step) { step.path = paths_of(*source, 1)[0]; });
  // A cram file counts on an empty folder of its own.
  const TranscriptDocument* document = layers_.own().document;
  if (!document || document->format != TranscriptFormat::Cram)
    emit_text<CwdStep>(layers_.nearest(CWD), TextForm::Any);
  lower_lifecycle();
  emit_text<TimeoutStep>(layers_.nearest(TIMEOUT), TextForm::Duration);
  emit_text<ReadyTimeoutStep>(layers_.nearest(READY_TIMEOUT), TextForm::Duration);
}

std::vector<std::string> Lowering::kept_variables_of(const Directive& directive) {
  std::vector<std::string> names = templates_.fixed_words(directive);
  for (const std::string& name : names) {
    if (is_identifier(directive.is(KEEP_ENV) ? replace_all(name, "*", "_") : name)) continue;
    context_.report(Code::BadArgument, directive.text.span(),
                    fmt::format("{} is not the name of a variable", in_quotes(name)),
                    contains(name, "=")
                        ? "set a value with ENV"
                        : "name the variables to keep, without $ and with blanks between them");
  }
  return names;
}

std::vector<Template> Lowering::words_of(const Directive& directive) {
  return mapped(templates_.words(templates_.parts(directive), directive), &WordTemplate::word);
}

// At least one, even after an error.
std::vector<Template> Lowering::paths_of(const Directive& directive, std::size_t most) {
  std::vector<Template> paths;
  for (auto& [path, has_variable] : templates_.words(templates_.parts(directive), directive)) {
    if (has_variable) refuse_variable(directive);
    paths.push_back(std::move(path));
  }
  if (!paths.empty() && paths.size() <= most) return paths;
  context_.report(Code::BadArgument, directive.text.span(),
                  most == 2 ? "expected a path, and perhaps where to copy it" : "expected one path",
                  directive.spec->advice() + ", with quotes around a path that has blanks");
  return {Template{}};
}

void Lowering::refuse_variable(const Directive& directive) {
  context_.report(Code::NotExpanded, directive.text.span(), "no shell expands this $",
                  "use `LET name = env(\"NAME\")` and {{name}}; if it is meant, put it in '...'");
}

void Lowering::lower_test_settings() {
  const auto& steps = procedure_.steps;
  const auto first_run = std::ranges::find_if(steps, starts_command);
  const auto first_end =
      std::find_if(first_run + (first_run != steps.end() ? 1 : 0), steps.end(), starts_command);
  const Needs needs = needs_of_steps(all_steps(procedure_));

  if (const Directive* allowed = layers_.flag(TIMEOUT_OK)) {
    using enum op::AtDeadline;
    const bool wants_text = std::any_of(first_run, first_end, [](const Step* step) {
      return is_output_check(step) &&
             !is<ExpectNoMatchStep, ExpectNoLinesStep, ExpectTrueStep>(step);
    });
    const op::AtDeadline output = std::none_of(first_run, first_end, is_output_check) ? Unchecked
                                  : layers_.own().find(RETURN_CODE) ? MustHaveEnded
                                  : wants_text                      ? Judged
                                                                    : JudgedUnlessSilent;
    emit<TimeoutOkStep>(
        allowed, [&](op::TimeoutOk& step) { step = {output}; }, static_cast<int>(output));
  }
  emit_text<OutputLimitStep>(layers_.nearest(OUTPUT_LIMIT), TextForm::Size);
  emit_text<LocalizeStep>(layers_.nearest(LOCALIZE_TIMESTAMPS), TextForm::Timestamp);
  if (const Directive* ready = layers_.nearest(READY)) {
    emit<ReadyStep>(ready, [&](ReadyStep& step) {
      step.regex = templates_.regex(templates_.parts(*ready), *ready);
    });
    if (const Directive* optional = layers_.flag(READY_OPTIONAL)) emit<ReadyOptionalStep>(optional);
  }
  if (const Directive* after = layers_.nearest(AFTER)) emit_command<AfterStep>(*after);
  lower_program();
  if (const Directive* terminal = layers_.flag(TTY)) {
    emit<TerminalStep>(terminal, [&](op::Terminal& step) {
      if (!terminal->text.empty()) step.size = templates_.plain(*terminal, TextForm::ScreenSize);
    });
  }
  if (needs & kNeedsStreams) emit<KeepStreamsStep>();
  const auto is_about_memory = [](const Directive* slo) {
    return !contains(slo->text.value(), "execution_time");
  };
  if ((needs & kNeedsMemory) || std::ranges::any_of(layers_.each(SLO), is_about_memory)) {
    emit<MeasureMemoryStep>();
  }
  if (const Directive* objective = layers_.nearest(SLO)) {
    const Directive* count = layers_.nearest(SAMPLES);
    emit<SamplesStep>(count ? count : objective, [&](SamplesStep& step) {
      if (count) step.count = templates_.plain(*count, TextForm::Count);
    });
  } else if (const Directive* samples = layers_.own().find(SAMPLES)) {
    context_.report(Code::MissingDirective, samples->span, "`SAMPLES` does nothing without an SLO",
                    "add an SLO, or remove it");
  }
}

const Step* Lowering::shell_step(const Directive& directive) {
  return make<ShellStep>(&directive, [&](ShellStep& step) {
    step.words = words_of(directive);
    if (!step.words.empty()) return;
    context_.refuse(directive, directive.span, "`SHELL` names no program");
  });
}

const Step* Lowering::env_step(const Directive& directive) {
  return make<EnvStep>(&directive,
                       [&](EnvStep& step) { step.variables = assignments_of(directive); });
}

std::vector<op::Assignment> Lowering::assignments_of(const Directive& directive) {
  std::vector<op::Assignment> variables;
  for (auto& [value, has_variable] : templates_.words(templates_.parts(directive), directive)) {
    std::string& first = value.pieces[0].text;
    const std::size_t equals = first.find('=');
    if (equals == 0 || equals == std::string::npos) {
      context_.report(
          Code::BadArgument, directive.text.span(),
          fmt::format("{} is not of the form NAME=value", in_quotes(value.outline(), 40)),
          "quote a value with blanks: NAME=\"a b\"");
      continue;
    }
    if (has_variable) refuse_variable(directive);
    std::string name = first.substr(0, equals);
    first.erase(0, equals + 1);
    variables.push_back({std::move(name), std::move(value)});
  }
  return variables;
}

}  // namespace tspec
