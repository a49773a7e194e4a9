#include "tools/reports/progress.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <utility>

#include "base/visible.hpp"

namespace tspec::reports {
namespace {

constexpr std::chrono::milliseconds kRedrawInterval{50};
constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr std::string_view kEllipsis = "...";

std::string clock_text(ProgressLine::Clock::duration elapsed) {
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(elapsed).count();
  return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

// Terminals disagree about the width of characters outside ASCII, so each is given two columns.
std::string_view start_that_fits(std::string_view utf8_text, std::size_t columns) {
  std::size_t used = 0;
  for (const auto* at = utf8_text.begin(); at != utf8_text.end();) {
    const std::string_view before(utf8_text.begin(), at);
    used += utf8::unchecked::next(at) < 0x80 ? 1 : 2;
    if (used > columns) return before;
  }
  return utf8_text;
}

std::string fitted(std::string_view text, std::size_t columns) {
  const std::string_view start = start_that_fits(text, columns);
  if (start.size() == text.size() || columns <= kEllipsis.size()) return std::string(start);
  return std::string(start_that_fits(text, columns - kEllipsis.size())).append(kEllipsis);
}

}  // namespace

void ProgressLine::run_started(std::size_t tests, Clock::time_point now) {
  total_ = tests;
  finished_ = 0;
  counts_ = {};
  started_ = now;
}

void ProgressLine::test_started(const TestDescription& test, Clock::time_point now) {
  if (running_by_id_.contains(test.id)) return;
  running_by_id_[test.id] = running_.insert(running_.end(), {test.id, now});
}

void ProgressLine::test_finished(const TestResult& result) {
  ++finished_;
  counts_.add(result);
  if (const auto entry = running_by_id_.extract(result.test.id)) running_.erase(entry.mapped());
}

std::string ProgressLine::draw(std::size_t columns, Clock::time_point now) {
  next_draw_ = now + kRedrawInterval;
  on_screen_ = true;
  // Some terminals wrap as soon as the last column is filled, and a wrapped line cannot be erased.
  return std::string(kEraseLine) + fitted(describe(now), columns > 0 ? columns - 1 : 0);
}

std::string ProgressLine::erase() {
  return std::exchange(on_screen_, false) ? std::string(kEraseLine) : "";
}

std::string ProgressLine::describe(Clock::time_point now) const {
  std::string text = fmt::format("[{}/{} {}] {} passed", finished_, total_,
                                 clock_text(now - started_), counts_.passed);
  if (counts_.failed > 0) text += fmt::format(", {} failed", counts_.failed);
  if (counts_.skipped > 0) text += fmt::format(", {} skipped", counts_.skipped);
  if (counts_.flaky > 0) text += fmt::format(", {} flaky", counts_.flaky);
  if (counts_.suppressed > 0) text += fmt::format(", {} suppressed", counts_.suppressed);
  if (running_.empty()) return text;
  const Running& oldest = running_.front();
  return text + fmt::format("; {} {}", clock_text(now - oldest.since), visible_line(oldest.id));
}

}  // namespace tspec::reports
