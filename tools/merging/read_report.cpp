#include "tools/merging/read_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/encoding.hpp"
#include "base/time.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

using Json = nlohmann::ordered_json;

constexpr double kLargestNumber = 1e9;

const Json& list_at(const Json& object, const char* name) {
  static const Json none = Json::array();
  if (!object.contains(name)) return none;
  if (object.at(name).is_array()) return object.at(name);
  throw std::invalid_argument(fmt::format("\"{}\" is no list", name));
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
  const auto name = object.at("status").get<std::string>();
  for (int i = 0; i <= static_cast<int>(Status::Cached); ++i) {
    if (status_name(static_cast<Status>(i)) == name) return static_cast<Status>(i);
  }
  throw std::invalid_argument(in_quotes(name, 40) + " is no status");
}

bool is_mark(std::string_view tag) {
  return tag == "test.is_new" || tag.starts_with("test.test_management.");
}

// The offset that lies `count` characters after `from`, at most the end of the line.
std::uint32_t advanced(std::string_view text, std::size_t from, std::size_t count) {
  for (; count > 0 && from < text.size() && text[from] != '\n'; --count) {
    do ++from;
    while (from < text.size() && (text[from] & 0xC0) == 0x80);
  }
  return static_cast<std::uint32_t>(from);
}

class Reader {
 public:
  Reader(Report& report, const Json& tests) : report_(report) {
    for (const Json& test : tests) {
      note_line(test);
      for (const Json& attempt : list_at(test, "attempts")) {
        for (const char* list : {"findings", "context"}) {
          for (const Json& finding : list_at(attempt, list)) note_line(finding);
        }
      }
    }
    make_sources();
    for (const Json& test : tests) report.run.tests.push_back(result_of(test));
  }

 private:
  struct Line {
    std::string text;
    std::size_t width = 0;  // the last column that is named
    std::size_t start = 0;
  };

  void note_line(const Json& place) {
    if (!place.contains("file")) return;
    Line& line = lines_[place.at("file").get<std::string>()][count_at(place, "line")];
    line.width = std::max(line.width, count_at(place, "column"));
    if (place.contains("source")) line.text = place.at("source").get<std::string>();
  }

  void make_sources() {
    std::size_t bytes = 0;
    for (auto& [file, lines] : lines_) {
      std::string text;
      std::size_t reached = 1;
      for (auto& [number, line] : lines) {
        const std::size_t breaks = number - std::min(number, reached);
        bytes += breaks + line.width + line.text.size();
        if (bytes > kMaxFileBytes) throw std::invalid_argument("its places are out of range");
        reached += breaks;
        line.start = text.append(breaks, '\n').size();
        text.append(line.text.substr(0, line.text.find('\n')));
        text.append(line.width - std::min(line.width, count_characters(line.text)), ' ');
      }
      report_.sources[file] = std::make_unique<SourceFile>(file, std::move(text));
    }
  }

  Span span_of(const Json& place) const {
    if (!place.contains("file")) return {};
    const auto name = place.at("file").get<std::string>();
    const SourceFile& file = *report_.sources.at(name);
    const std::uint32_t begin =
        advanced(file.text(), lines_.at(name).at(count_at(place, "line")).start,
                 std::max<std::size_t>(count_at(place, "column"), 1) - 1);
    return {&file, begin, advanced(file.text(), begin, count_at(place, "length"))};
  }

  std::vector<Finding> findings_of(const Json& list) const {
    std::vector<Finding> findings;
    for (const Json& each : list) {
      Finding& finding = findings.emplace_back(Finding{each.value("kind", ""),
                                                       span_of(each),
                                                       each.value("message", ""),
                                                       {},
                                                       each.value("diff", "")});
      for (const Json& note : list_at(each, "notes"))
        finding.notes.push_back({note.value("label", ""), note.value("text", "")});
    }
    return findings;
  }

