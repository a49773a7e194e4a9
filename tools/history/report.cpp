#include "tools/history/report.hpp"

#include <ctime>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/encoding.hpp"
#include "base/time.hpp"

namespace tspec::history {
namespace {

using Json = nlohmann::json;

constexpr int kFormat = 1;
constexpr std::size_t kLongestId = 65536;
constexpr double kMostSeconds = 1e9;
constexpr std::int64_t kMostClockSkew = 86400;

[[noreturn]] void refuse(const std::string& why) {
  throw std::invalid_argument("not a JSON report of tspec's: " + why);
}

const Json& field(const Json& object, const std::string& name, bool (Json::*has_type)() const) {
  const auto found = object.find(name);
  if (found == object.end()) refuse('"' + name + "\" is missing");
  if (!((*found).*has_type)()) refuse('"' + name + "\" has the wrong type");
  return *found;
}

std::string text_field(const Json& object, const std::string& name) {
  auto text = field(object, name, &Json::is_string).get<std::string>();
  if (text.empty() || text.size() > kLongestId) refuse('"' + name + "\" is empty or too long");
  return text;
}

Status status_of(const Json& object) {
  const std::string name = text_field(object, "status");
  for (const Status status :
       {Status::Pass, Status::Fail, Status::Timeout, Status::Error, Status::Skip, Status::Cancelled,
        Status::Flaky, Status::Suppressed, Status::Cached}) {
    if (status_name(status) == name) return status;
  }
  refuse(in_quotes(name, 40) + " is no status");
}

std::int64_t start_of(const Json& report) {
  const auto time = parse_time(text_field(report, "started_at"));
  if (!time) refuse("\"started_at\" is no time such as 2026-01-31T12:00:00Z");
  // A run from the far future would never become the oldest.
  const std::int64_t now = std::time(nullptr);
  return *time > now + kMostClockSkew ? now : *time;
}

}  // namespace

Run read_report(const std::string& json) {
  Json report;
  try {
    report = Json::parse(json);
  } catch (const Json::exception& error) {
    refuse(why_not_json(json, error.what()));
  }
  if (field(report, "format", &Json::is_number_integer) != kFormat) refuse("\"format\" is not 1");
  Run run{visible(text_field(report, "run")), start_of(report), true};
  const Json& tests = field(report, "tests", &Json::is_array);
  if (tests.size() > kMostResults) refuse("it has too many tests");
  for (const Json& test : tests) {
    std::vector<Attempt> attempts;
    for (const Json& attempt : field(test, "attempts", &Json::is_array)) {
      const auto seconds = field(attempt, "seconds", &Json::is_number).get<double>();
      if (seconds < 0 || seconds > kMostSeconds) refuse("\"seconds\" is out of range");
      attempts.push_back({status_of(attempt), seconds});
    }
    run.add(text_field(test, "id"), status_of(test), false, attempts);
  }
  return run;
}

}  // namespace tspec::history
