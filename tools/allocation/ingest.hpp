// Turns the reports of tspec and of other tools into observations. It tells formats by content.
#pragma once

#include <map>

#include "runtime/results/result.hpp"
#include "tools/allocation/observation.hpp"

namespace tspec::alloc {

inline constexpr std::string_view kDefaultJob = "tspec";

// What the user knows and reports do not say.
struct Labels {
  std::optional<std::string> run;
  std::optional<std::string> job;
  std::optional<Moment> at;
  std::optional<std::string> unit_from;  // an attribute of a JUnit case, or a tag of a session
};

class Ingester {
 public:
  explicit Ingester(Labels labels) : labels_(std::move(labels)) {}

  // `modified` is the time of what states none. False if it holds nothing. Throws BadData.
  bool add(std::string_view text, const std::string& folder, Moment modified);
  // In order.
  Observations finish();

 private:
  // A report that may be one of several of the same run.
  struct Part {
    Observations observations;
    std::vector<std::string> claims;  // a later part with one of these belongs to the next run
  };

  void add_document(const Json& document, const std::string& folder, const Observation& blank);
  void add_report(const RunResult& run, const std::string& folder);

  Labels labels_;
  Observations settled_;
  std::map<std::string, std::map<std::pair<Moment, std::string>, Part>> folders_;
  std::size_t count_ = 0;  // of what the current file has given
};

// Fills in copies of `blank`.
Observations read_junit(std::string_view text, const Labels& labels, const Observation& blank);
// A Datadog test session, or a job of Datadog, GitLab or GitHub; nothing if it has not ended.
bool is_event(const Json& document);
std::optional<Observation> read_event(const Json& event, const Labels& labels);

}  // namespace tspec::alloc
