#include "cli/progress_bar.hpp"

#include <fmt/core.h>

#include "cli/stream.hpp"
#include "tools/mutation/report.hpp"

namespace tspec {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kBarWidth = 20;
constexpr auto kBetweenBars = 100ms;
constexpr auto kBetweenLines = 30s;

}  // namespace

void ProgressBar::draw(std::string_view line) {
  OutputStream& screen = standard_error();
  if (!screen.is_terminal()) return;
  // A line that has wrapped cannot be erased.
  screen.write(fmt::format("\r\x1b[K{}", line.substr(0, screen.columns() - 1)));
}

void ProgressBar::trying_mutants(std::size_t left) {
  const auto now = Clock::now();
  const bool is_live = standard_error().is_terminal();
  if (left > std::exchange(last_left_, left)) {
    start_ = now;
    left_at_start_ = left;
    next_line_ = is_live ? now : now + kBetweenLines;
  }
  if (now < next_line_) return;
  next_line_ = is_live ? now + kBetweenBars : now + kBetweenLines;

  std::size_t all = 0;
  for (const mutation::Source& source : setup_.sources) all += source.mutants.size();
  std::string line =
      fmt::format("[{:<{}}] {}/{}, {} survived", std::string(kBarWidth * (all - left) / all, '#'),
                  kBarWidth, all - left, all, score_of(setup_, results_).survived);
  if (left < left_at_start_) {
    const auto seconds =
        std::chrono::ceil<std::chrono::seconds>((now - start_) / (left_at_start_ - left) * left)
            .count();
    line += fmt::format(", about {}:{:02} left", seconds / 60, seconds % 60);
  }
  is_live ? draw(line) : standard_error().write(line + "\n");
}

void ProgressBar::note(const std::string& message) {
  draw("");
  notices().note(message);
}

void ProgressBar::warn(const std::string& message) {
  draw("");
  notices().warn(message);
}

}  // namespace tspec
