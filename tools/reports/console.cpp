#include "tools/reports/console.hpp"

#include <utility>

#include "base/visible.hpp"
#include "tools/reports/wording.hpp"

namespace tspec {
namespace {

using Clock = reports::ProgressLine::Clock;

constexpr std::size_t kDefaultColumns = 80;

}  // namespace

Console::Console(std::function<void(std::string_view)> write, ConsoleOptions options)
    : write_(std::move(write)), options_(std::move(options)) {}

void Console::run_started(std::size_t tests, std::size_t /*jobs*/) {
  shows_progress_ = options_.live && !options_.announce_starts;
  progress_.run_started(tests, Clock::now());
  show("");
}

void Console::test_started(const TestDescription& test) {
  if (shows_progress_) progress_.test_started(test, Clock::now());
  show(options_.announce_starts
           ? options_.palette.paint(Colour::Blue, "START") + " " + visible_line(test.id) + "\n"
           : "");
}

void Console::test_finished(const TestResult& result) {
  if (shows_progress_) progress_.test_finished(result);
  show(describe(result));
}

void Console::say(std::string_view line) { show(visible_line(line) + "\n"); }

void Console::tick() { show(""); }

void Console::run_finished(const RunResult& run) {
  shows_progress_ = false;
  show((needs_blank_line_ ? "\n" : "") +
       reports::render_summary(run, options_.skips_fail, options_.palette));
}

std::string Console::describe(const TestResult& result) const {
  std::string updates;
  for (const std::string& place : reports::last_attempt(result).updated) {
    updates += options_.palette.paint(Colour::Yellow, "UPDATED") + " " + visible_line(place) + "\n";
  }
  return updates + describe_verdict(result);
}

std::string Console::describe_verdict(const TestResult& result) const {
  const reports::TextStyle style{options_.palette, options_.verbose};
  if (result.is_known_bug() && !options_.verbose)
    return reports::render_heading(result, style.palette);
  if (result.fails_run() || result.status == Status::Suppressed)
    return reports::render_failure(result, style) + "\n";

  std::string details = reports::render_explanation(result, style);
  const bool has_passed = result.status == Status::Pass || result.status == Status::Cached;
  if (has_passed && shows_progress_ && !options_.verbose && details.empty()) return "";
  if (options_.verbose) {
    details += reports::render_commands(result, false, style) +
               reports::render_logs(reports::representative_attempt(result), style);
  }
  return reports::render_heading(result, style.palette) + details + (details.empty() ? "" : "\n");
}

std::size_t Console::columns() const {
  const std::size_t reported = options_.columns ? options_.columns() : 0;
  return reported > 0 ? reported : kDefaultColumns;
}

void Console::show(std::string_view lines) {
  std::string text;
  if (!lines.empty()) {
    text = progress_.erase() + without_ci_markers(std::string(lines));
    needs_blank_line_ = !lines.ends_with("\n\n");
  }
  if (shows_progress_) {
    const Clock::time_point now = Clock::now();
    if (progress_.is_due(now)) text += without_ci_markers(progress_.draw(columns(), now), " ");
  }
  if (!text.empty()) write_(text);
}

}  // namespace tspec
