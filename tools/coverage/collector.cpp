#include "tools/coverage/collector.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/log.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "runtime/shell/plain_command.hpp"
#include "tools/coverage/blind_spots.hpp"
#include "tools/coverage/folders.hpp"
#include "tools/coverage/readers.hpp"
#include "tools/coverage/scripts.hpp"

namespace tspec::coverage {
namespace {

namespace fs = std::filesystem;

const Logger logger("tools.coverage");

std::string make_counts_folder() {
  const std::string named = own_variable("TMPDIR");
  const fs::path parent = fs::canonical(named.empty() ? "/tmp" : named);
  // Each means something in one of the variables that will name the folder.
  if (parent.native().find_first_of(":%$`\"\\\n") != std::string::npos) {
    throw std::system_error(std::make_error_code(std::errc::invalid_argument),
                            "--coverage needs a TMPDIR without any of : % $ ` \" \\");
  }
  return make_unique_folder(parent / "tspec-");
}

void prepend(std::vector<std::string>& environment, std::string_view name, const std::string& first,
             std::string_view separator) {
  const std::string rest = find_variable(environment, name).value_or("");
  set_variable(environment, name, rest.empty() ? first : first + std::string(separator) + rest);
}

std::set<std::string> absolute_paths_in_commands(const RunResult& run) {
  std::set<std::string> paths;
  for (const TestResult& result : run.tests) {
    for (const AttemptResult& attempt : result.attempts) {
      std::string command = attempt.command;
      std::erase_if(command, [](char c) { return c == '\'' || c == '"'; });
      std::ranges::replace(command, '\n', ' ');
      for (const std::string_view word : split(command, " ")) {
        if (word.starts_with('/')) paths.emplace(word);
      }
    }
  }
  return paths;
}

}  // namespace

Collector::Collector(std::string root)
    : root_(std::move(root)),
      layout_{make_counts_folder()},
      start_(fs::last_write_time(layout_.top)) {
  for (const fs::path& file : files_under(root_)) {
    const auto language = language_of(file);
    has_python_ |= language == Language::Python;
    // A BUILD may be about to make it.
    has_javascript_ |= language == Language::JavaScript || file.extension() == ".ts" ||
                       file.filename() == "package.json";
  }
  for (const std::string& folder :
       {layout_.gcov, layout_.profiles, layout_.python_counts, layout_.node, layout_.bash,
        layout_.copies, layout_.search_paths})
    fs::create_directories(folder);
  create_file(layout_.python + "/sitecustomize.py", kPythonHook, 0600);
  create_file(layout_.top + "/preload.cjs", kNodeHook, 0600);
  create_file(layout_.top + bash::kTracerName, kBashHook, 0600);
}

Collector::~Collector() {
  try {
    remove_tree(layout_.top);
  } catch (const std::system_error& error) {
    logger.info("{}", error.what());
  }
}

void Collector::redirect_output(std::vector<std::string>& environment, Purpose purpose) const {
  const bool counts = purpose == Purpose::Test;
  set_variable(environment, "GCOV_PREFIX", counts ? layout_.gcov : layout_.ignored);
  set_variable(environment, "GCOV_PREFIX_STRIP", "0");
  // %m alone is the same for two small programs, and %p for a program and its libraries.
  set_variable(environment, "LLVM_PROFILE_FILE",
               (counts ? layout_.profiles : layout_.ignored) + "/%p-%m.profraw");
  if (counts && has_javascript_) set_variable(environment, "NODE_V8_COVERAGE", layout_.node);
}

void Collector::add_hooks(std::vector<std::string>& environment) const {
  if (has_python_) prepend(environment, "PYTHONPATH", layout_.python, ":");
  if (has_javascript_) {
    prepend(environment, "NODE_OPTIONS", fmt::format(R"(--require "{}/preload.cjs")", layout_.top),
            " ");
  }
  if (const auto own = find_variable(environment, "BASH_ENV"))
    set_variable(environment, "BASH_ENV_BEFORE_COVERAGE", *own);
  set_variable(environment, "BASH_ENV", layout_.top + bash::kTracerName);
  append_to_log(layout_.search_paths, {find_variable(environment, "PATH").value_or(""),
                                       find_variable(environment, "LD_LIBRARY_PATH").value_or("")});
}

void Collector::note_folder(const std::string& folder) const {
  preserve_test_folder(folder, layout_, start_);
}

LineCoverage Collector::collect(const Plan& plan, const RunResult& run) const try {
  if (interrupting_signal() == 0) {
    ProjectCounts project(root_, layout_);
    read_gcov_counts(layout_, project);
    read_llvm_counts(layout_, absolute_paths_in_commands(run), project);
    read_python_counts(layout_, project);
    read_node_counts(layout_, project);
    read_bash_counts(layout_, project);
    warn_of_dropped_variables(plan, project);
    warn_of_signals(plan, run, project);
    if (interrupting_signal() == 0) return std::move(project).finish();
  }
  return {.warnings = {"the run was interrupted, so no counts were read"}};
} catch (const std::runtime_error& error) {
  // The results of the tests must still be reported.
  return {.warnings = {fmt::format("no counts were read: {}", error.what())}};
}

}  // namespace tspec::coverage
