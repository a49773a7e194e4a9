#include <algorithm>

#include "grammar/syntax.hpp"

namespace tspec {

void Text::append(Span part, std::size_t newlines) {
  value_.append(newlines, '\n');
  anchors_.push_back({static_cast<std::uint32_t>(value_.size()), part.begin});
  value_ += part.text();
  origin_ = {part.file, anchors_.front().in_source, part.end};
}

std::uint32_t Text::source_offset(std::size_t offset) const {
  const Anchor& anchor = *std::prev(std::upper_bound(
      anchors_.begin() + 1, anchors_.end(), offset,
      [](std::size_t at, const Anchor& candidate) { return at < candidate.in_value; }));
  const std::size_t distance = offset - std::min<std::size_t>(offset, anchor.in_value);
  return std::min<std::size_t>(anchor.in_source + distance, origin_.end);
}

Span Text::span(std::size_t begin, std::size_t end) const {
  if (anchors_.empty()) return origin_;
  const std::uint32_t first = source_offset(begin);
  return {origin_.file, first, std::max(first, source_offset(end))};
}

Text Text::slice(std::size_t begin, std::size_t end) const {
  end = std::min(end, value_.size());
  begin = std::min(begin, end);
  Text part(value_.substr(begin, end - begin), span(begin, end));
  if (anchors_.empty()) return part;
  part.anchors_.push_back({0, part.origin_.begin});
  auto anchor = std::ranges::upper_bound(anchors_, begin, {}, &Anchor::in_value);
  for (; anchor != anchors_.end() && anchor->in_value <= end; ++anchor) {
    part.anchors_.push_back(
        {static_cast<std::uint32_t>(anchor->in_value - begin), anchor->in_source});
  }
  return part;
}

}  // namespace tspec
