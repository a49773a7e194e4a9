// The report that mutation-testing-elements and other viewers read, in version 2 of its schema.
#include <array>
#include <nlohmann/json.hpp>

#include "base/visible.hpp"
#include "tools/mutation/report.hpp"

namespace tspec::mutation {
namespace {

using Json = nlohmann::json;

constexpr std::array kStatuses = {"Killed", "Survived", "Timeout", "CompileError", "NoCoverage"};

// Viewers count columns as JavaScript does, in UTF-16 units.
Json position_of(const SourceFile& file, std::size_t offset) {
  const std::string_view text = file.text().substr(0, offset);
  std::size_t column = 1;
  for (const char c : text.substr(text.rfind('\n') + 1)) {
    const auto byte = static_cast<unsigned char>(c);
    column += byte >= 0xf0 ? 2 : (byte & 0xc0) == 0x80 ? 0 : 1;
  }
  return {{"line", file.position(offset).line}, {"column", column}};
}

Json describe(const Mutant& mutant, const Results& results) {
  const SourceFile& file = *mutant.span.file;
  Json entry = {{"id", mutant.id},
                {"mutatorName", mutant.kind},
                {"replacement", mutant.replacement},
                {"location",
                 {{"start", position_of(file, mutant.span.begin)},
                  {"end", position_of(file, mutant.span.end)}}},
                {"status", "Pending"}};
  const Verdict* verdict = results.verdict_of(mutant);
  if (!verdict) return entry;
  const bool is_unreached =
      verdict->outcome == MutantStatus::Survived && results.files.at(file.name()).is_unused;
  entry["status"] =
      is_unreached ? "NoCoverage" : kStatuses.at(static_cast<std::size_t>(verdict->outcome));
  if (!verdict->reason.empty()) entry["statusReason"] = verdict->reason;
  if (!verdict->test.empty()) entry["killedBy"] = Json::array({verdict->test});
  return entry;
}

}  // namespace

std::string json_report(const Setup& setup, const Results& results) {
  Json report = {{"schemaVersion", "2"},
                 {"thresholds", {{"high", 80}, {"low", 60}}},
                 {"framework", {{"name", "tspec"}}},
                 {"files", Json::object()},
                 {"testFiles", Json::object()}};
  for (const Source& source : setup.sources) {
    Json mutants = Json::array();
    for (const Mutant& mutant : source.mutants) mutants.push_back(describe(mutant, results));
    report["files"][source.path()] = {{"language", name_of(source.language)},
                                      {"source", source.file->text()},
                                      {"mutants", std::move(mutants)}};
  }
  for (const Test* test : setup.plan.tests) {
    const TestIdentity& identity = test->identity;
    report["testFiles"][identity.suite]["tests"].push_back(
        {{"id", visible(identity.id)}, {"name", visible(identity.id)}});
  }
  return report.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

bool is_json_report(std::string_view text) {
  const Json report = Json::parse(text, nullptr, false);
  return report.contains("schemaVersion") && report.contains("thresholds") &&
         report.contains("files");
}

}  // namespace tspec::mutation
