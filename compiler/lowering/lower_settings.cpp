// How a test's commands run: shell, environment, folder, limits and fixtures.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compiler/lowering/lowering.hpp"
#include "grammar/strings.hpp"
#include "grammar/visible.hpp"

namespace tspec {
namespace {

using enum Keyword;

constexpr int kDefaultMode = 0644;

std::optional<int> read_mode(std::string_view option) {
  constexpr std::string_view kKey = "mode=";
  unsigned mode = 0;
  if (!option.starts_with(kKey)) return std::nullopt;
  const auto [end, error] = std::from_chars(option.begin() + kKey.size(), option.end(), mode, 8);
  if (error != std::errc{} || end != option.end() || mode > 0777) return std::nullopt;
  return static_cast<int>(mode);
}

bool reads_output(const Step& step) {
  return phase_of(step.op) == Phase::Check && step.op > Op::expect_no_crash;
}

}  // namespace

void Lowering::lower_settings() {
  if (const Directive* shell = layers_.nearest(SHELL))
    procedure_.steps.push_back(shell_step(*shell));
  if (const Directive* clean = layers_.flag(CLEAN_ENV)) {
    emit(Op::clean_env, clean, 0, [&](Step& step) {
      for (std::string& name : templates_.fixed_words(*clean)) {
        if (!is_identifier(name)) {
          context_.report(Code::BadArgument, clean->text.span(),
                          fmt::format("{} is not the name of a variable", in_quotes(name)),
                          "name the variables to keep, with blanks between them");
        }
        step.arguments.push_back(literal(std::move(name)));
      }
    });
  }
  for (const Directive* env : layers_.each(ENV)) procedure_.steps.push_back(env_step(*env));
  if (const Directive* folder = layers_.nearest(CWD)) {
    emit_text(Op::cwd, folder, TextForm::Any);
  } else if (layers_.nearest(FILE)) {
    emit(Op::cwd);
  }
  lower_lifecycle();
  emit_text(Op::timeout, layers_.nearest(TIMEOUT), TextForm::Duration);
  emit_text(Op::ready_timeout, layers_.nearest(READY_TIMEOUT), TextForm::Duration);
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
    if (has_variable) {
      context_.report(
          Code::NotExpanded, directive.text.span(), "no shell expands this $",
          "use `LET name = env(\"NAME\")` and {{name}}; if it is meant, put it in '...'");
    }
    step.arguments.push_back(literal(first.substr(0, equals)));
    first.erase(0, equals + 1);
    step.arguments.push_back(std::move(value));
  }
}

// A nearer FILE takes the place of a farther one with its path.
void Lowering::lower_fixtures() {
  std::map<std::string, std::pair<const Layer*, std::size_t>> declared;
  for (const Layer* layer : layers_.all()) {
    if (!layer->has(FILE)) continue;
    for (const Directive* fixture : Layers({}, *layer).each(FILE)) {
      const Step* step =
          make(Op::file, fixture, kDefaultMode, [&](Step& made) { fill_fixture(made, *fixture); });
      if (step->arguments.empty()) continue;
      const std::string path =
          std::filesystem::path(step->arguments[0].outline()).lexically_normal();
      const auto [entry, is_new] = declared.try_emplace(path, layer, procedure_.steps.size());
      if (is_new) procedure_.steps.emplace_back();
      const Step*& place = procedure_.steps[entry->second.second];
      if (!is_new && std::exchange(entry->second.first, layer) == layer) {
        context_.diagnostics.add({Code::BadFixture, fixture->span,
                                  fmt::format("{} is declared twice", in_quotes(path)),
                                  "rename or remove one", place->span, "first declared here"});
      }
      place = step;
    }
  }
}

void Lowering::fill_fixture(Step& step, const Directive& directive) {
  const std::string& text = directive.text.value();
  std::size_t header_end = text.find('\n');
  if (directive.escaped) header_end = std::min(header_end, text.find(" \""));
  const Text header = directive.text.slice(0, header_end);
  auto words = templates_.words(scope_.expand(header, false), directive);
  const auto mode = words.size() == 2 ? read_mode(words[1].word.outline()) : kDefaultMode;
  if (words.empty() || words.size() > 2 || !mode) {
    context_.report(Code::BadArgument, header.span(), "expected a path, and perhaps a mode",
                    "write it like `FILE \"my script\" mode=755`, with its text indented below");
    return;
  }
  if (auto problem = fixture_path_problem(words[0].word.outline())) {
    context_.report(Code::BadFixture, header.span(), *problem,
                    "give a path inside {{TMP}}, without {{TMP}}");
  }
  step.number = *mode;
  step.arguments.push_back(std::move(words[0].word));
  const bool has_body = header_end != std::string::npos;
  const Text body = directive.text.slice(has_body ? header_end + 1 : text.size());
  step.arguments.push_back(templates_.plain(scope_.expand(body, directive.escaped)));
  if (has_body && !directive.escaped) step.arguments.back().pieces.back().text += '\n';
}

}  // namespace tspec
