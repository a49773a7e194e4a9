#include "runtime/attempt/settings.hpp"

#include <algorithm>

#include "grammar/strings.hpp"
#include "runtime/attempt/steps.hpp"

namespace tspec {
namespace {

bool is_named(std::string_view entry, std::string_view name) {
  return entry.starts_with(name) && entry.substr(name.size()).starts_with('=');
}

}  // namespace

std::chrono::nanoseconds Settings::helper_timeout() const {
  return std::max<std::chrono::nanoseconds>(timeout, std::chrono::seconds(1));
}

std::vector<std::string> Settings::command_line(const Template& script,
                                                Evaluator& evaluator) const {
  std::vector<std::string> line = shell;
  const auto has_line_break = [](const Piece& piece) { return contains(piece.text, "\n"); };
  if (std::ranges::any_of(script.pieces, has_line_break)) line.emplace_back("-e");
  line.emplace_back("-c");
  line.push_back(evaluator.render(script));
  // Otherwise the shell would read it as more options.
  if (line.back().starts_with('-') || line.back().starts_with('+')) line.back().insert(0, " ");
  return line;
}

std::vector<std::string> Settings::starting_environment() const {
  std::vector<std::string> environment = inherited_environment();
  if (!clean_env) return environment;
  std::erase_if(environment, [&](const std::string& entry) {
    return std::ranges::none_of(clean_env->arguments, [&](const Template& kept) {
      return is_named(entry, kept.pieces[0].text);
    });
  });
  return environment;
}

void Settings::apply_env(std::vector<std::string>& environment, Evaluator& evaluator, Stage stage,
                         Needs unmet) const {
  for (const Step* step : env) {
    for (std::size_t i = 0; i < step->arguments.size(); i += 2) {
      const Template& value = step->arguments[i + 1];
      if (value.stage() > stage || (value.needs() & unmet)) continue;
      try {
        set_variable(environment, step->arguments[i].pieces[0].text, evaluator.render(value));
      } catch (const EvaluationError&) {
        // The test may have ended before this had a value, and CLEANUP must run all the same.
        if (stage != kEnding || value.stage() < kBeforeReady) throw;
      }
    }
  }
}

void set_variable(std::vector<std::string>& environment, std::string_view name,
                  std::string_view value) {
  std::erase_if(environment, [&](const std::string& entry) { return is_named(entry, name); });
  environment.push_back(std::string(name).append("=").append(value));
}

std::optional<std::string> find_variable(const std::vector<std::string>& environment,
                                         std::string_view name) {
  for (const std::string& entry : environment) {
    if (is_named(entry, name)) return entry.substr(name.size() + 1);
  }
  return std::nullopt;
}

namespace steps {
namespace {

template <typename Field, typename Value>
bool set(Field& field, Value value) {
  field = value;
  return true;
}

}  // namespace

bool shell(Attempt& attempt, const Step& step) {
  attempt.settings.shell = attempt.texts(step);
  return true;
}

bool env(Attempt& attempt, const Step& step) {
  attempt.settings.env.push_back(&step);
  return true;
}

bool timeout(Attempt& attempt, const Step& step) {
  attempt.settings.timeout_step = &step;
  return set(attempt.settings.timeout, *parse_duration(attempt.text(step)));
}

bool ready_timeout(Attempt& attempt, const Step& step) {
  return set(attempt.settings.ready_timeout, parse_duration(attempt.text(step)));
}

bool output_limit(Attempt& attempt, const Step& step) {
  return set(attempt.settings.output_limit, *parse_size(attempt.text(step)));
}

bool localize(Attempt& attempt, const Step& step) {
  return set(attempt.settings.localize, parse_int(attempt.text(step)));
}

bool samples(Attempt& attempt, const Step& step) {
  constexpr std::int64_t kDefault = 5;
  return set(attempt.settings.samples,
             step.arguments.empty() ? kDefault : *parse_int(attempt.text(step)));
}

bool clean_env(Attempt& attempt, const Step& step) {
  for (const Template& kept : step.arguments) attempt.consult("env", kept.pieces[0].text);
  return set(attempt.settings.clean_env, &step);
}

bool cwd(Attempt& attempt, const Step& step) { return set(attempt.settings.cwd, &step); }
bool timeout_ok(Attempt& attempt, const Step& step) {
  return set(attempt.settings.timeout_ok, &step);
}
bool ready(Attempt& attempt, const Step& step) { return set(attempt.settings.ready, &step); }
bool after(Attempt& attempt, const Step& step) { return set(attempt.settings.after, &step); }
bool program(Attempt& attempt, const Step& step) { return set(attempt.settings.program, &step); }
bool ready_optional(Attempt& attempt, const Step&) {
  return set(attempt.settings.is_ready_optional, true);
}
bool terminal(Attempt& attempt, const Step&) { return set(attempt.settings.on_terminal, true); }
bool keep_streams(Attempt& attempt, const Step&) {
  return set(attempt.settings.keeps_streams, true);
}
bool measure_memory(Attempt& attempt, const Step&) {
  return set(attempt.settings.measures_memory, true);
}

// The scheduler has read these already.
bool serial(Attempt&, const Step&) { return true; }
bool lock(Attempt&, const Step&) { return true; }
bool flaky(Attempt&, const Step&) { return true; }
bool pin_image(Attempt&, const Step&) { return true; }
bool retry(Attempt&, const Step&) { return true; }
bool no_auto_retry(Attempt&, const Step&) { return true; }
bool prevent_suppression(Attempt&, const Step&) { return true; }

}  // namespace steps
}  // namespace tspec
