#include "tools/reports/json_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/encoding.hpp"
#include "base/ranges.hpp"
#include "base/time.hpp"
#include "base/visible.hpp"
#include "runtime/results/line_coverage.hpp"
#include "tools/reports/wording.hpp"

namespace tspec {
namespace {

using Json = nlohmann::ordered_json;

constexpr double kLargestNumber = 1e9;
constexpr std::size_t kMostSlots = 1 << 20;
constexpr std::size_t kLongestId = 65536;

const Json& list_at(const Json& object, const char* name) {
  static const Json none = Json::array();
  if (!object.contains(name)) return none;
  if (object.at(name).is_array()) return object.at(name);
  throw std::invalid_argument(fmt::format("\"{}\" is no list", name));
}

const Json& required(const Json& object, const char* name) {
  if (object.contains(name)) return object.at(name);
  throw std::invalid_argument(fmt::format("\"{}\" is missing", name));
}

std::string text_at(const Json& object, const char* name) {
  if (required(object, name).is_string()) return object.at(name).get<std::string>();
  throw std::invalid_argument(fmt::format("\"{}\" must be text", name));
}

double number_at(const Json& object, const char* name) {
  const double number = object.value(name, 0.0);
  if (number >= 0 && number <= kLargestNumber) return number;
  throw std::invalid_argument(fmt::format("\"{}\" is out of range", name));
}

std::size_t count_at(const Json& object, const char* name) {
  return static_cast<std::size_t>(number_at(object, name));
}

std::uint64_t whole_at(const Json& object, const std::string& name) {
  if (!object.contains(name) || object.at(name).is_number_unsigned())
    return object.value(name, std::uint64_t{0});
  throw std::invalid_argument(fmt::format("{} is no whole number", in_quotes(name)));
}

Status status_of(const Json& object) {
  const auto name = text_at(object, "status");
  for (int i = 0; i <= static_cast<int>(Status::Cached); ++i) {
    if (status_name(static_cast<Status>(i)) == name) return static_cast<Status>(i);
  }
  throw std::invalid_argument(in_quotes(name, 40) + " is no status");
}

bool is_mark(std::string_view tag) {
  return tag == "test.is_new" || tag.starts_with("test.test_management.");
}

Location location_of(const Json& object) {
  Location location;
  if (!object.contains("file")) return location;
  location.file = text_at(object, "file");
  location.line = std::max<std::size_t>(count_at(object, "line"), 1);
  location.column = count_at(object, "column");
  location.length = count_at(object, "length");
  location.source = object.value("source", "");
  location.source_column = std::max<std::size_t>(count_at(object, "source_column"), 1);
  return location;
}

std::vector<Finding> findings_of(const Json& list) {
  return mapped(list, [](const Json& each) {
    const auto notes = mapped(list_at(each, "notes"), [](const Json& note) {
      return Note{note.value("label", ""), note.value("text", "")};
    });
    return Finding{each.value("kind", ""), location_of(each), each.value("message", ""), notes,
                   each.value("diff", "")};
  });
}

StyledText styled_text_of(const Json& object) {
  StyledText part{count_at(object, "row"),
                  count_at(object, "column"),
                  count_at(object, "columns"),
                  object.value("text", ""),
                  {object.value("foreground", "default"), object.value("background", "default")}};
  for (const auto& [name, attribute] : kCellAttributes)
    part.style.*attribute = object.value(name, false);
  return part;
}

Screenshot screen_of(const Json& object) {
  const Json cursor = object.value("cursor", Json::object());
  return {object.value("caption", ""),
          count_at(object, "columns"),
          count_at(object, "rows"),
          {count_at(cursor, "row"), count_at(cursor, "column"), cursor.value("visible", true)},
          mapped(list_at(object, "texts"), styled_text_of)};
}

AttemptResult attempt_of(const Json& object) {
  required(object, "seconds");
  AttemptResult attempt{.status = status_of(object),
                        .seconds = number_at(object, "seconds"),
                        .start = number_at(object, "start"),
                        .slot = count_at(object, "slot"),
                        .command = object.value("command", ""),
                        .findings = findings_of(list_at(object, "findings")),
                        .context = findings_of(list_at(object, "context")),
                        .screens = mapped(list_at(object, "screens"), screen_of)};
  if (attempt.slot > kMostSlots) throw std::invalid_argument("\"slot\" is out of range");
  for (const Json& log : list_at(object, "logs")) {
    attempt.logs.push_back({log.value("label", ""), log.value("head", ""),
                            whole_at(log, "omitted_bytes"), log.value("tail", "")});
  }
  const Json shared = object.value("shared_seconds", Json::object());
  for (const auto& entry : shared.items())
    attempt.shared_seconds[entry.key()] = number_at(shared, entry.key().c_str());
  for (const Json& place : list_at(object, "updated"))
    attempt.updated.push_back(place.get<std::string>());
  return attempt;
}

PropertyResult property_of(const Json& test) {
  PropertyResult property{whole_at(test, "examples"), whole_at(test, "rejected"),
                          whole_at(test, "seed")};
  const Json labels = test.value("labels", Json::object());
  for (const auto& label : labels.items())
    property.labels[label.key()] = whole_at(labels, label.key());
  for (const Json& values : list_at(test, "counterexamples"))
    property.counterexamples.push_back(values.dump());
  return property;
}

TestResult result_of(const Json& test) {
  TestResult result{.test = {text_at(test, "id"), test.value("suite", ""), test.value("name", ""),
                             location_of(test)},
                    .status = status_of(test),
                    .hash = test.value("hash", ""),
                    .position = count_at(test, "position"),
                    .rerun_command = test.value("again", "")};
  if (result.test.id.empty() || result.test.id.size() > kLongestId)
    throw std::invalid_argument("an \"id\" is empty or too long");
  result.test.is_service = result.hash.empty() && result.test.suite == "service";
  const Json tags = test.value("tags", Json::object());
  for (const auto& tag : tags.items())
    (is_mark(tag.key()) ? result.marks : result.test.tags).push_back(tag.key());
  result.is_unacceptably_flaky = result.status == Status::Flaky && test.value("fails_run", false);
  for (const Json& remark : list_at(test, "remarks"))
    result.remarks.push_back(remark.get<std::string>());
  for (const Json& attempt : list_at(test, "attempts")) {
    result.attempts.push_back(attempt_of(attempt));
    result.attempts.back().skip_reason = test.value("skip_reason", "");
  }
  if (result.attempts.empty() && result.status != Status::Cancelled &&
      result.status != Status::Cached)
    throw std::invalid_argument(in_quotes(result.test.id) + " has a verdict but no attempt");
  if (test.contains("examples") && !result.attempts.empty()) {
    const_cast<AttemptResult&>(reports::representative_attempt(result)).property =
        property_of(test);
  }
  return result;
}

ShardPlace shard_of(const Json& object) {
  ShardPlace shard{count_at(object, "index"),
                   count_at(object, "count"),
                   object.value("strategy", ""),
                   object.value("shadow", false),
                   object.value("plan", ""),
                   count_at(object, "tests"),
                   object.value("ids", ""),
                   object.value("definitions", ""),
                   object.value("programs", std::map<std::string, std::string>())};
  if (shard.index < 1 || shard.index > shard.count)
    throw std::invalid_argument("its shard is out of range");
  return shard;
}

LineCoverage coverage_of(const Json& object) {
  LineCoverage coverage;
  for (const Json& entry : list_at(object, "files")) {
    FileCoverage& file = coverage.files[visible_line(text_at(entry, "path"))];
    file.digest = text_at(entry, "digest");
    file.lines = list_at(entry, "lines").get<LineCounts>();
  }
  for (const Json& entry : list_at(object, "unmeasured"))
    coverage.unmeasured[text_at(entry, "path")] = text_at(entry, "reason");
  coverage.warnings = list_at(object, "warnings").get<std::set<std::string>>();
  return coverage;
}

RunResult run_of(std::string_view text) {
  if (is_json_too_deep(text)) throw std::invalid_argument("it is nested too deeply");
  const Json whole = Json::parse(text);
  if (!whole.is_object() || !whole.contains("format") || !whole.contains("tests"))
    throw std::invalid_argument("it has no \"format\" and \"tests\"");
  if (whole.at("format") != 1)
    throw std::invalid_argument("its \"format\" is not 1; a newer tspec may have written it");
  RunResult run;
  run.id = text_at(whole, "run");
  const auto start = parse_time(text_at(whole, "started_at"));
  if (!start) throw std::invalid_argument("its \"started_at\" is no time");
  run.started_at = *start;
  const Json summary = whole.value("summary", Json::object());
  run.seconds = number_at(summary, "seconds");
  if (summary.contains("signal") && !summary.at("signal").is_null())
    run.signal = static_cast<int>(std::min<std::size_t>(count_at(summary, "signal"), 127));
  if (whole.contains("shard")) run.shard = shard_of(whole.at("shard"));
  if (whole.contains("coverage"))
    run.coverage = std::make_shared<LineCoverage>(coverage_of(whole.at("coverage")));
  if (whole.contains("folder")) run.folder = text_at(whole, "folder");
  run.metadata = whole.value("metadata", run.metadata);
  run.tests = mapped(list_at(whole, "tests"), result_of);
  return run;
}

}  // namespace

RunResult read_json_report(std::string_view name, std::string_view text) {
  const auto refusal = [&](const std::exception& error) {
    return std::invalid_argument(fmt::format("{} is not a JSON report of tspec's: {}", name,
                                             why_not_json(text, error.what())));
  };
  try {
    return run_of(text);
  } catch (const Json::exception& error) {
    throw refusal(error);
  } catch (const std::invalid_argument& error) {
    throw refusal(error);
  }
}

}  // namespace tspec
