// How a test's commands run: shell, environment, folder and limits.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/lowering/lowering.hpp"

namespace tspec {
namespace {

using enum Keyword;

bool reads_output(const Step& step) {
  return phase_of(step.op) == Phase::Check && step.op > Op::expect_no_crash;
}

}  // namespace

void Lowering::lower_settings() {
  if (const Directive* shell = layers_.nearest(SHELL))
    procedure_.steps.push_back(shell_step(*shell));
  if (const Directive* clean = layers_.flag(CLEAN_ENV)) lower_kept_variables(Op::clean_env, *clean);
  for (const Directive* kept : layers_.each(KEEP_ENV)) lower_kept_variables(Op::keep_env, *kept);
  for (const Directive* env : layers_.each(ENV)) procedure_.steps.push_back(env_step(*env));
  for (const Directive* bin : layers_.each(BIN))
    emit(Op::bin, bin, 0, [&](Step& step) { fill_paths(step, *bin, SIZE_MAX); });
  for (const Directive* source : layers_.each(SOURCE))
    emit(Op::source, source, 0, [&](Step& step) { fill_paths(step, *source, 1); });
  emit_text(Op::cwd, layers_.nearest(CWD), TextForm::Any);
  lower_lifecycle();
  emit_text(Op::timeout, layers_.nearest(TIMEOUT), TextForm::Duration);
  emit_text(Op::ready_timeout, layers_.nearest(READY_TIMEOUT), TextForm::Duration);
}

void Lowering::lower_kept_variables(Op op, const Directive& directive) {
  emit(op, &directive, 0, [&](Step& step) {
    for (std::string& name : templates_.fixed_words(directive)) {
      if (!is_identifier(op == Op::keep_env ? replace_all(name, "*", "_") : name)) {
        context_.report(Code::BadArgument, directive.text.span(),
                        fmt::format("{} is not the name of a variable", in_quotes(name)),
                        contains(name, "=")
                            ? "set a value with ENV"
                            : "name the variables to keep, without $ and with blanks between them");
      }
      step.arguments.push_back(literal(std::move(name)));
    }
  });
}

void Lowering::fill_paths(Step& step, const Directive& directive, std::size_t most) {
  for (auto& [path, has_variable] : templates_.words(templates_.parts(directive), directive)) {
    if (has_variable) refuse_variable(directive);
    step.arguments.push_back(std::move(path));
  }
  if (step.arguments.empty() || step.arguments.size() > most) {
    context_.report(
        Code::BadArgument, directive.text.span(),
        most == 2 ? "expected a path, and perhaps where to copy it" : "expected one path",
        directive.spec->advice() + ", with quotes around a path that has blanks");
  }
}

void Lowering::refuse_variable(const Directive& directive) {
  context_.report(Code::NotExpanded, directive.text.span(), "no shell expands this $",
                  "use `LET name = env(\"NAME\")` and {{name}}; if it is meant, put it in '...'");
}

void Lowering::lower_test_settings() {
  const auto& steps = procedure_.steps;
  const auto first_run = std::ranges::find(steps, Op::run, &Step::op);
  const auto first_end = first_run == steps.end()
                             ? first_run
                             : std::ranges::find(first_run + 1, steps.end(), Op::run, &Step::op);
  const bool judges_output =
      std::any_of(first_run, first_end, [](const Step* step) { return reads_output(*step); });
  const Needs needs = needs_of_steps(steps);

  if (const Directive* allowed = layers_.flag(TIMEOUT_OK))
    emit(Op::timeout_ok, allowed, judges_output);
  emit_text(Op::output_limit, layers_.nearest(OUTPUT_LIMIT), TextForm::Size);
  emit_text(Op::localize, layers_.nearest(LOCALIZE_TIMESTAMPS), TextForm::Timestamp);
  if (const Directive* ready = layers_.nearest(READY)) {
    emit(Op::ready, ready, 0, [&](Step& step) {
      step.arguments.push_back(templates_.regex(templates_.parts(*ready), *ready));
    });
    if (const Directive* optional = layers_.flag(READY_OPTIONAL))
      emit(Op::ready_optional, optional);
  }
  if (const Directive* after = layers_.nearest(AFTER)) emit_command(Op::after, *after);
  lower_program();
  if (const Directive* terminal = layers_.flag(TTY)) emit(Op::terminal, terminal);
  if (needs & kNeedsStreams) emit(Op::keep_streams);
  const auto is_about_memory = [](const Directive* slo) {
    return !contains(slo->text.value(), "execution_time");
  };
  if ((needs & kNeedsMemory) || std::ranges::any_of(layers_.each(SLO), is_about_memory)) {
    emit(Op::measure_memory);
  }
  if (const Directive* objective = layers_.nearest(SLO)) {
    emit(Op::samples, objective);
    emit_text(Op::samples, layers_.nearest(SAMPLES), TextForm::Count);
  } else if (const Directive* samples = layers_.own().find(SAMPLES)) {
    context_.report(Code::MissingDirective, samples->span, "`SAMPLES` does nothing without an SLO",
                    "add an SLO, or remove it");
  }
}

const Step* Lowering::shell_step(const Directive& directive) {
  return make(Op::shell, &directive, 0, [&](Step& step) {
    for (WordTemplate& each : templates_.words(templates_.parts(directive), directive)) {
      step.arguments.push_back(std::move(each.word));
    }
    if (!step.arguments.empty()) return;
    context_.report(Code::BadArgument, directive.span, "`SHELL` names no program",
                    directive.spec->advice());
  });
}

const Step* Lowering::env_step(const Directive& directive) {
  return make(Op::env, &directive, 0, [&](Step& step) { fill_assignments(step, directive); });
}

void Lowering::fill_assignments(Step& step, const Directive& directive) {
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
    step.arguments.push_back(literal(first.substr(0, equals)));
    first.erase(0, equals + 1);
    step.arguments.push_back(std::move(value));
  }
}

}  // namespace tspec
