#include "runtime/reports/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "grammar/visible.hpp"
#include "runtime/reports/facts.hpp"

namespace tspec {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

double rounded_to_microseconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

void add_place(Json& object, Span span) {
  if (!span.file) return;
  const Position position = span.position();
  object["file"] = visible(span.file->name());
  object["line"] = position.line;
  object["column"] = position.column;
}

Json finding_json(const Finding& finding) {
  Json object = {{"kind", visible(finding.kind)}, {"message", visible(finding.message)}};
  add_place(object, finding.span);
  object["notes"] = Json::array();
  for (const Note& note : finding.notes) {
    object["notes"].push_back({{"label", visible(note.label)}, {"text", visible(note.text)}});
  }
  object["diff"] = visible(finding.diff);
  return object;
}

Json log_json(const Log& log) {
  return {{"label", visible(log.label)},
          {"head", visible(log.head)},
          {"omitted_bytes", log.omitted_bytes},
          {"tail", visible(log.tail)}};
}

Json attempt_json(const AttemptResult& attempt, Status test_status) {
  Json object = {{"status", status_name(attempt.status)},
                 {"seconds", rounded_to_microseconds(attempt.seconds)},
                 {"command", visible(attempt.command)},
                 {"findings", Json::array()},
                 {"logs", Json::array()}};
  for (const std::string& place : attempt.updated) object["updated"].push_back(visible(place));
  // Reports get uploaded, and what a passing test printed may be secret.
  if (test_status == Status::Pass || attempt.status == Status::Pass) return object;
  for (const Finding& finding : attempt.findings)
    object["findings"].push_back(finding_json(finding));
  for (const Log& log : attempt.logs) object["logs"].push_back(log_json(log));
  return object;
}

void add_property(Json& object, const PropertyResult& property) {
  object["examples"] = property.examples;
  object["rejected"] = property.rejected;
  object["seed"] = property.seed;
  object["labels"] = Json::object();
  for (const auto& [label, count] : property.labels) object["labels"][visible(label)] = count;
  object["counterexamples"] = Json::array();
  for (const std::string& values : property.counterexamples)
    object["counterexamples"].push_back(Json::parse(values));
}

Json test_json(const TestResult& result, const AgainCommand& again) {
  const TestIdentity& test = *result.test;
  Json object = {{"id", visible(test.id)},
                 {"suite", visible(test.suite)},
                 {"name", visible(test.name)},
                 {"status", status_name(result.status)}};
  add_place(object, test.span);
  if (result.status == Status::Skip) {
    object["skip_reason"] = visible(reports::last_attempt(result).skip_reason);
  }
  if (again && is_failure(result.status)) object["again"] = visible(again(test));
  object["attempts"] = Json::array();
  for (const AttemptResult& attempt : result.attempts) {
    object["attempts"].push_back(attempt_json(attempt, result.status));
  }
  if (const auto& property = reports::last_attempt(result).property)
    add_property(object, *property);
  object["tags"] = Json::object();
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
          {"seconds", rounded_to_microseconds(run.seconds)},
          {"signal", run.signal != 0 ? Json(run.signal) : Json()}};
}

}  // namespace

std::string json_report(const RunResult& run, const AgainCommand& again) {
  Json report = {{"format", kFormat}, {"summary", summary_json(run)}, {"tests", Json::array()}};
  for (const TestResult& result : run.tests) report["tests"].push_back(test_json(result, again));
  return report.dump(2) + "\n";
}

}  // namespace tspec
