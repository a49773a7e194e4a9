// The checks that look for whole literal lines.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/matching/checks.hpp"
#include "runtime/matching/line_search.hpp"
#include "runtime/matching/text.hpp"

namespace tspec {
namespace {

using namespace matching;
using Lines = std::vector<std::string_view>;

// A place where the first wanted line stands, but not all the others.
struct PartialRun {
  std::size_t lines = 0;
  std::size_t end = 0;     // the offset of the first line that is wrong
  std::string_view shift;  // the indentation that the later lines have on top of their own
};

PartialRun follow_run(std::string_view output, std::string_view rest, const Lines& wanted,
                      std::string_view shift) {
  PartialRun run{1, output.size() - rest.size(), shift};
  for (; run.lines < wanted.size() && !rest.empty(); ++run.lines) {
    const std::string_view line = trim_end(take_line(rest));
    const std::string_view own = wanted[run.lines];
    const bool fits =
        own.empty() ? line.empty() : line.starts_with(shift) && line.substr(shift.size()) == own;
    if (!fits) break;
    run.end = output.size() - rest.size();
  }
  return run;
}

std::optional<PartialRun> longest_partial_run(std::string_view output, const Lines& wanted) {
  // This only explains a failure, so on repetitive output the best of the early runs will do.
  const std::size_t budget = 4 * output.size() + 100'000;
  std::size_t followed = 0;
  std::optional<PartialRun> best;
  for (std::string_view rest = output; !rest.empty() && followed < budget;) {
    const std::string_view line = take_line(rest);
    if (trim(line) != wanted.front()) continue;
    for (const std::string_view shift : {indentation(line), std::string_view()}) {
      const PartialRun run = follow_run(output, rest, wanted, shift);
      followed += run.end - (output.size() - rest.size());
      if (!best || run.lines > best->lines) best = run;
    }
  }
  return best;
}

std::vector<Note> explain_partial_run(Output output, const Lines& wanted, const PartialRun& run) {
  const std::string_view own = wanted[run.lines];
  const std::string missing = own.empty() ? "" : std::string(run.shift).append(own);
  const std::string agreed =
      run.lines == 1 ? "the first line" : fmt::format("the first {} lines", run.lines);
  if (run.end == output.text.size()) {
    return {{"nearest", fmt::format("{} ends after {}", output.name, agreed)},
            {"wanted", in_quotes(missing)}};
  }
  const Line found = line_at(output.text, run.end);
  const std::size_t focus = common_prefix_length(found.text, missing);
  return {{fmt::format("nearest, line {}", found.number), quote_around(found.text, focus)},
          {"wanted", fmt::format("{} there, after {}", quote_around(missing, focus), agreed)}};
}

std::vector<Note> explain_missing_lines(Output output, const Lines& wanted) {
  if (wanted.size() > 1) {
    if (const auto run = longest_partial_run(output.text, wanted)) {
      return explain_partial_run(output, wanted, *run);
    }
  }
  const Line nearest = line_at(output.text, nearest_line(output.text, wanted.front()));
  const std::size_t focus =
      find_text(nearest.text, wanted.front()).value_or(indentation(nearest.text).size());
  const std::size_t difference =
      focus + common_prefix_length(nearest.text.substr(focus), wanted.front());
  return {
      {fmt::format("nearest, line {}", nearest.number), quote_around(nearest.text, difference)}};
}

}  // namespace

MaybeMismatch expect_lines(Output output, std::string_view lines) {
  const Lines wanted = wanted_lines(lines);
  if (find_lines(output.text, wanted)) return std::nullopt;
  Mismatch mismatch{wanted.size() == 1
                        ? fmt::format("no line of {} is this", output.name)
                        : fmt::format("{} does not have these lines in a row", output.name)};
  if (output.text.empty()) {
    mismatch.notes = {{"note", fmt::format("{} is empty", output.name)}};
    return mismatch;
  }
  mismatch.notes = explain_missing_lines(output, wanted);
  if (contains(output.text, "\x1b[") && find_lines(without_colour(output.text), wanted)) {
    mismatch.notes.push_back({"hint", std::string(kColourHint)});
  }
  return mismatch;
}

MaybeMismatch expect_no_lines(Output output, std::string_view lines) {
  const Lines wanted = wanted_lines(lines);
  const auto at = find_lines(output.text, wanted);
  if (!at) return std::nullopt;
  return Mismatch{
      fmt::format("{} has {}", output.name, wanted.size() == 1 ? "this line" : "these lines"),
      {line_note(output.text, *at)}};
}

}  // namespace tspec
