// The search for counterexamples: pinned and stored examples first, then random ones. It knows
// nothing of how an example is run.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/properties/choices.hpp"
#include "runtime/results/result.hpp"

namespace tspec {

enum class Ending { Passed, Failed, Rejected, Excluded, Cancelled };

// How far a run of random examples has come. It has no pointers, so processes can share it.
struct Progress {
  static constexpr std::size_t kMostLabels = 256;
  struct Count {
    std::array<char, 80> label;
    std::uint64_t examples;
  };

  std::uint64_t next = 0;  // the example that is running, or will
  std::uint64_t passed = 0;
  std::uint64_t rejected = 0;
  std::uint64_t excluded = 0;  // by DISTINCT_BY
  std::size_t label_count = 0;
  std::array<Count, kMostLabels> labels{};

  void count(std::string_view label);
};

// What the search needs of a property.
class Examples {
 public:
  virtual ~Examples() = default;

  Choices choices;
  // Examples whose DISTINCT_BY list has all the items of one of these end as Excluded.
  std::vector<std::vector<std::string>> known_failures;

  // Runs an example with `choices`, which has been started, or with the values of an EXAMPLE.
  virtual Ending run(std::optional<std::size_t> pinned = std::nullopt) = 0;
  // Calls `loop`, which stops at a failure. May do so in another process, where a crash or a hang
  // just ends it. Returns false if that happened.
  virtual bool run_many(Progress& progress, const std::function<void(Progress&)>& loop) = 0;
  // For long work between examples, which it also shows to be alive.
  virtual bool is_cancelled() = 0;
  virtual void restart_subjects() = 0;

  // About the example that ran last:
  virtual void count_labels(Progress& progress) = 0;
  virtual std::string failure_signature() = 0;  // equal for failures of the same kind and place
  virtual std::optional<std::vector<std::string>> distinct_items() = 0;
  virtual Finding rejection() = 0;
  struct Failure {
    AttemptResult result;
    std::vector<Note> values;  // by variable
    std::string json;          // the same, as an object
  };
  virtual Failure failure() = 0;
};

struct SearchOptions {
  std::uint64_t seed = 0;
  std::uint64_t examples = 0;
  std::size_t pinned = 0;
  std::vector<std::vector<Choice>> stored;
  bool looks_for_a_pass = false;  // even after a failure
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

struct Counterexample {
  Examples::Failure failure;
  std::optional<std::vector<Choice>> choices;  // none if it is pinned
  bool is_minimal = true;
  bool reproduces = true;
};

struct SearchResult {
  Progress progress;
  std::uint64_t examples = 0;  // that passed, of every origin
  std::vector<Counterexample> counterexamples;
  std::optional<Finding> starvation;  // too few examples got past the assumptions
  bool has_seen_pass = false;         // while shrinking too
  bool is_cancelled = false;
};

// From now on this process and its forks neither repeat nor shrink a counterexample, unless the
// property asks for one. It is for those who want to know only whether a property fails.
void end_searches_at_first_failure();

SearchResult search(Examples& examples, const SearchOptions& options);

}  // namespace tspec
