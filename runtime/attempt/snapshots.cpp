#include "runtime/attempt/snapshots.hpp"

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/other_causes.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/shell/quoting.hpp"
#include "runtime/shell/reported_faults.hpp"

namespace tspec::steps {
namespace {

bool only_printed(const Execution& execution, const std::string& path) {
  constexpr std::string_view kCat = "cat ";
  const std::string_view command = execution.result.command;
  const auto file = command.starts_with(kCat)
                        ? bash::literal_text(trim(command.substr(kCat.size())))
                        : std::nullopt;
  std::error_code missing;
  return file && std::filesystem::equivalent(path_from(execution.commands.finished->folder, *file),
                                             path, missing);
}

std::size_t count_lines(std::string_view text) {
  return text.empty() ? 0 : split(trim_end(text), "\n").size();
}

// An earlier command may write the file to a temporary folder, as when two programs are compared.
std::optional<std::string> self_comparison(const Execution& execution, const std::string& path) {
  const ExpectedFiles& files = execution.attempt.expected_files;
  if (files.changed_during_command(path))
    return "this file changed while the command ran, so it proves nothing";
  if (!files.changed_during_test(path)) return std::nullopt;
  if (!is_temporary(execution, path))
    return "this file changed during the test, so it proves nothing";
  if (only_printed(execution, path)) return "this file is compared with itself";
  return std::nullopt;
}

}  // namespace

Scrubs scrubs_of(const Execution& execution, Steps steps) {
  Scrubs scrubs;
  for (const op::Scrub* step : find_steps<op::Scrub>(steps))
    scrubs.emplace_back(execution.regex(step->regex), execution.text(step->replacement));
  return scrubs;
}

std::string scrubbed(Execution& execution, const Scrubs& scrubs, std::string whole) {
  if (scrubs.empty()) return whole;
  const auto apply = [&](std::string text) {
    for (const auto& scrub : scrubs) {
      std::string replaced;
      std::size_t done = 0;
      scrub.first.for_each_match(text, [&](const RegexMatch& match) {
        replaced.append(text, done, match.begin - done).append(scrub.second);
        execution.attempt.arena.require_room(replaced.size());
        done = match.end;
      });
      text = std::move(replaced.append(text, done));
    }
    return text;
  };
  execution.commands.secret_pieces.add_remains(whole, apply);
  return apply(std::move(whole));
}

std::string_view unscrubbed_snapshot(const Execution& execution, Stream stream) {
  return output_of(execution, stream)
      .text.substr(execution.commands.finished->after_ready.at(static_cast<std::size_t>(stream)));
}

bool is_updating(const Execution& execution) {
  return execution.worker().options.updates_snapshots && !execution.example;
}

constexpr const char* kWriteItYourself =
    "; that is never accepted unless you write the line yourself";

void refuse_hidden_fault(const Exit& exit, std::string_view expected, std::string_view errors,
                         std::string& obstacle) {
  if (const auto fault = unshown_fault(exit, expected, errors))
    obstacle = *fault + kWriteItYourself;
}

void refuse_new_fault(const Execution& execution, std::string_view expected,
                      std::string_view actual, std::string& obstacle) {
  if (!is_updating(execution) || !obstacle.empty()) return;
  if (const auto fault = bash::fault_reported_in(actual, expected))
    obstacle = *fault + kWriteItYourself;
  if (const auto& finished = execution.commands.finished; finished && finished->command) {
    refuse_printed_code_of_hang(finished->command->script, expected, actual, obstacle);
    refuse_hidden_fault(finished->exit, expected, finished->hidden_errors, obstacle);
  }
  if (count_lines(actual) < count_lines(expected)) refuse_loss_by_hang(execution, obstacle);
}

void refuse_printed_code_of_hang(std::string_view script, std::string_view expected,
                                 std::string_view actual, std::string& obstacle) {
  static const Regex kCode(R"(\b12[45]\b)");
  if (contains(script, "timeout ") && contains(script, "$?") && kCode.search(actual) &&
      !kCode.search(expected))
    obstacle = "it has printed the code that stands for a hang; if that is meant, write it";
}

void refuse_loss_of_command(std::span<const op::ExpectedLine> expected, std::string_view actual,
                            std::string& obstacle) {
  // The first group has prompts that output often resembles, so a command's name must follow.
  static const Regex other_prompt(
      R"(^(?:()"
      R"((?:\S+ ){0,3}?(?:\S*[^\s\d]|\S*sh-[\d.]+|\S*[@~/]\S*)?[$❯➜])"  // not the `5$` of a price
      R"(|(?:\S+ ){0,3}?(?:\S*[@~/]\S*(?: \S+)? ?|\w*sh-[\d.]+)[#%])"
      R"(|(?:\(\S+\) )?[#%>λ→]|\([a-z]+db\))"
      R"()[ \t\u00a0]+[a-z./])"
      R"(|(\(\S+\) ?\$|>>>|\$>|[A-Za-z]\S*>|PS [^>\n]+>|\w+=#|In \[\d+\]:) \S)"
      R"(|(\$)[a-z][\w-]+ [\w./"'-]).*)");
  const std::string lines = "\n" + std::string(actual);
  for (const op::ExpectedLine& each : expected) {
    const std::string line = each.text.outline();
    // One with a marker or an escape was written as output.
    if (trim(line) != trim(each.span.text()) || line.ends_with(" (esc)") ||
        line.ends_with(" (no-eol)"))
      continue;
    const auto match = other_prompt.search(line);
    // So was one whose prompt the program still prints.
    const auto is_printed = [&](const auto& prompt) {
      return prompt && contains(lines, "\n" + std::string(prompt->in(line)));
    };
    if (obstacle.empty() && match && std::ranges::none_of(match->groups, is_printed))
      obstacle = in_quotes(line) + " looks like a command; start it with `$ `, or delete it";
  }
}

void refuse_loss_by_hang(const Execution& execution, std::string& obstacle) {
  if (execution.attempt.has_stopped_command)
    obstacle = "the command has made less by its deadline than it used to, so it may hang";
}

std::string outline_of(std::span<const op::ExpectedLine> lines) {
  return join(mapped(lines, [](const op::ExpectedLine& line) { return line.text.outline(); }),
              "\n");
}

bool judge_snapshot(Execution& execution, const Step& check, SnapshotVerdict verdict) {
  auto& [mismatch, update, obstacle] = verdict;
  if (!is_updating(execution))
    return !mismatch || execution.fail(Status::Fail, std::move(*mismatch));
  update.location = mismatch ? mismatch->location : Location(check.span);
  update.held = !mismatch;
  if (mismatch) {
    const FinishedCommand* ended =
        execution.commands.running ? nullptr : execution.commands.finished.get();
    if (ended && !ended->was_stopped && ended->exit.fatal_signal() != 0)
      obstacle = "the output of a crash is never accepted";
    if (execution.settings().known_bug) obstacle = "under XFAIL, the output is that of a known bug";
    if (!obstacle.empty()) {
      mismatch->notes.push_back({"not updated", std::move(obstacle)});
      return execution.fail(Status::Fail, std::move(*mismatch));
    }
    execution.result.pending_updates.push_back(std::move(*mismatch));
  }
  execution.result.updates.push_back(std::move(update));
  return true;
}

std::string expected_path(Execution& execution, const Template& path) {
  return path_from(execution.worker().world.root, execution.expand_home(execution.text(path)));
}

bool is_temporary(const Execution& execution, const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::weakly_canonical(path, unreadable)
      .native()
      .starts_with(execution.worker().scratch + "/");
}

bool is_own_input(Execution& execution, const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code missing;
  const auto is_named = [&](const fs::path& file) {
    return std::ranges::any_of(execution.commands.scripts, [&](const StartedScript& script) {
      std::string text = script.text;
      std::erase_if(text, [](char c) { return c == '\'' || c == '"'; });
      const fs::path whole = file.lexically_normal();
      return Regex(fmt::format(R"((?<![^\s<=(])(?:\./)?(?:{}|{})/?(?![^\s;|&)>]))",
                               escape_regex(whole.native()),
                               escape_regex(whole.lexically_proximate(script.folder).native())))
          .search(text)
          .has_value();
    });
  };
  const auto is_copied_or_loaded = [&](const Step* step) {
    const Template* input = is<CopyStep>(step)     ? &as<CopyStep>(*step)->from
                            : is<SourceStep>(step) ? &as<SourceStep>(*step)->path
                                                   : nullptr;
    if (!input) return false;
    const std::string from = expected_path(execution, *input);
    return fs::equivalent(path, from, missing) ||
           (lies_in(path, from) && fs::is_regular_file(path, missing) &&
            is_named(execution.folder() / fs::path(path).lexically_relative(from)));
  };
  const auto is_same = [&](const std::string& read) { return fs::equivalent(path, read, missing); };
  return fs::exists(path, missing) &&
         (std::ranges::any_of(all_steps(*execution.test().procedure), is_copied_or_loaded) ||
          std::ranges::any_of(execution.attempt.read_paths, is_same) || is_named(path));
}

bool refuse_self_comparison(Execution& execution, const Step& check, const std::string& path) {
  auto problem = self_comparison(execution, path);
  if (!problem) return true;
  const Note fix{"fix",
                 "name a file that the test does not write; to compare two programs, let an "
                 "earlier step write the other's output to {{TMP}}"};
  return execution.fail(Status::Error, {"check", check.span, std::move(*problem), {fix}});
}

void note_expected_files(Execution& execution) {
  execution.attempt.expected_files.begin_command();
  for (const Step* step : all_steps(*execution.test().procedure)) {
    if (!is<ExpectFileStep, ExpectJsonStep, ExpectTreeStep>(step)) continue;
    const auto* tree = as<ExpectTreeStep>(*step);
    const Template& path = tree ? tree->golden : as<op::FileCheck>(*step)->path;
    if (path.stage() > execution.stage) continue;
    try {
      const std::string named = expected_path(execution, path);
      for (const std::string& each : tree ? golden_paths(named) : std::vector{named})
        execution.attempt.expected_files.note(each);
    } catch (const EvaluationError&) {
      continue;  // the path may be read from a file that a later command makes
    }
  }
}

}  // namespace tspec::steps
