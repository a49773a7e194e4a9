// The search for counterexamples: explicit (EXAMPLE) and stored examples first, then random ones.
// Running an example is left to the Examples interface.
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

enum class ExampleOutcome { Passed, Failed, Rejected, Excluded, Cancelled };

// Counters for a run of random examples. Holds no pointers, so it can live in shared memory.
struct Progress {
  static constexpr std::size_t kMostLabels = 256;
  struct Count {
    std::array<char, 80> label;
    std::uint64_t examples;
  };

  std::uint64_t next = 0;          // index of the current or next example
  std::uint64_t end = UINT64_MAX;  // of the indices, in one part of a search
  bool has_stopped = false;        // at that example, which has not passed
  std::uint64_t passed = 0;
  std::uint64_t rejected = 0;
  std::uint64_t excluded = 0;  // by DISTINCT_BY
  std::size_t label_count = 0;
  std::array<Count, kMostLabels> labels{};

  void count(std::string_view label, std::uint64_t examples = 1);
  // Goes on to where `part`, which began at `next`, has got.
  void add(const Progress& part);
};

// Equal for failures that are likely to have one cause.
struct FailureSignature {
  std::string place;  // with the kind of failure
  std::string crash;  // the signal, if any

  bool operator==(const FailureSignature&) const = default;
};

class Fuzzer;

// Interface through which the search runs a property's examples.
class Examples {
 public:
  virtual ~Examples() = default;

  Choices choices;
  // Examples whose DISTINCT_BY list has all the items of one of these end as Excluded.
  std::vector<std::vector<std::string>> known_failures;

  // Runs an example with `choices`, which has been started, or with the values of an EXAMPLE.
  virtual ExampleOutcome run(std::optional<std::size_t> pinned = std::nullopt) = 0;
  // Calls `loop`, which stops at a failure. May do so in another process, where a crash or a hang
  // just ends it. Returns false if that happened.
  virtual bool run_many(Progress& progress, const std::function<void(Progress&)>& loop) = 0;
  virtual bool may_run_side_by_side() const = 0;
  virtual std::size_t usable_jobs() const = 0;
  // Calls run_many for all parts at once.
  virtual void run_side_by_side(std::vector<Progress>& parts,
                                const std::function<void(Progress&)>& loop) = 0;
  // Poll this during long work between examples. It also sends a heartbeat.
  virtual bool is_cancelled() = 0;
  virtual void restart_subjects() = 0;

  // About the example that ran last:
  virtual void count_labels(Progress& progress) = 0;
  virtual FailureSignature failure_signature() = 0;
  virtual std::optional<std::vector<std::string>> distinct_items() = 0;
  virtual Finding rejection() = 0;
  struct Failure {
    AttemptResult result;
    std::vector<Note> values;  // by variable
    std::string json;          // the same, as an object
    std::string in_short;
    bool is_of_unproven_action = false;  // one that has never passed
  };
  virtual Failure failure() = 0;
};

inline constexpr std::uint64_t kEnoughToMeetAll = 20;

struct SearchOptions {
  std::uint64_t seed = 0;
  std::uint64_t examples = 0;
  std::size_t pinned = 0;
  std::vector<std::vector<Choice>> stored;
  // A search of fewer than kEnoughToMeetAll examples goes on until it has seen each of these.
  // They are the first of Progress::labels, in this order.
  std::vector<std::string> required_labels;
  bool looks_for_a_pass = false;  // even after a failure
  std::optional<std::chrono::steady_clock::time_point> deadline;
  const bool* is_called_off = nullptr;  // by another process
  Fuzzer* fuzzer = nullptr;
};

struct Counterexample {
  Examples::Failure failure;
  std::optional<std::vector<Choice>> choices;  // none for an explicit EXAMPLE
  bool is_minimal = true;
  bool reproduces = true;
  FailureSignature signature;
  std::vector<std::string> distinct_items;
};

struct SearchResult {
  Progress progress;
  std::uint64_t examples = 0;  // passed: explicit, stored and random
  std::vector<Counterexample> counterexamples;
  std::optional<Finding> starvation;  // too few examples got past the assumptions
  bool has_seen_pass = false;         // while shrinking too
  bool is_cancelled = false;
};

// Turns off rerunning and shrinking of counterexamples in this process and its forks, unless the
// property asks for one. For callers that only need to know whether a property fails.
void end_searches_at_first_failure();

SearchResult search(Examples& examples, const SearchOptions& options);

}  // namespace tspec
