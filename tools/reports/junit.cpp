// A finished run as JUnit XML for CI services.
#include "tools/reports/formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>
#include <unordered_map>
#include <vector>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "tools/reports/failure.hpp"
#include "tools/reports/quote.hpp"
#include "tools/reports/wording.hpp"

namespace tspec {
namespace {

// CI services refuse or drop large reports.
constexpr std::size_t kElementTextBytes = std::size_t{16} << 10;
constexpr std::size_t kRerunTextBytes = std::size_t{4} << 10;
constexpr std::size_t kListedReruns = 20;
constexpr std::size_t kDetailedReruns = 2;

using Suite = std::vector<const TestResult*>;

enum class Element { None, Failure, Error, Skipped };

// A report with cancelled tests must not be green. Behind a failure they would only be noise.
Element element_for_cancelled(const RunResult& run) {
  return std::ranges::any_of(run.tests, &TestResult::fails_run) ? Element::Skipped : Element::Error;
}

Element element_of(const TestResult& result, Element cancelled) {
  switch (result.status) {
    case Status::Cancelled: return cancelled;
    case Status::Error: return Element::Error;
    case Status::Skip:
    case Status::Suppressed: return Element::Skipped;
    default: return result.fails_run() ? Element::Failure : Element::None;
  }
}

struct Totals {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;
  double seconds = 0;

