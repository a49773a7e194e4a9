// A finished run as JSON for programs; docs/reports.md lists the fields.
#include "tools/reports/formats.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/ranges.hpp"
#include "base/time.hpp"
#include "base/visible.hpp"
#include "runtime/results/line_coverage.hpp"
#include "tools/reports/wording.hpp"

namespace tspec {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

double rounded_to_microseconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

void add_place(Json& object, const Location& location) {
  if (!location) return;
  object["file"] = visible(location.file);
  object["line"] = location.line;
  object["column"] = location.column;
}

Json finding_json(const Finding& finding) {
  Json object = {{"kind", visible(finding.kind)}, {"message", visible(finding.message)}};
  add_place(object, finding.location);
  if (const Location& location = finding.location) {
    object["length"] = location.length;
    object["source"] = visible(location.source);
    if (location.source_column > 1) object["source_column"] = location.source_column;
  }
  object["notes"] = mapped(finding.notes, [](const Note& note) {
    return Json{{"label", visible(note.label)}, {"text", visible(note.text)}};
  });
  object["diff"] = visible(finding.diff);
  return object;
}

Json log_json(const Log& log) {
  return {{"label", visible(log.label)},
          {"head", visible(log.head)},
          {"omitted_bytes", log.omitted_bytes},
          {"tail", visible(log.tail)}};
}

Json styled_text_json(const StyledText& part) {
  const CellStyle& style = part.style;
  Json object = {{"row", part.row},
                 {"column", part.column},
                 {"columns", part.columns},
                 {"text", visible(part.text)},
                 {"foreground", visible(style.foreground)},
                 {"background", visible(style.background)}};
  for (const auto& [name, attribute] : kCellAttributes) {
    if (style.*attribute) object[name] = true;
  }
  return object;
}

Json screen_json(const Screenshot& screen) {
  const Cursor& cursor = screen.cursor;
  return {
      {"caption", visible(screen.caption)},
      {"columns", screen.columns},
      {"rows", screen.rows},
      {"cursor", {{"row", cursor.row}, {"column", cursor.column}, {"visible", cursor.is_visible}}},
      {"texts", mapped(screen.texts, styled_text_json)}};
}

Json findings_json(const std::vector<Finding>& findings) { return mapped(findings, finding_json); }

Json marks_json(const TestResult& result) {
  Json object = Json::object();
  for (const std::string& mark : result.marks) object[visible(mark)] = true;
  return object;
}

Json attempt_json(const AttemptResult& attempt, const TestResult& result,
                  const ReportOptions& options) {
  Json object = {{"status", status_name(attempt.status)},
                 {"start", rounded_to_microseconds(attempt.start)},
                 {"seconds", rounded_to_microseconds(attempt.seconds)},
                 {"slot", attempt.slot},
                 {"command", visible(attempt.command)},
                 {"findings", Json::array()},
                 {"context", findings_json(attempt.context)},
                 {"logs", Json::array()},
                 {"tags", marks_json(result)}};
  for (const auto& [name, seconds] : attempt.shared_seconds)
    object["shared_seconds"][visible(name)] = rounded_to_microseconds(seconds);
  for (const std::string& place : attempt.updated) object["updated"].push_back(visible(place));
  if (!reports::reports_output(result, attempt, options)) return object;
  object["findings"] = findings_json(attempt.findings);
  object["logs"] = mapped(attempt.logs, log_json);
  if (!attempt.screens.empty()) object["screens"] = mapped(attempt.screens, screen_json);
  return object;
}

void add_property(Json& object, const PropertyResult& property) {
  object["examples"] = property.examples;
  object["rejected"] = property.rejected;
  object["seed"] = property.seed;
  object["labels"] = Json::object();
  for (const auto& [label, count] : property.labels) object["labels"][visible(label)] = count;
  object["counterexamples"] =
      mapped(property.counterexamples, [](auto& text) { return Json::parse(text); });
}

Json test_json(const TestResult& result, const ReportOptions& options) {
  const TestDescription& test = result.test;
  Json object = {{"id", visible(test.id)},          {"suite", visible(test.suite)},
                 {"name", visible(test.name)},      {"status", status_name(result.status)},
                 {"fails_run", result.fails_run()}, {"remarks", mapped(result.remarks, visible)}};
  if (!result.hash.empty()) object["hash"] = visible(result.hash);
  add_place(object, test.location);
  if (result.status == Status::Skip) {
    object["skip_reason"] = visible(reports::last_attempt(result).skip_reason);
  }
  if (reports::has_failed(result)) object["again"] = visible(result.rerun_command);
  object["attempts"] =
      mapped(result.attempts, [&](auto& one) { return attempt_json(one, result, options); });
  if (const auto& property = reports::representative_attempt(result).property)
    add_property(object, *property);
  object["tags"] = marks_json(result);
  for (const std::string& tag : test.tags) object["tags"][visible(tag)] = true;
  return object;
}

Json summary_json(const RunResult& run) {
  const Tally counts = tally(run);
  return {{"tests", run.tests.size()},
          {"passed", counts.passed},
          {"failed", counts.failed},
          {"skipped", counts.skipped},
          {"cancelled", counts.cancelled},
          {"flaky", counts.flaky},
          {"suppressed", counts.suppressed},
          {"cached", counts.cached},
          {"seconds", rounded_to_microseconds(run.seconds)},
          {"signal", run.signal != 0 ? Json(run.signal) : Json()}};
}

Json shard_json(const ShardPlace& shard) {
  return {{"index", shard.index},       {"count", shard.count},
          {"strategy", shard.strategy}, {"shadow", shard.is_shadow},
          {"plan", shard.plan},         {"tests", shard.tests},
          {"ids", shard.ids},           {"definitions", shard.definitions},
          {"programs", shard.programs}};
}

Json coverage_json(const LineCoverage& coverage) {
  const auto file_json = [](const auto& entry) {
    const auto& [path, file] = entry;
    return Json{{"path", visible_line(path)}, {"digest", file.digest}, {"lines", file.lines}};
  };
  const auto unmeasured_json = [](const auto& entry) {
    return Json{{"path", visible_line(entry.first)}, {"reason", visible(entry.second)}};
  };
  return {{"files", mapped(coverage.files, file_json)},
          {"unmeasured", mapped(coverage.unmeasured, unmeasured_json)},
          {"warnings", mapped(coverage.warnings, visible)}};
}

}  // namespace

std::string json_report(const RunResult& run, const ReportOptions& options) {
  Json report = {{"format", kFormat},
                 {"run", visible(run.id)},
                 {"started_at", format_time(run.started_at)},
                 {"summary", summary_json(run)}};
  for (const auto& [name, value] : run.metadata) report["metadata"][visible(name)] = visible(value);
  if (run.folder) report["folder"] = visible(*run.folder);
  if (run.shard) report["shard"] = shard_json(*run.shard);
  Json& tests = report["tests"] = Json::array();
  for (const TestResult& result : run.tests) {
    tests.push_back(test_json(result, options));
    if (run.shard && !result.hash.empty()) tests.back()["position"] = result.position;
  }
  if (run.coverage) report["coverage"] = coverage_json(*run.coverage);
  return without_ci_markers(report.dump(options.is_compact ? -1 : 2), "\\u0023") + "\n";
}

}  // namespace tspec
