// A finished run as one web page that needs no other file.
#include "tools/reports/formats.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>
#include <vector>

#include "base/time.hpp"
#include "tools/reports/failure.hpp"
#include "tools/reports/markup.hpp"
#include "tools/reports/page_assets.hpp"
#include "tools/reports/wording.hpp"

namespace tspec {
namespace {

using reports::as_html;
using reports::as_html_block;

constexpr reports::TextStyle kPainted{.palette = {true}};
constexpr std::size_t kOpenFailures = 20;
constexpr std::size_t kListedAttempts = 50;
constexpr std::size_t kDetailedAttempts = 3;
// A browser lays out only the batches that are in sight.
constexpr std::size_t kBatchRows = 200;

// Each test is in one group. The page lists them in this order and has a filter for each.
enum Group : std::size_t { Failed, Flaky, Suppressed, Cancelled, Skipped, Passed };
struct Look {
  std::string_view name;
  std::string_view colour;
};
constexpr std::array<Look, 6> kLooks = {{{"failed", "red"},
                                         {"flaky", "yellow"},
                                         {"suppressed", "yellow"},
                                         {"cancelled", "yellow"},
                                         {"skipped", "dim"},
                                         {"passed", "green"}}};

// Indexes into the run's tests.
using Groups = std::array<std::vector<std::size_t>, kLooks.size()>;

Group group_of(const TestResult& result) {
  if (result.fails_run()) return Failed;
  switch (result.status) {
    case Status::Pass:
    case Status::Cached: return Passed;
    case Status::Skip: return Skipped;
    case Status::Flaky: return Flaky;
    case Status::Suppressed: return Suppressed;
    default: return Cancelled;
  }
}

std::string render_attempts(const TestResult& result, const ReportOptions& options) {
  if (result.attempts.size() < 2) return "";
  std::string html = "<ol>";
  std::size_t number = 0;
  std::size_t detailed = 0;
  for (const AttemptResult& attempt : result.attempts) {
    if (++number > kListedAttempts) break;
    const bool is_pass = attempt.status == Status::Pass;
    const std::string line = fmt::format(
        R"(<b class="{}">{}</b> {}, slot {}{})", is_pass ? "green" : "red",
        status_name(attempt.status), reports::duration_text(attempt.seconds), attempt.slot,
        attempt.findings.empty() || !reports::reports_output(result, attempt, options)
            ? ""
            : ": " + as_html(reports::main_reason(attempt)));
    std::string details;
    if (&attempt != &reports::representative_attempt(result) && detailed < kDetailedAttempts &&
        reports::reports_output(result, attempt, options)) {
      details = as_html_block(reports::render_findings(attempt, kPainted) +
                              reports::render_logs(attempt, kPainted));
      detailed += details.empty() ? 0 : 1;
    }
    html += details.empty()
                ? fmt::format("<li>{}</li>", line)
                : fmt::format("<li><details><summary>{}</summary>{}</details></li>", line, details);
  }
  html += "</ol>";
  if (number > kListedAttempts)
    html += fmt::format("<p>and {} more attempts</p>", result.attempts.size() - kListedAttempts);
  return html;
}

std::string render_body(const TestResult& result, const ReportOptions& options) {
  const AttemptResult& attempt = reports::representative_attempt(result);
  std::string text;
  std::string screens;
  if (reports::reports_output(result, attempt, options)) {
    screens = reports::render_screens(attempt.screens);
    text = reports::render_explanation(result, kPainted) +
           reports::render_commands(result, reports::has_failed(result), kPainted) +
           reports::render_logs(attempt, kPainted);
  } else {
    text = reports::render_remarks(result, kPainted) + reports::render_context(result, kPainted);
  }
  std::string marks;
  for (const std::string& mark : result.marks) marks += "<code>" + as_html(mark) + "</code> ";
  return as_html_block(text) + screens + render_attempts(result, options) +
         (marks.empty() ? "" : "<p>" + marks + "</p>");
}

// What the row says after the test's id.
std::string gist(const TestResult& result) {
  if (result.status == Status::Suppressed) return "not counted: " + reports::main_reason(result);
  if (result.status == Status::Cached) return "cached";
  if (result.status == Status::Flaky) return reports::attempts_text(result);
  if (result.fails_run() || result.status == Status::Skip) return reports::main_reason(result);
  if (!reports::render_context(result, {}).empty()) return "has findings that were not enforced";
  return result.remarks.empty() ? reports::attempts_text(result) : reports::remarks_text(result);
}

std::string render_test(const TestResult& result, std::size_t index, bool is_open,
                        const ReportOptions& options) {
  const Look look = kLooks.at(group_of(result));
  const std::string row =
      fmt::format(R"(<b class="{}">{}</b> <span>{} <i>{}</i></span> <small>{}</small>)",
                  look.colour, status_name(result.status), as_html(result.test.id),
                  as_html(gist(result)), reports::duration_text(reports::total_seconds(result)));
  const std::string attributes = fmt::format(R"(id="t{}" data-group="{}")", index, look.name);
  const std::string body = render_body(result, options);
  if (body.empty()) return fmt::format("<div {} class=\"row\">{}</div>\n", attributes, row);
  return fmt::format("<details {}{}><summary class=\"row\">{}</summary>{}</details>\n", attributes,
                     is_open ? " open" : "", row, body);
}

std::string render_tests(const RunResult& run, const Groups& groups, const ReportOptions& options) {
  std::string html = "<main><section>\n";
  std::size_t rows = 0;
  for (const std::vector<std::size_t>& group : groups) {
    for (const std::size_t index : group) {
      const TestResult& result = run.tests[index];
      html += render_test(result, index, result.fails_run() && rows < kOpenFailures, options);
      if (++rows % kBatchRows == 0) html += "</section><section>\n";
    }
  }
  return html + "</section></main>\n";
}

// Hidden until the script, without which they do nothing, shows them.
std::string render_filters(const Groups& groups) {
  std::string html = R"(<nav id="filters" hidden>)";
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (groups.at(group).empty()) continue;
    const Look look = kLooks.at(group);
    html += fmt::format(
        R"(<label><input type="checkbox" value="{0}" checked> {0} <b class="{1}">{2}</b></label>)",
        look.name, look.colour, groups.at(group).size());
  }
  return html +
         R"(<input id="search" type="search" placeholder="Filter by name or output" aria-label="Filter by name or output"><output id="shown"></output></nav>)";
}

std::string verdict(const RunResult& run, const Tally& counts) {
  std::string text =
      fmt::format("{} passed, {} failed, {} skipped", counts.passed, counts.failed, counts.skipped);
  if (counts.flaky > 0) text += fmt::format(" ({} of these flaky)", counts.flaky);
  if (counts.suppressed > 0) text += fmt::format(", {} suppressed", counts.suppressed);
  if (counts.cancelled > 0) {
    text += fmt::format(", {} cancelled {}", counts.cancelled, reports::cancellation_cause(run));
  } else if (run.signal != 0) {
    text += ", interrupted by " + signal_name(run.signal);
  }
  return text;
}

}  // namespace

