#include "tools/reports/quote.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::reports {
namespace {

using Lines = std::span<const std::string_view>;
using ShowLine = std::string (*)(std::string_view line, Palette palette);

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines = split(text, "\n");
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::uint64_t bytes_in(Lines lines) {
  std::uint64_t bytes = 0;
  for (const std::string_view line : lines) bytes += line.size() + 1;
  return bytes;
}

std::string left_out(std::uint64_t count, std::string_view unit) {
  return fmt::format("[{} left out]", counted(count, unit));
}

std::string show_output_line(std::string_view line, Palette /*palette*/) { return visible(line); }

std::string show_diff_line(std::string_view line, Palette palette) {
  if (line.starts_with("@@")) return palette.paint(Colour::Dim, visible(line));
  if (!line.starts_with('-') && !line.starts_with('+')) return visible(line);
  // Blanks at the end may be the whole difference.
  const std::size_t end = line.find_last_not_of(" \t") + 1;
  return palette.paint(
      line.starts_with('-') ? Colour::Red : Colour::Green,
      visible(line.substr(0, end)) + replace_all(visible_line(line.substr(end)), " ", "\\x20"));
}

std::vector<std::string> quote(const Log& log, QuoteLimits limits, Palette palette, ShowLine show) {
  std::vector<std::string> quoted;
  const std::string bar = palette.paint(Colour::Blue, "|");
  const auto add_lines = [&](Lines lines) {
    for (const std::string_view line : lines) {
      quoted.push_back(
          line.empty() ? bar : bar + " " + show(without_middle(line, limits.line_bytes), palette));
    }
  };
  const auto add_gap = [&](std::uint64_t count, std::string_view unit) {
    quoted.push_back(palette.paint(Colour::Dim, ": " + left_out(count, unit)));
  };

  const std::vector<std::string_view> head_lines = lines_of(log.head);
  const Lines head = head_lines;
  const std::size_t first = std::min(head.size(), limits.first_lines);
  if (log.omitted_bytes > 0 || !log.tail.empty()) {
    // Nobody counted the lines in the part that was never kept.
    const std::vector<std::string_view> tail_lines = lines_of(log.tail);
    const Lines tail = tail_lines;
    const std::size_t hidden = tail.size() - std::min(tail.size(), limits.last_lines);
    const std::uint64_t shown_of_head =
        std::min<std::uint64_t>(bytes_in(head.first(first)), log.head.size());
    add_lines(head.first(first));
    add_gap(log.head.size() - shown_of_head + log.omitted_bytes + bytes_in(tail.first(hidden)),
            "byte");
    add_lines(tail.subspan(hidden));
  } else if (head.size() - first > limits.last_lines + 1) {
    add_lines(head.first(first));
    add_gap(head.size() - first - limits.last_lines, "line");
    add_lines(head.last(limits.last_lines));
  } else {
    add_lines(head);
  }
  return quoted;
}

}  // namespace

std::vector<std::string> quote_log(const Log& log, QuoteLimits limits, Palette palette) {
  return quote(log, limits, palette, show_output_line);
}

std::vector<std::string> quote_diff(std::string_view diff, QuoteLimits limits, Palette palette) {
  return quote({.head = std::string(diff)}, limits, palette, show_diff_line);
}

std::string without_middle(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  const std::string_view start = first_bytes(text, limit / 2);
  const std::string_view end = last_bytes(text, limit / 2);
  return fmt::format("{} {} {}", start, left_out(text.size() - start.size() - end.size(), "byte"),
                     end);
}

}  // namespace tspec::reports