  void add(const TestResult& result, Element cancelled) {
    const Element element = element_of(result, cancelled);
    ++tests;
    failures += element == Element::Failure ? 1 : 0;
    errors += element == Element::Error ? 1 : 0;
    skipped += element == Element::Skipped ? 1 : 0;
    seconds += reports::total_seconds(result);
  }
};

void set(pugi::xml_node node, const char* attribute, std::string_view value) {
  node.append_attribute(attribute) = visible_line(value).c_str();
}

// The schema allows three decimals at most, and no exponent.
void set_time(pugi::xml_node node, double seconds) {
  set(node, "time", fmt::format("{:.3f}", seconds));
}

void set_counts(pugi::xml_node node, const Totals& totals) {
  node.append_attribute("tests") = totals.tests;
  node.append_attribute("failures") = totals.failures;
  node.append_attribute("errors") = totals.errors;
}

void set_text(pugi::xml_node node, std::string_view visible_text,
              std::size_t limit = kElementTextBytes) {
  if (visible_text.empty()) return;
  node.text() = reports::without_middle(visible_text, limit).c_str();
}

// In the order in which each suite first appears.
std::vector<Suite> suites_of(const RunResult& run) {
  std::vector<Suite> suites;
  std::unordered_map<std::string_view, std::size_t> index_by_name;
  for (const TestResult& result : run.tests) {
    const auto [entry, is_new] = index_by_name.try_emplace(result.test.suite, suites.size());
    if (is_new) suites.emplace_back();
    suites[entry->second].push_back(&result);
  }
  return suites;
}

// The rows of a table share a name; only the id tells them apart.
std::string_view case_name(const TestDescription& test) {
  const std::string_view id = test.id;
  return id.starts_with(test.suite + ".") ? id.substr(test.suite.size() + 1) : id;
}

pugi::xml_node add_outcome(pugi::xml_node testcase, const char* element, Status status,
                           std::string_view message) {
  const pugi::xml_node outcome = testcase.append_child(element);
  set(outcome, "type", status_name(status));
  set(outcome, "message", message);
  return outcome;
}

void add_text(pugi::xml_node parent, const char* element, std::string_view visible_text,
              std::size_t limit = kElementTextBytes) {
  if (!visible_text.empty()) set_text(parent.append_child(element), visible_text, limit);
}

// The failed attempts that no failure or error element stands for.
void add_reruns(pugi::xml_node testcase, const TestResult& result) {
  const AttemptResult* const shown =
      result.fails_run() ? &reports::representative_attempt(result) : nullptr;
  const std::string prefix = result.fails_run() ? "rerun" : "flaky";
  std::size_t listed = 0;
  for (const AttemptResult& attempt : result.attempts) {
    if (!is_failure(attempt.status) || &attempt == shown) continue;
    if (++listed > kListedReruns) break;
    const std::string element = prefix + (attempt.status == Status::Error ? "Error" : "Failure");
    const pugi::xml_node rerun =
        add_outcome(testcase, element.c_str(), attempt.status, reports::main_reason(attempt));
    if (listed > kDetailedReruns) continue;
    add_text(rerun, "stackTrace", reports::render_findings(attempt, {}), kRerunTextBytes);
    add_text(rerun, "system-out", reports::render_logs(attempt, {}), kRerunTextBytes);
  }
}

std::string outcome_message(const TestResult& result, const RunResult& run) {
  std::string reason = reports::main_reason(result);
  switch (result.status) {
    case Status::Cancelled: return "cancelled " + reports::cancellation_cause(run);
    case Status::Flaky: return fmt::format("{}: {}", reports::attempts_text(result), reason);
    case Status::Suppressed: return "failed, but not counted: " + reason;
    default: return reason;
  }
}

void add_case(pugi::xml_node parent, const TestResult& result, Element outcome,
              const RunResult& run, const ReportOptions& options) {
  pugi::xml_node testcase = parent.append_child("testcase");
  set(testcase, "classname", result.test.suite);
  set(testcase, "name", case_name(result.test));
  set_time(testcase, reports::total_seconds(result));

  const bool has_outcome = outcome != Element::None;
  if (has_outcome) {
    const char* element = outcome == Element::Error ? "error" : "failure";
    if (outcome == Element::Skipped) element = "skipped";
    std::string text = reports::render_explanation(result, {});
    if (reports::has_failed(result)) text += reports::render_commands(result, true, {});
    set_text(add_outcome(testcase, element, result.status, outcome_message(result, run)), text);
  }
  if (result.fails_run() || result.status == Status::Flaky) add_reruns(testcase, result);

  std::string logs;
  if (has_outcome && reports::has_failed(result))
    logs = reports::render_logs(reports::representative_attempt(result), {});
  if (!has_outcome && options.includes_passing_output) {
    const auto passed = std::ranges::find(result.attempts, Status::Pass, &AttemptResult::status);
    if (passed != result.attempts.end()) logs = reports::render_logs(*passed, {});
  }
  add_text(testcase, "system-out", logs);
  if (!has_outcome) add_text(testcase, "system-err", reports::render_context(result, {}));
}

// The schema gives a testcase no properties, so its suite holds them.
void add_properties(pugi::xml_node node, const Suite& suite, const RunResult& run) {
  pugi::xml_node properties;
  const auto add = [&](std::string_view name, std::string_view value) {
    if (!properties) properties = node.append_child("properties");
    const pugi::xml_node property = properties.append_child("property");
    set(property, "name", name);
    set(property, "value", value);
  };
  if (run.signal != 0) add("interrupted", signal_name(run.signal));
  for (const auto& [name, value] : run.metadata) add("tspec." + name, value);
  for (const TestResult* result : suite) {
    const TestDescription& test = result->test;
    const std::string_view name = case_name(test);
    if (!result->hash.empty()) {
      add(fmt::format("hash[{}]", name), result->hash);
      if (test.location) add(fmt::format("file[{}]", name), test.location.file);
      if (!test.tags.empty())
        add(fmt::format("tags[{}]", name), join({test.tags.begin(), test.tags.end()}, " "));
    }
    for (const std::string& mark : result->marks) add(fmt::format("{}[{}]", mark, name), "true");
    if (result->status == Status::Cached) add(fmt::format("cached[{}]", name), "true");
    if (!result->remarks.empty())
      add(fmt::format("remarks[{}]", name), reports::remarks_text(*result));
  }
}

void add_suite(pugi::xml_node root, const Suite& suite, Element cancelled, const RunResult& run,
               const ReportOptions& options) {
  Totals totals;
  for (const TestResult* result : suite) totals.add(*result, cancelled);

  pugi::xml_node node = root.append_child("testsuite");
  set(node, "name", suite.front()->test.suite);
  set_counts(node, totals);
  node.append_attribute("skipped") = totals.skipped;
  set_time(node, totals.seconds);
  add_properties(node, suite, run);
  for (const TestResult* result : suite)
    add_case(node, *result, element_of(*result, cancelled), run, options);
}

}  // namespace

std::string junit_report(const RunResult& run, const ReportOptions& options) {
  const Element cancelled = element_for_cancelled(run);
  Totals totals;
  for (const TestResult& result : run.tests) totals.add(result, cancelled);

  pugi::xml_document document;
  const pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set(declaration, "version", "1.0");
  set(declaration, "encoding", "UTF-8");

  const pugi::xml_node root = document.append_child("testsuites");
  set(root, "name", run.signal == 0 ? "tspec" : "tspec, interrupted by " + signal_name(run.signal));
  set_counts(root, totals);
  set_time(root, run.seconds);
  for (const Suite& suite : suites_of(run)) add_suite(root, suite, cancelled, run, options);

  std::ostringstream text;
  document.save(text, "  ", pugi::format_default, pugi::encoding_utf8);
  return without_ci_markers(text.str(), "&#35;");
}

}  // namespace tspec
