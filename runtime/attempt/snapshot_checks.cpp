// Checks of a command's whole output, and what they propose to --update.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "runtime/attempt/output_checks.hpp"
#include "runtime/attempt/placeholders.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/plan/check_options.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec::steps {
namespace {

Exactness exactness_of(const Step& step) {
  return CheckOptions::of(step).is_exact ? Exactness::EveryByte : Exactness::ButLastNewline;
}

std::string scrubbed(const Attempt& attempt, std::string text) {
  for (const auto& scrub : attempt.finished->scrubs) {
    std::string replaced;
    std::size_t done = 0;
    scrub.first.for_each_match(text, [&](const RegexMatch& match) {
      replaced.append(text, done, match.begin - done).append(scrub.second);
      attempt.arena.require_room(replaced.size());
      done = match.end;
    });
    text = std::move(replaced.append(text, done));
  }
  return text;
}

// What whole-output checks see: what follows the READY line, scrubbed.
std::string snapshot_of(const Attempt& attempt, const Step& step) {
  const auto stream = static_cast<std::size_t>(CheckOptions::of(step).stream);
  const std::size_t start = attempt.finished->after_ready.at(stream);
  return scrubbed(attempt, std::string(output_of(attempt, step).text.substr(start)));
}

// In the time zone that the command had. A worker has one thread, so it may borrow its own TZ.
std::string localized(Attempt& attempt, std::string text) {
  const auto set_zone = [](const std::optional<std::string>& zone) {
    zone ? setenv("TZ", zone->c_str(), 1) : unsetenv("TZ");
    tzset();
  };
  const std::time_t time = *attempt.settings.localize;
  const auto own_zone = find_variable(inherited_environment(), "TZ");
  std::tm local{};
  set_zone(find_variable(attempt.environment(), "TZ"));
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
bool judge_snapshot(Attempt& attempt, const Step& step, Verdict verdict, Update update,
                    std::string_view actual, std::string obstacle = {}) {
  if (!attempt.place.options.updates_snapshots || attempt.example)
    return judge(attempt, step, std::move(verdict));
  update.span = step.span;
  update.held = !verdict;
  if (verdict) {
    store_with_placeholders(attempt, actual, update);
    if (!update.placeholders.empty() && update.kind == Update::Kind::File) {
      obstacle = fmt::format("the output holds this run's {0}; add `SCRUB {{{{{0}}}}} => {0}`",
                             update.placeholders[0]);
    }
    if (!attempt.finished->was_stopped && attempt.finished->exit.fatal_signal() != 0) {
      obstacle = "the output of a crash is never accepted";
    }
    if (!obstacle.empty()) {
      verdict->notes.push_back({"not updated", std::move(obstacle)});
      return judge(attempt, step, std::move(verdict));
    }
    attempt.pending_updates.push_back(finding_of(step, std::move(*verdict)));
  }
  attempt.result.updates.push_back(std::move(update));
  return true;
}

std::string expected_path(Attempt& attempt, const Step& step) {
  return path_from(attempt.place.world.root, attempt.expand_home(attempt.text(step)));
}

bool is_temporary(const Attempt& attempt, const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::weakly_canonical(path, unreadable)
      .native()
      .starts_with(attempt.place.scratch + "/");
}

bool only_printed(const Attempt& attempt, const std::string& path) {
  constexpr std::string_view kCat = "cat ";
  const std::string_view command = attempt.result.command;
  const auto file = command.starts_with(kCat)
                        ? bash::literal_text(trim(command.substr(kCat.size())))
                        : std::nullopt;
  std::error_code missing;
  return file &&
         std::filesystem::equivalent(path_from(attempt.finished->folder, *file), path, missing);
}

// An earlier command may write the file to a temporary folder, as when two programs are compared.
std::optional<std::string> self_comparison(const Attempt& attempt, const std::string& path) {
  const ExpectedFiles& files = attempt.expected_files;
  if (files.changed_during_command(path))
    return "this file changed while the command ran, so it proves nothing";
  if (!files.changed_during_test(path)) return std::nullopt;
  if (!is_temporary(attempt, path))
    return "this file changed during the test, so it proves nothing";
  if (only_printed(attempt, path)) return "this file is compared with itself";
  return std::nullopt;
}

bool is_read_by_test(Attempt& attempt, const std::string& path) {
  return std::ranges::any_of(all_steps(*attempt.test.procedure), [&](const Step* step) {
    std::error_code missing;
    return (step->op == Op::copy || step->op == Op::source) &&
           std::filesystem::equivalent(path, expected_path(attempt, *step), missing);
  });
}

bool judge_against_file(Attempt& attempt, const Step& step) {
  const std::string path = expected_path(attempt, step);
  attempt.consult("file", path);
  const std::string actual = snapshot_of(attempt, step);
  if (auto problem = self_comparison(attempt, path)) {
    const Note fix{"fix",
                   "name a file that the test does not write; to compare two programs, let an "
                   "earlier step write the other's output to {{TMP}}"};
    return attempt.fail(Status::Error, {"check", step.span, std::move(*problem), {fix}});
  }
  const bool is_json = step.op == Op::expect_json;
  const JsonLayout layout =
      path.ends_with(".ndjson") ? JsonLayout::ValuePerLine : JsonLayout::OneValue;
  Verdict verdict =
      Mismatch{fmt::format("there is no file {}", path), {{"fix", "create it with --update"}}};
  if (std::filesystem::exists(path)) {
    std::string expected = read_file(path, std::max(attempt.settings.output_limit, kMaxFileBytes));
    if (!CheckOptions::of(step).is_exact && expected.starts_with(kByteOrderMark) &&
        !actual.starts_with(kByteOrderMark)) {
      expected.erase(0, kByteOrderMark.size());
    }
    if (attempt.settings.localize) expected = localized(attempt, std::move(expected));
    const Output output{output_of(attempt, step).name, actual};
    const auto compare = [&](std::string_view text) {
      return is_json ? tspec::expect_json(output, text, layout)
                     : expect_whole(output, text, exactness_of(step));
    };
    // The file may hold raw output, or scrubbed output that a second scrubbing would change.
    verdict = compare(expected);
    if (verdict && !attempt.finished->scrubs.empty())
      verdict = compare(scrubbed(attempt, std::move(expected)));
  }
  std::string obstacle;
  if (attempt.settings.localize) obstacle = "that would lose the fields of LOCALIZE_TIMESTAMPS";
  if (verdict && is_temporary(attempt, path))
    obstacle = "the file is in a temporary folder, so it is no snapshot";
  if (verdict && (path.ends_with(".tspec") || is_read_by_test(attempt, path)))
    obstacle = "the file is a suite or the test's own input";
  if (verdict && is_json && json_problem(actual, layout)) obstacle = "the output is not JSON";
  return judge_snapshot(attempt, step, std::move(verdict),
                        {.kind = Update::Kind::File, .path = path}, actual, std::move(obstacle));
}

}  // namespace

void note_expected_files(Attempt& attempt) {
  attempt.expected_files.begin_command();
  for (const Step* step : all_steps(*attempt.test.procedure)) {
    const bool has_file = step->op == Op::expect_file || step->op == Op::expect_json;
    if (!has_file || step->arguments[0].stage() > attempt.stage) continue;
    try {
      attempt.expected_files.note(expected_path(attempt, *step));
    } catch (const EvaluationError&) {
      continue;  // the path may be read from a file that a later command makes
    }
  }
}

bool scrub(Attempt& attempt, const Step& step) {
  attempt.finished->scrubs.emplace_back(attempt.regex(step), attempt.text(step, 1));
  return true;
}

bool expect_output(Attempt& attempt, const Step& step) {
  const std::string actual = snapshot_of(attempt, step);
  const Output output{output_of(attempt, step).name, actual};
  return judge_snapshot(attempt, step, expect_whole(output, attempt.text(step), exactness_of(step)),
                        {.kind = Update::Kind::Inline}, actual);
}

bool expect_file(Attempt& attempt, const Step& step) { return judge_against_file(attempt, step); }
bool expect_json(Attempt& attempt, const Step& step) { return judge_against_file(attempt, step); }

}  // namespace tspec::steps
