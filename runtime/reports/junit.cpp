#include "runtime/reports/junit.hpp"

#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>
#include <unordered_map>
#include <vector>

#include "grammar/visible.hpp"
#include "runtime/reports/facts.hpp"
#include "runtime/reports/quote.hpp"

namespace tspec {
namespace {

// CI services refuse or drop large reports.
constexpr std::size_t kElementTextBytes = std::size_t{16} << 10;

using Suite = std::vector<const TestResult*>;

struct Totals {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;
  double seconds = 0;

  void add(const TestResult& result) {
    ++tests;
    failures += result.status == Status::Fail || result.status == Status::Timeout ? 1 : 0;
    errors += result.status == Status::Error ? 1 : 0;
    skipped += result.status == Status::Skip || result.status == Status::Cancelled ? 1 : 0;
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

void set_text(pugi::xml_node node, std::string_view visible_text) {
  if (visible_text.empty()) return;
  node.text() = reports::without_middle(visible_text, kElementTextBytes).c_str();
}

// In the order in which each suite first appears.
std::vector<Suite> suites_of(const RunResult& run) {
  std::vector<Suite> suites;
  std::unordered_map<std::string_view, std::size_t> index_by_name;
  for (const TestResult& result : run.tests) {
    const auto [entry, is_new] = index_by_name.try_emplace(result.test->suite, suites.size());
    if (is_new) suites.emplace_back();
    suites[entry->second].push_back(&result);
  }
  return suites;
}

// The rows of a table share a name; only the id tells them apart.
std::string_view case_name(const TestIdentity& test) {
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

void add_case(pugi::xml_node parent, const TestResult& result, const RunResult& run,
              const AgainCommand& again) {
  pugi::xml_node testcase = parent.append_child("testcase");
  set(testcase, "classname", result.test->suite);
  set(testcase, "name", case_name(*result.test));
  set_time(testcase, reports::total_seconds(result));
  if (result.status == Status::Pass) return;

  const std::string findings = reports::render_findings(result, {});
  if (!is_failure(result.status)) {
    const std::string message = result.status == Status::Skip
                                    ? reports::main_reason(result)
                                    : "cancelled " + reports::cancellation_cause(run);
    set_text(add_outcome(testcase, "skipped", result.status, message), findings);
    return;
  }
  const char* const element = result.status == Status::Error ? "error" : "failure";
  set_text(add_outcome(testcase, element, result.status, reports::main_reason(result)),
           findings + reports::render_commands(result, again, {}));
  const std::string logs = reports::render_logs(result, {});
  if (!logs.empty()) set_text(testcase.append_child("system-out"), logs);
}

void add_suite(pugi::xml_node root, const Suite& suite, const RunResult& run,
               const AgainCommand& again) {
  Totals totals;
  for (const TestResult* result : suite) totals.add(*result);

  pugi::xml_node node = root.append_child("testsuite");
  set(node, "name", suite.front()->test->suite);
  set_counts(node, totals);
  node.append_attribute("skipped") = totals.skipped;
  set_time(node, totals.seconds);
  if (run.signal != 0) {
    const pugi::xml_node property = node.append_child("properties").append_child("property");
    set(property, "name", "interrupted");
    set(property, "value", reports::signal_name(run.signal));
  }
  for (const TestResult* result : suite) add_case(node, *result, run, again);
}

}  // namespace

std::string junit_report(const RunResult& run, const AgainCommand& again) {
  Totals totals;
  for (const TestResult& result : run.tests) totals.add(result);

  pugi::xml_document document;
  const pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set(declaration, "version", "1.0");
  set(declaration, "encoding", "UTF-8");

  const pugi::xml_node root = document.append_child("testsuites");
  set(root, "name",
      run.signal == 0 ? "tspec" : "tspec, interrupted by " + reports::signal_name(run.signal));
  set_counts(root, totals);
  set_time(root, run.seconds);
  for (const Suite& suite : suites_of(run)) add_suite(root, suite, run, again);

  std::ostringstream text;
  document.save(text, "  ", pugi::format_default, pugi::encoding_utf8);
  return text.str();
}

}  // namespace tspec
