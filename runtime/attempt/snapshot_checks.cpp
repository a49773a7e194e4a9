// The checks that compare a command's whole output with a text.
#include <fmt/core.h>

#include <cstdlib>
#include <ctime>
#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "runtime/attempt/snapshots.hpp"

namespace tspec::steps {
namespace {

Exactness exactness(bool is_exact) {
  return is_exact ? Exactness::EveryByte : Exactness::ButLastNewline;
}

std::string snapshot_of(Execution& execution, Stream stream) {
  return scrubbed(execution, execution.commands.finished->scrubs,
                  std::string(unscrubbed_snapshot(execution, stream)));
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

// `written` is null for a file, which cannot hold placeholders.
bool judge_text(Execution& execution, const Step& step, MaybeMismatch mismatch,
                SnapshotVerdict verdict, std::string_view actual, const op::Written* written) {
  Update& update = verdict.update;
  update.begin = step.span.begin;
  update.end = step.span.end;
  if (mismatch) verdict.mismatch = finding_of(step, std::move(*mismatch));
  if (!verdict.mismatch || !is_updating(execution))
    return judge_snapshot(execution, step, std::move(verdict));
  // The other stream may say why this one is empty.
  if (actual.empty())
    refuse_new_fault(execution, "", execution.commands.finished->outcome.output, verdict.obstacle);
  PlaceholderFinder placeholders(execution);
  auto [parts, names] = placeholders.find(actual, written ? *written : op::Written());
  if (!placeholders.obstacle.empty()) verdict.obstacle = placeholders.obstacle;
  if (!written && !names.empty())
    verdict.obstacle =
        fmt::format("the output holds this run's {0}; add `SCRUB {{{{{0}}}}} => {0}`", names[0]);
  update.text = std::move(parts);
  update.placeholders = std::move(names);
  return judge_snapshot(execution, step, std::move(verdict));
}

bool judge_against_file(Execution& execution, const auto& step) {
  const std::string path = expected_path(execution, step.path);
  execution.record_dependency(Input::Kind::File, path);
  const std::string actual = snapshot_of(execution, step.stream);
  if (!refuse_self_comparison(execution, step, path)) return false;
  const bool is_json = is<ExpectJsonStep>(&step);
  const JsonLayout layout =
      path.ends_with(".ndjson") ? JsonLayout::ValuePerLine : JsonLayout::OneValue;
  MaybeMismatch verdict =
      Mismatch{fmt::format("there is no file {}", path), {{"fix", "create it with --update"}}};
  std::string expected;
  if (std::filesystem::exists(path)) {
    expected = read_file(path, std::max(execution.settings().output_limit, kMaxFileBytes));
    if (!step.is_exact && expected.starts_with(kByteOrderMark))
      expected.erase(0, kByteOrderMark.size());
    if (execution.settings().localize) expected = localized(execution, std::move(expected));
    const Output output{output_of(execution, step.stream).name, actual};
    const auto compare = [&](std::string_view text) {
      return is_json ? tspec::expect_json(output, text, layout)
                     : expect_whole(output, text, exactness(step.is_exact));
    };
    // The file may hold raw output, or scrubbed output that a second scrubbing would change.
    verdict = compare(expected);
    if (verdict && !execution.commands.finished->scrubs.empty())
      verdict = compare(scrubbed(execution, execution.commands.finished->scrubs, expected));
  }
  std::string obstacle;
  if (execution.settings().localize) obstacle = "that would lose the fields of LOCALIZE_TIMESTAMPS";
  if (verdict && is_temporary(execution, path))
    obstacle = "the file is in a temporary folder, so it is no snapshot";
  if (verdict && (path.ends_with(".tspec") || is_own_input(execution, path)))
    obstacle = "the file is a suite or the test's own input";
  const std::filesystem::path name = std::filesystem::path(path).filename();
  if (verdict && actual.empty() && obstacle.empty() &&
      std::filesystem::exists(execution.commands.finished->folder / name) &&
      !std::filesystem::equivalent(execution.commands.finished->folder,
                                   execution.worker().world.root)) {
    obstacle = fmt::format(
        "this compares the output, which is empty; to check the file that the command wrote, add "
        "`THEN cat {}`",
        name.native());
  }
  if (verdict && is_json && json_problem(actual, layout)) obstacle = "the output is not JSON";
  if (verdict) refuse_new_fault(execution, expected, actual, obstacle);
  // The first mark of a file is taken for its editor's, so the output's own is written after one.
  const bool needs_mark = !step.is_exact && !is_json && actual.starts_with(kByteOrderMark);
  if (verdict && needs_mark)
    verdict->notes.push_back({"note",
                              "the output starts with a byte order mark; to expect that, use "
                              "--update or `EXPECT_FILE=`"});
  return judge_text(execution, step, std::move(verdict),
                    {{}, {.kind = Update::Kind::File, .path = path}, std::move(obstacle)},
                    needs_mark ? std::string(kByteOrderMark) + actual : actual, nullptr);
}

}  // namespace

bool scrub(Execution& execution, const ScrubStep& step) {
  execution.commands.finished->scrubs.emplace_back(execution.regex(step.regex),
                                                   execution.text(step.replacement));
  return true;
}

bool expect_output(Execution& execution, const ExpectOutputStep& step) {
  const std::string actual = snapshot_of(execution, step.stream);
  const Output output{output_of(execution, step.stream).name, actual};
  const std::string expected = execution.text(step.text);
  SnapshotVerdict verdict;
  refuse_new_fault(execution, expected, actual, verdict.obstacle);
  return judge_text(execution, step, expect_whole(output, expected, exactness(step.is_exact)),
                    std::move(verdict), actual, &step.written);
}

bool expect_file(Execution& execution, const ExpectFileStep& step) {
  return judge_against_file(execution, step);
}
bool expect_json(Execution& execution, const ExpectJsonStep& step) {
  return judge_against_file(execution, step);
}

}  // namespace tspec::steps
