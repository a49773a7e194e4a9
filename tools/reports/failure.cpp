#include "tools/reports/failure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "tools/reports/quote.hpp"
#include "tools/reports/wording.hpp"

namespace tspec::reports {
namespace {

// The end of a log is where a program usually says what went wrong.
constexpr QuoteLimits kLogLimits{.first_lines = 10, .last_lines = 20, .line_bytes = 400};
constexpr QuoteLimits kDiffLimits{.first_lines = 80, .last_lines = 20, .line_bytes = 1000};
constexpr QuoteLimits kNoteLimits{.first_lines = 30, .last_lines = 10, .line_bytes = 4000};
constexpr std::size_t kLabelBytes = 60;
constexpr std::size_t kContextFindings = 5;

QuoteLimits limits(QuoteLimits usual, TextStyle style) {
  return style.uncut ? QuoteLimits{} : usual;
}

std::string status_word(const TestResult& result, Palette palette) {
  switch (result.status) {
    case Status::Pass: return palette.paint(Colour::Green, "PASS");
    case Status::Fail: return palette.paint(Colour::Red, "FAIL");
    case Status::Timeout: return palette.paint(Colour::Red, "TIMEOUT");
    case Status::Skip: return palette.paint(Colour::Yellow, "SKIP");
    case Status::Cancelled: return palette.paint(Colour::Yellow, "CANCELLED");
    case Status::Flaky:
      return palette.paint(result.fails_run() ? Colour::Red : Colour::Yellow, "FLAKY");
    case Status::Cached: return palette.paint(Colour::Green, "CACHED");
    case Status::Suppressed:
      return palette.paint(Colour::Yellow, result.is_known_bug() ? "XFAIL" : "SUPPRESSED");
    case Status::Error: break;
  }
  return palette.paint(Colour::Red, "ERROR");
}

// The blanks before a frame's "|" and "=", which make room for its line number.
std::string margin_of(const Location& location) {
  return std::string(fmt::format("{:>2} ", location.line).size(), ' ');
}

std::string closing_margin(const AttemptResult& attempt) {
  return margin_of(attempt.findings.empty() ? Location{} : attempt.findings.back().location);
}

// A frame only indents the later lines of a note, so a note of several lines needs the gutter.
Note quoted(const Note& note, TextStyle style) {
  const QuoteLimits allowed = limits(kNoteLimits, style);
  if (!contains(note.text, "\n"))
    return {note.label, without_middle(note.text, allowed.line_bytes)};
  return {note.label, join(quote_log({.head = note.text}, allowed, {}), "\n")};
}

std::string render_section(std::string_view margin, std::string_view title,
                           const std::vector<std::string>& lines, Palette palette) {
  if (lines.empty()) return "";
  std::string text = fmt::format("{}{} {}\n", margin, palette.paint(Colour::Blue, "="), title);
  for (const std::string& line : lines) text.append(margin).append(line).append("\n");
  return text;
}

std::string render_finding(const Finding& finding, TextStyle style, Colour accent) {
  const auto notes = mapped(finding.notes, [&](const Note& note) { return quoted(note, style); });
  std::string message = without_middle(finding.message, limits(kNoteLimits, style).line_bytes);
  // With no carets before it, the message would open its line, and it may quote the test.
  if (!finding.location) message = finding.kind + ": " + message;

  return render_frame(finding.location, message, notes, style.palette, accent) +
         render_section(margin_of(finding.location), "diff:    -expected +actual",
                        quote_diff(finding.diff, limits(kDiffLimits, style), style.palette),
                        style.palette);
}

// Of many counterexamples only the first is shown in full.
bool has_table_of_causes(const AttemptResult& attempt, TextStyle style) {
  constexpr std::size_t kMostInFull = 3;
  return !style.uncut && attempt.property && attempt.property->causes.size() > kMostInFull;
}

std::string render_causes(const AttemptResult& attempt, TextStyle style) {
  const std::vector<FailureCause>& causes = attempt.property->causes;
  const auto name_of = [](const FailureCause& cause) {
    return visible_line(clipped(cause.name, kLabelBytes));
  };
  const std::size_t width =
      std::ranges::max(mapped(causes, [&](const auto& cause) { return name_of(cause).size(); }));
  return render_section(closing_margin(attempt),
                        fmt::format("{} causes, which -v shows in full:", causes.size()),
                        mapped(causes,
                               [&](const FailureCause& cause) {
                                 return fmt::format("| {:<{}}  {}", name_of(cause), width,
                                                    visible_line(clipped(cause.example, 200)));
                               }),
                        style.palette);
}

}  // namespace

std::string render_heading(const TestResult& result, Palette palette) {
  const std::string start = status_word(result, palette) + " " + visible_line(result.test.id);
  if (result.status == Status::Skip) return fmt::format("{}: {}\n", start, main_reason(result));
  if (result.status == Status::Cached) return start + "\n";
  std::string figures = duration_text(total_seconds(result));
  if (const auto& property = representative_attempt(result).property) {
    figures += ", " + counted(property->examples, "example");
    if (result.status != Status::Pass) figures += " passed";
    if (property->seed != 0) figures += fmt::format(", seed {}", property->seed);
  }
  if (result.attempts.size() > 1) figures += ", " + attempts_text(result);
  if (result.status == Status::Suppressed) figures += ", not counted";
  if (result.is_unacceptably_flaky) figures += ", fails the run";
  return fmt::format("{} ({})\n", start, figures);
}

std::string render_remarks(const TestResult& result, TextStyle style) {
  const AttemptResult& attempt = representative_attempt(result);
  std::vector<Note> notes;
  for (const std::string& remark : result.remarks) {
    if (remark != attempt.skip_reason) notes.push_back(quoted({"remark", remark}, style));
  }
  if (result.attempts.size() > 1 && is_failure(attempt.status)) {
    notes.push_back({"shown", fmt::format("attempt {}", &attempt - result.attempts.data() + 1)});
  }
  return render_frame({}, "", notes, style.palette);
}

std::string render_findings(const AttemptResult& attempt, TextStyle style) {
  std::string text;
  const bool is_table = has_table_of_causes(attempt, style);
  const std::size_t shown =
      is_table ? attempt.property->causes[0].findings : attempt.findings.size();
  for (const Finding& finding : std::span(attempt.findings).first(shown))
    text += render_finding(finding, style, Colour::Red);
  return text;
}

std::string render_context(const TestResult& result, TextStyle style) {
  std::string text;
  std::set<std::pair<std::string_view, std::string_view>> seen;
  const auto add_note = [&](std::string note) {
    text += render_frame({}, "", {{"context", std::move(note)}}, style.palette);
  };
  for (const AttemptResult& attempt : result.attempts) {
    for (const Finding& finding : attempt.context) {
      if (!seen.emplace(finding.kind, finding.message).second) continue;
      if (!style.uncut && seen.size() > kContextFindings) continue;
      add_note(visible_line(finding.kind) + ", recorded but not enforced");
      text += render_finding(finding, style, Colour::Yellow);
    }
  }
  if (!style.uncut && seen.size() > kContextFindings) {
    add_note(fmt::format("and {} more", seen.size() - kContextFindings));
  }
  return text;
}

std::string render_property(const TestResult& result, TextStyle style) {
  const auto& property = representative_attempt(result).property;
  if (!property) return "";
  std::multimap<std::uint64_t, std::string_view, std::greater<>> by_count;
  for (const auto& [label, count] : property->labels) {
    if (style.uncut || !label.starts_with("ACTION ")) by_count.emplace(count, label);
  }
  std::vector<Note> notes;
  for (const auto& [count, label] : by_count) {
    const double share =
        static_cast<double>(count) / static_cast<double>(std::max(count, property->examples));
    notes.push_back({"label", fmt::format("{:5.1f}% {}", 100 * share, visible_line(label))});
  }
  for (const std::string& values : property->counterexamples) {
    if (result.status == Status::Pass) notes.push_back(quoted({"falsified by", values}, style));
  }
  for (const std::string& path : property->unreadable) {
    notes.push_back({"not tried", visible_line(path) + " is damaged, or from a later tspec"});
  }
  return render_frame({}, "", notes, style.palette);
}

std::string render_commands(const TestResult& result, bool with_rerun, TextStyle style) {
  const AttemptResult& attempt = representative_attempt(result);
  std::vector<Note> notes;
  if (!attempt.command.empty()) notes.push_back(quoted({"command", attempt.command}, style));
  if (with_rerun && !result.rerun_command.empty())
    notes.push_back(quoted({"again", result.rerun_command}, {.uncut = true}));
  if (notes.empty()) return "";

  // Line up with the last frame, which is wider from line 100 on.
  const std::string shift = closing_margin(attempt).substr(margin_of({}).size());
  std::string text = render_frame({}, "", notes, style.palette);
  text.pop_back();
  return shift + replace_all(text, "\n", "\n" + shift) + "\n";
}

std::string render_logs(const AttemptResult& attempt, TextStyle style) {
  std::string text;
  const bool is_table = has_table_of_causes(attempt, style);
  const std::size_t shown = is_table ? attempt.property->causes[0].logs : attempt.logs.size();
  for (const Log& log : std::span(attempt.logs).first(std::min(shown, attempt.logs.size()))) {
    if (log.label == kLogOfTest) {
      text += render_section(closing_margin(attempt), log.label + ":", {""}, style.palette);
      text.erase(text.find_last_not_of(" \n") + 1) += "\n\n";
      for (const std::string_view line : split(trim_end(log.head), "\n"))
        text += visible_line(line) + "\n";
      continue;
    }
    text +=
        render_section(closing_margin(attempt), visible_line(clipped(log.label, kLabelBytes)) + ":",
                       quote_log(log, limits(kLogLimits, style), style.palette), style.palette);
  }
  return is_table ? text + render_causes(attempt, style) : text;
}

std::string render_explanation(const TestResult& result, TextStyle style) {
  return render_remarks(result, style) + render_findings(representative_attempt(result), style) +
         render_property(result, style) + render_context(result, style);
}

std::string render_failure(const TestResult& result, TextStyle style) {
  return render_heading(result, style.palette) + render_explanation(result, style) +
         render_commands(result, true, style) + render_logs(representative_attempt(result), style);
}

}  // namespace tspec::reports
