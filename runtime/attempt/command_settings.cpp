#include "runtime/attempt/command_settings.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/variables.hpp"
#include "runtime/observing/interpreter.hpp"

namespace tspec {
namespace {

constexpr std::size_t kLongestSource = std::size_t{16} << 20;

bash::SourcedFile read_source(const SourceStep& step, Execution& execution) {
  const std::string path = path_from(execution.worker().world.root, execution.text(step.path));
  execution.record_dependency(Input::Kind::File, path);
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
  const auto lacks_interpreter = [&](const fs::path& path) {
    const std::string interpreter = interpreter_of(path).value_or("");
    return interpreter.starts_with('/') && !is_program(interpreter);
  };
  for (const std::string& word : relative_words(script)) {
    const fs::path own = fs::path(folder) / word;
    if (contains(word, "/") || !fs::exists(fs::symlink_status(own, absent)) ||
        (access(own.c_str(), X_OK) == 0 && !lacks_interpreter(own)))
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

CommandSettings::CommandSettings(Steps steps)
    : is_env_clean(find_step<CleanEnvStep>(steps) != nullptr),
      bin(find_steps<BinStep>(steps)),
      sources(find_steps<SourceStep>(steps)),
      env(find_steps<EnvStep>(steps)),
      cwd(find_step<CwdStep>(steps)),
      document(find_step<DocumentStep>(steps)) {
  for (const Step* step : steps) {
    if (is<ShellStep>(step)) shell = as<ShellStep>(*step);
    if (is<CleanEnvStep, KeepEnvStep>(step))
      std::ranges::copy(as<op::Names>(*step)->names, std::back_inserter(kept_variables));
  }
}

ShellInvocation CommandSettings::invocation(const Template& script, Execution& execution) const {
  ShellInvocation made{execution.evaluator().render(script)};
  for (const SourceStep* source : sources) made.sourced.push_back(read_source(*source, execution));
  if (!shell) return made;

  std::vector<std::string>& line = made.launch.arguments = execution.texts(shell->words);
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

bool CommandSettings::keeps(std::string_view name) const {
  return std::ranges::any_of(
      kept_variables, [&](const std::string& pattern) { return matches_variable(pattern, name); });
}

std::vector<std::string> CommandSettings::test_variables(const WorkerContext& worker) const {
  std::vector<std::string> variables;
  for (const std::string& entry : worker.default_variables) {
    const std::string_view name = variable_name(entry);
    // A kept locale, time zone or shell is the user's, also where the user has set none.
    const bool is_users = (name == "LANG" || name == "TZ" || name == "SHELL") && keeps(name);
    if (!is_users && (!is_env_clean || name == "GIT_CEILING_DIRECTORIES"))
      variables.push_back(entry);
  }
  if (kept_variables.empty() && !document) return variables;
  for (const std::string& entry : users_variables()) {
    const std::string_view name = variable_name(entry);
    const bool is_kept = keeps(name) || (is_cram() && !is_env_clean && !leads_to_users_files(name));
    if (is_kept && !find_variable(variables, name)) variables.push_back(entry);
  }
  if (!document) return variables;
  set_variable(variables, "TESTDIR", document->folder);
  set_variable(variables, "TESTFILE", document->file);
  if (is_cram()) set_cram_variables(variables);
  return variables;
}

std::vector<std::string> CommandSettings::probe_variables() const {
  std::vector<std::string> variables = users_variables();
  std::erase_if(variables, [&](const std::string& entry) {
    return is_env_clean && !keeps(variable_name(entry));
  });
  return variables;
}

void CommandSettings::check_bin(const ShellInvocation& invocation, Execution& execution) const {
  if (bin.empty()) return;
  std::size_t folders = 0;
  for (const BinStep* step : bin) folders += step->words.size();
  std::string path = find_variable(invocation.launch.environment, "PATH").value_or("");
  for (std::size_t mocks = execution.settings().mocks.size(); mocks > 0; --mocks)
    path.erase(0, path.find(':') + 1);
  for (; folders > 0 && execution.stage != kEnding; --folders) {
    const std::string folder = path.substr(0, path.find(':'));
    path.erase(0, folder.size() + 1);
    require_no_broken_program(folder, invocation.script, path, bin.back()->span);
  }
}

void CommandSettings::apply_bin(std::vector<std::string>& environment, Execution& execution,
                                bool must_exist) const {
  for (const BinStep* step : bin) {
    std::string path;
    for (const std::string& written : execution.texts(step->words)) {
      const std::string folder =
          std::filesystem::path(path_from(execution.worker().world.root, written))
              .lexically_normal();
      if (written.empty() || contains(folder, ":"))
        throw EvaluationError(
            fmt::format("PATH cannot hold {}", in_quotes(written.empty() ? "" : folder)),
            step->span);
      // Otherwise an installed program of the same name would be tested.
      if (must_exist && !std::filesystem::is_directory(folder))
        throw EvaluationError("there is no folder " + folder, step->span);
      path += folder + ":";
    }
    path.pop_back();
    prepend_to_path(environment, path);
  }
}

void CommandSettings::apply_env(std::vector<std::string>& environment, Evaluator& evaluator,
                                Stage stage, Needs unmet) const {
  for (const EnvStep* step : env) {
    for (const auto& [name, value] : step->variables) {
      if (value.stage() > stage || (value.needs() & unmet)) continue;
      try {
        set_variable(environment, name, evaluator.render(value));
      } catch (const EvaluationError&) {
        // The test may have ended before this had a value, and CLEANUP must run all the same.
        if (stage != kEnding || value.stage() < kBackgroundsUp) throw;
      }
    }
  }
}

}  // namespace tspec