std::string html_report(const RunResult& run, const ReportOptions& options) {
  Groups groups;
  for (std::size_t index = 0; index < run.tests.size(); ++index)
    groups.at(group_of(run.tests[index])).push_back(index);
  // Among thousands of passes, nobody would find the few that have something to say.
  std::vector<std::size_t> plain;
  for (const std::size_t index : std::exchange(groups[Passed], {})) {
    (gist(run.tests[index]).empty() ? plain : groups[Passed]).push_back(index);
  }
  groups[Passed].insert(groups[Passed].end(), plain.begin(), plain.end());
  const Tally counts = tally(run);
  const bool is_clean = counts.passed > 0 && run.signal == 0 &&
                        counts.cancelled + counts.flaky + counts.suppressed == 0;
  const char* colour = is_clean ? "green" : "yellow";
  if (counts.failed > 0) colour = "red";

  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '{style_hash}'; script-src '{script_hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tspec: {verdict}</title>
<style>{style}</style></head><body>
<h1 class="{colour}">{verdict}</h1>
<p class="dim">tspec run {id} &middot; started {started} &middot; took {took}</p>
{timeline}
{filters}
{tests}{coverage}<script>{script}</script></body></html>
)",
      fmt::arg("style_hash", reports::kStyleHash), fmt::arg("script_hash", reports::kScriptHash),
      fmt::arg("verdict", verdict(run, counts)), fmt::arg("style", reports::kStyle),
      fmt::arg("colour", colour), fmt::arg("id", as_html(run.id)),
      fmt::arg("started", format_time(run.started_at)),
      fmt::arg("took", reports::duration_text(run.seconds)),
      fmt::arg("timeline", reports::render_timeline(run)),
      fmt::arg("coverage", reports::render_coverage(run)),
      fmt::arg("filters", render_filters(groups)),
      fmt::arg("tests", render_tests(run, groups, options)), fmt::arg("script", reports::kScript));
}

}  // namespace tspec
