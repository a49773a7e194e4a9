// Checks of a command's whole output, and what they propose to --update.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec::steps {
namespace {

Exactness exactness(bool is_exact) {
  return is_exact ? Exactness::EveryByte : Exactness::ButLastNewline;
}

std::string scrubbed(const Execution& execution, std::string text) {
  for (const auto& scrub : execution.commands.finished->scrubs) {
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
}

// What whole-output checks see: what follows the READY line, scrubbed.
std::string snapshot_of(const Execution& execution, Stream stream) {
  const std::size_t start =
      execution.commands.finished->after_ready.at(static_cast<std::size_t>(stream));
  return scrubbed(execution, std::string(output_of(execution, stream).text.substr(start)));
}

// In the time zone that the command had. A worker has one thread, so it may borrow its own TZ.
std::string localized(Execution& execution, std::string text) {
  const auto set_zone = [](const std::optional<std::string>& zone) {
    zone ? setenv("TZ", zone->c_str(), 1) : unsetenv("TZ");
    tzset();
  };
  const std::time_t time = *execution.settings().localize;
  const auto own_zone = find_variable(inherited_environment(), "TZ");
  std::tm local{};
  set_zone(find_variable(execution.environment(), "TZ"));
  localtime_r(&time, &local);
  set_zone(own_zone);
  for (const auto& [field, value] : {std::pair("%Y", local.tm_year + 1900),
                                     {"%m", local.tm_mon + 1},
                                     {"%d", local.tm_mday},
                                     {"%H", local.tm_hour},
                                     {"%M", local.tm_min},
                                     {"%S", local.tm_sec}}) {
    text = replace_all(text, field, fmt::format("{:02}", value));
  }
  return text;
}

// Under --update a mismatch does not stop the test, and fails it only if it is not written.
bool judge_snapshot(Execution& execution, const Step& step, MaybeMismatch verdict, Update update,
                    std::string_view actual, std::string obstacle = {}) {
  if (!execution.worker().options.updates_snapshots || execution.example)
    return judge(execution, step, std::move(verdict));
  update.location = step.span;
  update.begin = step.span.begin;
  update.end = step.span.end;
  update.held = !verdict;
  if (verdict) {
    store_with_placeholders(execution, actual, update);
    if (!update.placeholders.empty() && update.kind == Update::Kind::File) {
      obstacle = fmt::format("the output holds this run's {0}; add `SCRUB {{{{{0}}}}} => {0}`",
                             update.placeholders[0]);
    }
    if (!execution.commands.finished->was_stopped &&
        execution.commands.finished->exit.fatal_signal() != 0) {
      obstacle = "the output of a crash is never accepted";
    }
    if (!obstacle.empty()) {
      verdict->notes.push_back({"not updated", std::move(obstacle)});
      return judge(execution, step, std::move(verdict));
    }
    execution.result.pending_updates.push_back(finding_of(step, std::move(*verdict)));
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

bool is_read_by_test(Execution& execution, const std::string& path) {
  return std::ranges::any_of(all_steps(*execution.test().procedure), [&](const Step* step) {
    std::error_code missing;
    const Template* input = is<CopyStep>(step)     ? &as<CopyStep>(*step)->from
                            : is<SourceStep>(step) ? &as<SourceStep>(*step)->path
                                                   : nullptr;
    return input && std::filesystem::equivalent(path, expected_path(execution, *input), missing);
  });
}

bool judge_against_file(Execution& execution, const auto& step) {
  const std::string path = expected_path(execution, step.path);
  execution.record_dependency("file", path);
  const std::string actual = snapshot_of(execution, step.stream);
  if (auto problem = self_comparison(execution, path)) {
    const Note fix{"fix",
                   "name a file that the test does not write; to compare two programs, let an "
                   "earlier step write the other's output to {{TMP}}"};
    return execution.fail(Status::Error, {"check", step.span, std::move(*problem), {fix}});
  }
  const bool is_json = is<ExpectJsonStep>(&step);
  const JsonLayout layout =
      path.ends_with(".ndjson") ? JsonLayout::ValuePerLine : JsonLayout::OneValue;
  MaybeMismatch verdict =
      Mismatch{fmt::format("there is no file {}", path), {{"fix", "create it with --update"}}};
  if (std::filesystem::exists(path)) {
    std::string expected =
        read_file(path, std::max(execution.settings().output_limit, kMaxFileBytes));
    if (!step.is_exact && expected.starts_with(kByteOrderMark) &&
        !actual.starts_with(kByteOrderMark)) {
      expected.erase(0, kByteOrderMark.size());
    }
    if (execution.settings().localize) expected = localized(execution, std::move(expected));
    const Output output{output_of(execution, step.stream).name, actual};
    const auto compare = [&](std::string_view text) {
      return is_json ? tspec::expect_json(output, text, layout)
                     : expect_whole(output, text, exactness(step.is_exact));
    };
    // The file may hold raw output, or scrubbed output that a second scrubbing would change.
    verdict = compare(expected);
    if (verdict && !execution.commands.finished->scrubs.empty())
      verdict = compare(scrubbed(execution, std::move(expected)));
  }
  std::string obstacle;
  if (execution.settings().localize) obstacle = "that would lose the fields of LOCALIZE_TIMESTAMPS";
  if (verdict && is_temporary(execution, path))
    obstacle = "the file is in a temporary folder, so it is no snapshot";
  if (verdict && (path.ends_with(".tspec") || is_read_by_test(execution, path)))
    obstacle = "the file is a suite or the test's own input";
  if (verdict && is_json && json_problem(actual, layout)) obstacle = "the output is not JSON";
  return judge_snapshot(execution, step, std::move(verdict),
                        {.kind = Update::Kind::File, .path = path}, actual, std::move(obstacle));
}

}  // namespace

void note_expected_files(Execution& execution) {
  execution.attempt.expected_files.begin_command();
  for (const Step* step : all_steps(*execution.test().procedure)) {
    if (!is<ExpectFileStep, ExpectJsonStep>(step)) continue;
    const Template& path = as<op::FileCheck>(*step)->path;
    if (path.stage() > execution.stage) continue;
    try {
      execution.attempt.expected_files.note(expected_path(execution, path));
    } catch (const EvaluationError&) {
      continue;  // the path may be read from a file that a later command makes
    }
  }
}

bool scrub(Execution& execution, const ScrubStep& step) {
  execution.commands.finished->scrubs.emplace_back(execution.regex(step.regex),
                                                   execution.text(step.replacement));
  return true;
}

bool expect_output(Execution& execution, const ExpectOutputStep& step) {
  const std::string actual = snapshot_of(execution, step.stream);
  const Output output{output_of(execution, step.stream).name, actual};
  return judge_snapshot(execution, step,
                        expect_whole(output, execution.text(step.text), exactness(step.is_exact)),
                        {.kind = Update::Kind::Inline}, actual);
}

bool expect_file(Execution& execution, const ExpectFileStep& step) {
  return judge_against_file(execution, step);
}
bool expect_json(Execution& execution, const ExpectJsonStep& step) {
  return judge_against_file(execution, step);
}

}  // namespace tspec::steps
