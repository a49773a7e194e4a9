// Each edit takes the line end above a line with it, so a file's last line needs none of its own.
#include "base/strings.hpp"
#include "runtime/attempt/expected_lines.hpp"
#include "runtime/matching/diff.hpp"

namespace tspec::steps {
namespace {

std::size_t line_start(Span span) {
  const std::string_view above = span.file->text().substr(0, span.begin);
  const std::size_t start = above.rfind('\n') + 1;
  return start == 0 && above.starts_with(kByteOrderMark) ? kByteOrderMark.size() : start;
}

std::size_t before_line_end(std::string_view source, std::size_t newline) {
  return newline > 0 && source[newline - 1] == '\r' ? newline - 1 : newline;
}

std::size_t line_end(Span span) {
  const std::string_view source = span.file->text();
  return before_line_end(source, std::min(source.find('\n', span.end), source.size()));
}

std::string for_diff(std::string_view text) { return replace_all(text, "\r\n", "\n") + "\n"; }

}  // namespace

std::string_view prefix_of(Span span) {
  const std::size_t start = line_start(span);
  return span.file->text().substr(start, span.begin - start);
}

void LineEditor::remove(Span line) {
  edits_.push_back({before_line_end(line.file->text(), line_start(line) - 1), line_end(line), ""});
}

void LineEditor::insert(Span after, std::string_view prefix, std::string_view text) {
  const std::string_view source = after.file->text();
  const std::size_t at = line_end(after);
  const std::size_t newline = std::min(source.find('\n', at), source.rfind('\n'));
  const bool is_crlf = newline < source.size() && before_line_end(source, newline) != newline;
  edits_.push_back({at, at, std::string(is_crlf ? "\r\n" : "\n").append(prefix).append(text)});
}

void LineEditor::revise(std::span<const op::ExpectedLine> old,
                        const std::vector<RevisedLine>& revised, Span after,
                        std::string_view prefix, bool indents_empty_lines) {
  const op::ExpectedLine* next = old.data();
  for (const RevisedLine& line : revised) {
    if (!line.kept) {
      insert(after, line.text.empty() && !indents_empty_lines ? trim_end(prefix) : prefix,
             line.text);
      continue;
    }
    for (; next != line.kept; ++next) remove(next->span);
    after = next++->span;
  }
  for (; next != old.data() + old.size(); ++next) remove(next->span);
}

std::string LineEditor::applied_to(Span& part) const {
  part = {part.file, static_cast<std::uint32_t>(line_start(part)),
          static_cast<std::uint32_t>(line_end(part))};
  const std::string_view source = part.file->text();
  std::string text;
  std::size_t done = part.begin;
  for (const Edit& edit : edits_) {
    if (edit.begin > done) text += source.substr(done, edit.begin - done);
    text += edit.text;
    done = std::max(done, edit.end);
  }
  return text.append(source.substr(done, part.end - done));
}

void propose_lines(const LineEditor& editor, Span part, SnapshotVerdict& verdict) {
  std::string text = editor.applied_to(part);
  verdict.update = {.kind = Update::Kind::Lines, .begin = part.begin, .end = part.end};
  if (!verdict.mismatch) return;
  const std::size_t first_line = part.position().line;
  verdict.mismatch->diff =
      matching::unified_diff({for_diff(part.text()), first_line}, {for_diff(text), first_line});
  verdict.update.text = {std::move(text)};
}

}  // namespace tspec::steps
