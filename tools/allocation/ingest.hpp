// Turns reports from tspec and other tools into observations. Formats are detected by content.
#pragma once

#include <map>

#include "runtime/results/result.hpp"
#include "tools/allocation/observation.hpp"

namespace tspec::alloc {

inline constexpr std::string_view kDefaultJob = "tspec";

// Values from the command line for fields that the reports lack.
struct Labels {
  std::optional<std::string> run;
  std::optional<std::string> job;
  std::optional<Moment> at;
  std::optional<std::string> unit_from;  // an attribute of a JUnit case, or a tag of a session
};

// What became of one file.
struct Intake {
  bool has_observations = false;
  std::vector<std::string> left_out;  // why, for each record that could not be used
};

class Ingester {
 public:
  explicit Ingester(Labels labels) : labels_(std::move(labels)) {}

  // `modified` is the default timestamp. Throws BadData.
  Intake add(std::string_view text, const std::string& folder, Moment modified);
  // Returns all observations, oldest first.
  Observations finish();

 private:
  // A report that may be one of several of the same run.
  struct Part {
    Observations observations;
    std::vector<std::string> claims;  // a later part with one of these belongs to the next run
  };

  void add_document(const Json& document, const std::string& folder, const Observation& blank);
  void add_event(const Json& event);
  void add_duration(const std::string& name, const Json& seconds, Observation unit);
  void add_report(const RunResult& run, const std::string& folder);

  Labels labels_;
  Observations settled_;
  std::map<std::string, std::map<std::pair<Moment, std::string>, Part>> folders_;
  std::size_t count_ = 0;  // observations from the current file
  std::vector<std::string> left_out_;
};

// Each observation starts as a copy of `blank`.
Observations observe_tests(const RunResult& run, const Observation& blank);
Observations read_junit(std::string_view text, const Labels& labels, const Observation& blank,
                        std::vector<std::string>& left_out);
// A Datadog test session, or a job of Datadog, GitLab or GitHub; nothing if it has not ended.
bool is_event(const Json& document);
std::optional<Observation> read_event(const Json& event, const Labels& labels);

}  // namespace tspec::alloc
