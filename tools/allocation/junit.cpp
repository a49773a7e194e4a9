// Reads JUnit reports, whoever wrote them.
#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <set>

#include "base/strings.hpp"
#include "base/time.hpp"
#include "base/visible.hpp"
#include "runtime/plan/quantity.hpp"
#include "tools/allocation/ingest.hpp"
#include "tools/allocation/workload.hpp"

namespace tspec::alloc {
namespace {

ObservedStatus outcome_of(pugi::xml_node testcase) {
  if (parse_outcome(testcase.child("error").attribute("type").value()) == ObservedStatus::Cancelled)
    return ObservedStatus::Cancelled;
  if (testcase.child("failure") || testcase.child("error")) return ObservedStatus::Fail;
  if (const pugi::xml_node skipped = testcase.child("skipped")) {
    // tspec has no other element for these.
    const auto type = parse_outcome(skipped.attribute("type").value());
    return type == ObservedStatus::Cancelled || type == ObservedStatus::Suppressed
               ? *type
               : ObservedStatus::Skip;
  }
  // Its time is that of all its attempts.
  if (testcase.child("flakyFailure") || testcase.child("flakyError")) return ObservedStatus::Flaky;
  const std::string_view status = testcase.attribute("status").value();
  return status == "notrun" || status == "disabled" ? ObservedStatus::Skip : ObservedStatus::Pass;
}

// Of cases that make one unit, the one that ranks highest gives its outcome.
int rank(ObservedStatus outcome) {
  using enum ObservedStatus;
  constexpr std::array kOrder = {Skip, Pass, Cached, Flaky, Suppressed, Cancelled, Fail};
  return static_cast<int>(std::ranges::find(kOrder, outcome) - kOrder.begin());
}

std::string unit_of(pugi::xml_node testcase, const Labels& labels) {
  const std::string wanted = labels.unit_from.value_or("name");
  std::string name = testcase.attribute(wanted.c_str()).value();
  if (name.empty() && labels.unit_from) name = testcase.parent().attribute(wanted.c_str()).value();
  if (name.empty()) throw BadData(fmt::format("a testcase has no {}", in_quotes(wanted)));
  const std::string group = testcase.attribute("classname").value();
  // CTest repeats the name there.
  if (!labels.unit_from && !group.empty() && group != name) name = group + "." + name;
  return is_utf8(name) ? name : visible(name);
}

double seconds_in(std::string_view written) {
  // Maven writes 1,234.5; some locales write 0,5.
  const auto seconds = parse_float(replace_all(written, ",", contains(written, ".") ? "" : "."));
  const bool is_time = seconds >= 0 && seconds <= kMostSeconds;  // nan is not
  if (!is_time) throw BadData(fmt::format("{} is not a time in seconds", in_quotes(written)));
  return *seconds;
}

class Reader : public pugi::xml_tree_walker {
 public:
  Reader(const Labels& labels, Observation blank) : labels_(labels), blank_(std::move(blank)) {}

  bool for_each(pugi::xml_node& node) override {
    const std::string_view element = node.name();
    if (const auto at = parse_time(node.attribute("timestamp").value()); at && !started)
      started = at;
    const std::string name = node.attribute("name").value();
    // tspec marks a reused pass among the properties of its suite, which come first.
    if (element == "testsuite") properties_.clear();
    if (element == "property") properties_.insert(name);
    try {
      if (element == "testcase") add_case(node);
    } catch (const BadData& error) {
      faults.emplace_back(node.offset_debug(), error.what());
    }
    return true;
  }

  std::map<std::string, Observation> units;
  std::optional<Moment> started;
  std::vector<std::pair<std::ptrdiff_t, std::string>> faults;  // by their offsets

 private:
  void add_case(pugi::xml_node node) {
    const bool is_cached =
        properties_.contains(fmt::format("cached[{}]", node.attribute("name").value()));
    const ObservedStatus outcome = is_cached ? ObservedStatus::Cached : outcome_of(node);
    const std::string_view time = trim(node.attribute("time").value());
    if (time.empty() && outcome == ObservedStatus::Pass) return;  // nothing was measured
    const double seconds = time.empty() || outcome == ObservedStatus::Skip ? 0 : seconds_in(time);

    const auto [entry, is_new] = units.try_emplace(unit_of(node, labels_), blank_);
    Observation& unit = entry->second;
    unit.name = entry->first;
    if (is_new || rank(outcome) > rank(unit.outcome)) unit.outcome = outcome;
    unit.seconds = std::min(unit.seconds + seconds, kMostSeconds);
    unit.was_retried |= node.child("rerunFailure") || node.child("rerunError");
  }

  const Labels& labels_;
  Observation blank_;
  std::set<std::string> properties_;
};

}  // namespace

Observations read_junit(std::string_view text, const Labels& labels, const Observation& blank,
                        std::vector<std::string>& left_out) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size());
  if (!parsed) throw at_line(text, parsed.offset, fmt::format("bad XML: {}", parsed.description()));
  if (!document.child("testsuites") && !document.child("testsuite"))
    throw BadData("it is XML, but no JUnit report");
  Reader reader(labels, blank);
  document.traverse(reader);
  // Finding a line reads the text from its start, so only the first gets one.
  for (const auto& [offset, message] : reader.faults)
    left_out.push_back(left_out.empty() ? at_line(text, offset, message).what() : message);
  Observations observations;
  for (auto& [name, unit] : reader.units) {
    unit.at = labels.at.value_or(reader.started.value_or(blank.at));
    observations.push_back(std::move(unit));
  }
  return observations;
}

}  // namespace tspec::alloc