  AttemptResult attempt_of(const Json& object) const {
    AttemptResult attempt{.status = status_of(object),
                          .seconds = number_at(object, "seconds"),
                          .start = number_at(object, "start"),
                          .slot = count_at(object, "slot"),
                          .command = object.value("command", ""),
                          .findings = findings_of(list_at(object, "findings")),
                          .context = findings_of(list_at(object, "context"))};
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

  static PropertyResult property_of(const Json& test) {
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
    std::vector<std::string>& tags = report_.words.emplace_back();
    std::vector<std::string>& marks = report_.words.emplace_back();
    const Json all_tags = test.value("tags", Json::object());
    for (const auto& tag : all_tags.items())
      (is_mark(tag.key()) ? marks : tags).push_back(tag.key());
    const TestIdentity& identity = report_.identities.emplace_back(
        TestIdentity{test.at("id").get<std::string>(), test.value("suite", ""),
                     test.value("name", ""), span_of(test), nullptr, tags});
    TestResult result{.test = &identity,
                      .status = status_of(test),
                      .marks = {marks.begin(), marks.end()},
                      .hash = test.value("hash", ""),
                      .position = count_at(test, "position")};
    result.is_unacceptably_flaky = result.status == Status::Flaky && test.value("fails_run", false);
    for (const Json& remark : list_at(test, "remarks"))
      result.remarks.push_back(remark.get<std::string>());
    for (const Json& attempt : list_at(test, "attempts")) {
      result.attempts.push_back(attempt_of(attempt));
      result.attempts.back().skip_reason = test.value("skip_reason", "");
    }
    if (result.attempts.empty() && result.status != Status::Cancelled &&
        result.status != Status::Cached)
      throw std::invalid_argument(in_quotes(identity.id) + " has a verdict but no attempt");
    if (test.contains("examples") && !result.attempts.empty()) {
      const auto failed = std::ranges::find(result.attempts, result.status, &AttemptResult::status);
      const auto any = std::ranges::find_if(result.attempts, is_failure, &AttemptResult::status);
      const auto end = result.attempts.end();
      (is_failure(result.status) && failed != end ? *failed
       : any != end                               ? *any
                                                  : end[-1])
          .property = property_of(test);
    }
    if (test.contains("again")) report_.again[identity.id] = test.at("again").get<std::string>();
    return result;
  }

  static constexpr std::size_t kMostSlots = 1 << 20;

  Report& report_;
  std::map<std::string, std::map<std::size_t, Line>> lines_;
};

ShardPlace shard_of(const Json& object) {
  ShardPlace shard{count_at(object, "index"),    count_at(object, "count"),
                   object.value("strategy", ""), object.value("shadow", false),
                   object.value("plan", ""),     count_at(object, "tests"),
                   object.value("ids", ""),      object.value("definitions", "")};
  if (shard.index < 1 || shard.index > shard.count)
    throw std::invalid_argument("its shard is out of range");
  return shard;
}

// Copying and printing a value recurse.
void require_shallow(std::string_view text) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
    if (depth > 4 * kMaxNesting) throw std::invalid_argument("it is nested too deeply");
  }
}

void read_into(Report& report, std::string_view text) {
  require_shallow(text);
  const Json whole = Json::parse(text);
  if (!whole.is_object() || !whole.contains("format") || !whole.contains("tests"))
    throw std::invalid_argument("it has no \"format\" and \"tests\"");
  if (whole.at("format") != 1)
    throw std::invalid_argument("its \"format\" is not 1; a newer tspec may have written it");
  RunResult& run = report.run;
  run.id = whole.value("run", "");
  const auto start = parse_time(whole.value("started_at", "1970-01-01"));
  if (!start) throw std::invalid_argument("its \"started_at\" is no time");
  run.started_at = *start;
  const Json summary = whole.value("summary", Json::object());
  run.seconds = number_at(summary, "seconds");
  if (summary.contains("signal") && !summary.at("signal").is_null())
    run.signal = static_cast<int>(std::min<std::size_t>(count_at(summary, "signal"), 127));
  if (whole.contains("shard")) run.shard = shard_of(whole.at("shard"));
  report.metadata = whole.value("metadata", report.metadata);
  const Reader reader(report, list_at(whole, "tests"));
}

}  // namespace

Report read_json_report(std::string name, std::string_view text) {
  Report report{std::move(name)};
  const auto refusal = [&](const std::exception& error) {
    return std::invalid_argument(fmt::format("{} is not a JSON report of tspec's: {}", report.name,
                                             why_not_json(text, error.what())));
  };
  try {
    read_into(report, text);
  } catch (const Json::exception& error) {
    throw refusal(error);
  } catch (const std::invalid_argument& error) {
    throw refusal(error);
  }
  return report;
}

}  // namespace tspec
