// EXPECT_LIKE and EXPECT_UNORDERED.
#include "base/strings.hpp"
#include "runtime/attempt/expected_lines.hpp"

namespace tspec::steps {
namespace {

// The parser drops the indentation that all lines share, and empty lines at either end.
bool is_misread_in_directive(std::string_view text, bool is_first, bool is_last) {
  return text.empty() ? is_first || is_last
                      : looks_like_check(text) || (is_first && contains(" \t", text.substr(0, 1)));
}

void edit_directive(const Step& step, std::span<const op::ExpectedLine> lines,
                    std::vector<RevisedLine> revised, LineEditor& editor) {
  const Span keyword{step.span.file, step.span.begin,
                     step.span.begin + static_cast<std::uint32_t>(step.keyword().size())};
  if (lines.empty()) return editor.revise(lines, revised, keyword, "  ");
  const Span first = lines[0].span;
  if (trim(prefix_of(first)).empty()) {
    const std::string_view text = first.text();
    const bool is_indented = text.starts_with(' ') || text.starts_with('\t');
    const auto leftmost = std::ranges::find_if(lines, [](const op::ExpectedLine& line) {
      return !line.span.text().empty() && !contains(" \t", line.span.text().substr(0, 1));
    });
    editor.revise(lines, revised, keyword,
                  prefix_of(is_indented && leftmost != lines.end() ? leftmost->span : first));
    return;
  }
  // Lines that start beside the keyword move below it, unless there is just one.
  editor.replace({first.file, keyword.end, first.end},
                 revised.size() == 1 ? " " + revised[0].text : "");
  if (revised.size() == 1) revised.clear();
  for (RevisedLine& line : revised) line.kept = nullptr;
  editor.revise(lines.subspan(1), revised, first, "  ");
}

bool judge_lines(Execution& execution, const auto& step, bool is_ordered) {
  return judge_snapshot(
      execution, step,
      compare_lines(execution, step, step.lines, unscrubbed_snapshot(execution, step.stream),
                    execution.commands.finished->scrubs, is_ordered));
}

}  // namespace

SnapshotVerdict compare_lines(Execution& execution, const Step& step,
                              std::span<const op::ExpectedLine> expected, std::string_view output,
                              const Scrubs& scrubs, bool is_ordered) {
  const std::string text = scrubbed(execution, scrubs, std::string(output));
  const std::vector<matching::OutputLine> lines = matching::split_output(text);
  const LineComparison comparison(
      execution, expected, lines, scrubs,
      {.is_ordered = is_ordered, .is_misread = is_misread_in_directive, .unscrubbed = output});
  SnapshotVerdict verdict;
  LineEditor editor;
  if (!comparison.matches()) {
    PlaceholderFinder placeholders(execution);
    const std::vector<RevisedLine> revised = comparison.revise(placeholders);
    verdict.mismatch = comparison.explain(step.span);
    verdict.obstacle =
        placeholders.obstacle.empty() ? comparison.obstacle() : placeholders.obstacle;
    const auto is_gap = [](const RevisedLine& line) {
      return line.kept && line.kept->form.kind == LineForm::Kind::Gap;
    };
    if (verdict.obstacle.empty() && std::ranges::all_of(revised, is_gap))
      verdict.obstacle = "no line would be left; for no output, write a bare EXPECT_OUTPUT";
    refuse_new_fault(execution, outline_of(expected), text, verdict.obstacle);
    edit_directive(step, expected, revised, editor);
  }
  propose_lines(editor, step.span, verdict);
  return verdict;
}

bool expect_like(Execution& execution, const ExpectLikeStep& step) {
  return judge_lines(execution, step, true);
}

bool expect_unordered(Execution& execution, const ExpectUnorderedStep& step) {
  return judge_lines(execution, step, false);
}

}  // namespace tspec::steps
