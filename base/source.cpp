#include "base/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/visible.hpp"

namespace tspec {

SourceFile::SourceFile(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)) {
  line_starts_.push_back(text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (auto at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
    line_starts_.push_back(static_cast<std::uint32_t>(at + 1));
  }
}

std::size_t SourceFile::line_index(std::size_t offset) const {
  const auto next = std::upper_bound(line_starts_.begin() + 1, line_starts_.end(), offset);
  return static_cast<std::size_t>(next - line_starts_.begin()) - 1;
}

Position SourceFile::position(std::size_t offset) const {
  const std::size_t index = line_index(offset);
  const std::size_t start = std::min<std::size_t>(line_starts_[index], offset);
  return {index + 1, count_characters(text().substr(start, offset - start)) + 1};
}

std::string_view SourceFile::line_at(std::size_t offset) const {
  std::string_view line = text().substr(line_starts_[line_index(offset)]);
  line = line.substr(0, line.find('\n'));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string Span::location() const { return Location(*this).text(); }

Location::Location(Span span) {
  constexpr std::size_t kLongestSource = 2000;
  constexpr std::size_t kContext = 200;
  if (!span.file) return;
  const Position position = span.position();
  file = span.file->name();
  line = position.line;
  column = position.column;
  length = count_characters(span.text().substr(0, span.text().find('\n')));
  std::string_view whole = span.file->line_at(span.begin);
  const std::ptrdiff_t offset = span.text().data() - whole.data();
  if (offset > static_cast<std::ptrdiff_t>(kLongestSource - kContext)) {
    const std::string_view before = last_bytes(whole.substr(0, offset), kContext);
    source_column = column - count_characters(before);
    whole.remove_prefix(before.data() - whole.data());
  }
  source = clipped(whole, kLongestSource);
}

std::string Location::text() const { return fmt::format("{}:{}:{}", file, line, column); }

}  // namespace tspec
