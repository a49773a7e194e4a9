#include "runtime/attempt/settings.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/attempt/variables.hpp"

namespace tspec {
namespace {

constexpr std::size_t kLongestSource = std::size_t{16} << 20;

bash::SourcedFile read_source(const Step& step, Attempt& attempt) {
  const std::string path = path_from(attempt.place.world.root, attempt.text(step));
  attempt.consult("file", path);
  try {
    std::string text = read_file(path, kLongestSource);
    // bash would take these for parts of words.
    if (text.starts_with("\xEF\xBB\xBF") || text.substr(0, text.find('\n')).ends_with('\r')) {
      throw std::runtime_error(
          path + " has CRLF line ends or a byte order mark; save it with LF and without one");
    }
    return {path, std::move(text)};
  } catch (const std::runtime_error& error) {
    throw EvaluationError(error.what(), step.span);
  }
}

// A broken program would be passed over, and an installed one of its name tested instead.
void require_no_broken_program(const std::string& folder, std::string_view script,
                               const std::string& later_path, Span span) {
  namespace fs = std::filesystem;
  std::error_code absent;
  const auto is_program = [&](const fs::path& path) {
    return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path, absent);
  };
  for (const std::string& word : relative_words(script)) {
    const fs::path own = fs::path(folder) / word;
    if (contains(word, "/") || !fs::exists(fs::symlink_status(own, absent)) ||
        access(own.c_str(), X_OK) == 0)
      continue;
    for (const std::string_view later : split(later_path, ":")) {
      if (!is_program(fs::path(later) / word)) continue;
      throw EvaluationError(fmt::format("{} cannot be executed, so {}/{} would run in its place",
                                        own.native(), later, word),
                            span);
    }
  }
}

}  // namespace

std::chrono::nanoseconds Settings::helper_timeout() const {
  return std::max<std::chrono::nanoseconds>(timeout, std::chrono::seconds(1));
}

void Settings::adopt(const Step& setting, Attempt& attempt) {
  switch (setting.op) {
    case Op::shell: shell = attempt.texts(setting); return;
    case Op::env: env.push_back(&setting); return;
    case Op::cwd: cwd = &setting; return;
    case Op::bin: bin.push_back(&setting); return;
    case Op::source: sources.push_back(&setting); return;
    case Op::clean_env: clean_env = &setting; break;
    case Op::keep_env: break;
    default: return;
  }
  for (std::string& pattern : attempt.texts(setting)) {
    if (!contains(pattern, "*")) attempt.consult("env", pattern);
    kept_variables.push_back(std::move(pattern));
  }
}

Settings Settings::nested_in(const Step& step, Attempt& attempt) {
  Settings settings;
  for (const Step* setting : step.nested) settings.adopt(*setting, attempt);
  return settings;
}

ShellInvocation Settings::invocation(const Template& script, Attempt& attempt) const {
  ShellInvocation made{attempt.evaluator.render(script)};
  for (const Step* source : sources) made.sourced.push_back(read_source(*source, attempt));
  if (shell.empty()) return made;

  std::vector<std::string>& line = made.launch.arguments = shell;
  const auto has_line_break = [](const Piece& piece) { return contains(piece.text, "\n"); };
  if (std::ranges::any_of(script.pieces, has_line_break)) line.emplace_back("-e");
  line.emplace_back("-c");
  std::string& text = line.emplace_back();
  for (const bash::SourcedFile& file : made.sourced)
    text += ". " + quote_for_shell(file.path) + "; ";
  // Otherwise the shell would read it as more options.
  if (made.script.starts_with('-') || made.script.starts_with('+')) text += ' ';
  text += made.script;
  return made;
}

bool Settings::keeps(std::string_view name) const {
  return std::ranges::any_of(
      kept_variables, [&](const std::string& pattern) { return matches_variable(pattern, name); });
}

std::vector<std::string> Settings::test_variables(const Workplace& place) const {
  std::vector<std::string> variables;
  for (const std::string& entry : place.default_variables) {
    const std::string_view name = variable_name(entry);
    // A kept locale, time zone or shell is the user's, also where the user has set none.
    const bool is_users = (name == "LANG" || name == "TZ" || name == "SHELL") && keeps(name);
    if (!is_users && (!clean_env || name == "GIT_CEILING_DIRECTORIES")) variables.push_back(entry);
  }
  if (kept_variables.empty()) return variables;
  for (const std::string& entry : users_variables()) {
    const std::string_view name = variable_name(entry);
    if (keeps(name) && !find_variable(variables, name)) variables.push_back(entry);
  }
  return variables;
}

std::vector<std::string> Settings::probe_variables() const {
  std::vector<std::string> variables = users_variables();
  std::erase_if(variables, [&](const std::string& entry) {
    return clean_env && !keeps(variable_name(entry));
  });
  return variables;
}

void Settings::check_bin(const ShellInvocation& invocation, Attempt& attempt) const {
  if (bin.empty()) return;
  std::size_t folders = 0;
  for (const Step* step : bin) folders += step->arguments.size();
  std::string path = find_variable(invocation.launch.environment, "PATH").value_or("");
  for (; folders > 0 && attempt.stage != kEnding; --folders) {
    const std::string folder = path.substr(0, path.find(':'));
    path.erase(0, folder.size() + 1);
    require_no_broken_program(folder, invocation.script, path, bin.back()->span);
  }
}

void Settings::apply_bin(std::vector<std::string>& environment, Attempt& attempt,
                         bool must_exist) const {
  for (const Step* step : bin) {
    std::string path;
    for (const std::string& written : attempt.texts(*step)) {
      const std::string folder =
          std::filesystem::path(path_from(attempt.place.world.root, written)).lexically_normal();
      if (written.empty() || contains(folder, ":"))
        throw EvaluationError(
            fmt::format("PATH cannot hold {}", in_quotes(written.empty() ? "" : folder)),
            step->span);
      // Otherwise an installed program of the same name would be tested.
      if (must_exist && !std::filesystem::is_directory(folder))
        throw EvaluationError("there is no folder " + folder, step->span);
      path += folder + ":";
    }
    set_variable(
        environment, "PATH",
        path + find_variable(environment, "PATH").value_or("/usr/local/bin:/usr/bin:/bin"));
  }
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

namespace steps {
namespace {

template <typename Field, typename Value>
bool set(Field& field, Value value) {
  field = value;
  return true;
}

bool adopt(Attempt& attempt, const Step& step) {
  attempt.settings.adopt(step, attempt);
  return true;
}

}  // namespace

bool shell(Attempt& attempt, const Step& step) { return adopt(attempt, step); }
bool env(Attempt& attempt, const Step& step) { return adopt(attempt, step); }
bool clean_env(Attempt& attempt, const Step& step) { return adopt(attempt, step); }
bool keep_env(Attempt& attempt, const Step& step) { return adopt(attempt, step); }
bool bin(Attempt& attempt, const Step& step) { return adopt(attempt, step); }
bool source(Attempt& attempt, const Step& step) { return adopt(attempt, step); }
bool cwd(Attempt& attempt, const Step& step) { return adopt(attempt, step); }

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
