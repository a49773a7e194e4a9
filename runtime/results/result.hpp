// The results of attempts, tests and runs. They hold no pointers, so they can be serialised.
// Strings hold raw bytes: apply visible() before printing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/frame.hpp"
#include "base/source.hpp"
#include "runtime/results/footprint.hpp"
#include "runtime/results/screen.hpp"

namespace tspec {

// The last three apply to tests, not attempts. Flaky both passed and failed. Suppressed only
// failed, but does not fail the run. Cached reuses an earlier run's pass.
enum class Status { Pass, Fail, Timeout, Error, Skip, Cancelled, Flaky, Suppressed, Cached };

// As reports spell it: "pass", "fail", ...
std::string_view status_name(Status status);

inline bool is_failure(Status status) {
  return status == Status::Fail || status == Status::Timeout || status == Status::Error;
}

// Kinds of Finding under XFAIL. The first follows the failed checks that were expected.
inline constexpr std::string_view kKnownBug = "known-bug";
inline constexpr std::string_view kUnexpectedPass = "unexpected-pass";

// The kind of Finding for a NATIVE library that cannot be loaded.
inline constexpr std::string_view kUnloadable = "unloadable";
// The label of a Log that is a test, for the user to copy.
inline constexpr std::string_view kLogOfTest = "as a test";

// One reason why an attempt did not pass.
struct Finding {
  std::string kind;     // machine-readable: "check", "exit-code", "timeout", "process-leak", ...
  Location location;    // the directive at fault
  std::string message;  // one line, drawn beside the carets
  std::vector<Note> notes;
  std::string diff;  // unified diff lines, expected (-) against actual (+); often empty
};

// What one command printed. Of long output only both ends are kept.
struct Log {
  std::string label;  // "output", "stdout", "stderr", "SETUP make", "BEFORE ./server", ...
  std::string head;
  std::uint64_t omitted_bytes = 0;
  std::string tail;  // empty unless bytes were omitted
};

// What one path of a golden folder should be.
struct TreeEntry {
  enum class Kind { Missing, File, Program, Link, Folder, Other };

  std::string path;  // in that folder
  Kind kind = Kind::Missing;
  std::string content;  // of a link, its target

  bool operator==(const TreeEntry&) const = default;
};

// A snapshot or threshold change that one attempt proposes, under --update or --update-slo.
struct Update {
  // The text of Lines is source text, which takes the place of a range of the suite as it is.
  enum class Kind { Inline, File, Threshold, Lines, Tree };

  Kind kind = Kind::Inline;
  Location location;
  std::uint32_t begin = 0;  // of the directive, in that file
  std::uint32_t end = 0;
  std::string path;  // of a File or Tree
  bool held = false;
  std::vector<std::string> text;          // the new text, split where placeholders belong
  std::vector<std::string> placeholders;  // their names, such as TMP
  std::int64_t amount = 0;                // of a Threshold
  std::vector<TreeEntry> entries;         // of a Tree: those that differ, parents first
  std::string broken_secret;              // the variable of one whose pieces are in the text
  std::vector<std::string> new_codes;     // of a transcript: each place, and how its `[n]` changes
};

// What sets a counterexample apart from the others of its property.
struct FailureCause {
  std::string key;  // equal for two that are the same failure
  std::string name;
  std::string example;
  std::size_t findings = 0;  // how many of the attempt's are about it
  std::size_t logs = 0;
};

struct PropertyResult {
  std::uint64_t examples = 0;  // that passed
  std::uint64_t rejected = 0;
  std::uint64_t seed = 0;
  bool ran_out_of_time = false;  // its BUDGET ended the search
  std::map<std::string, std::uint64_t> labels;
  std::vector<std::string> counterexamples;  // each a JSON object of the variables
  std::vector<FailureCause> causes;          // one for each of those, if the property has failed
  std::vector<std::string> unreadable;       // stored examples that could not be tried
};

struct AttemptResult {
  Status status = Status::Error;
  double seconds = 0;
  // The part of that spent on each BUILD and service, or waiting for it.
  std::map<std::string, double> shared_seconds;
  double start = 0;      // seconds into the run
  std::size_t slot = 0;  // which of the jobs ran it
  std::string command;   // as given to the shell; empty if it never started
  std::string skip_reason;
  std::vector<Finding> findings;
  // Findings of lifecycle checks that are not enforced. They never cause a failure.
  std::vector<Finding> context;
  std::vector<Log> logs;            // of failures, and of passes on request
  std::vector<Screenshot> screens;  // of a dialogue that failed
  std::optional<PropertyResult> property;
  std::vector<Update> updates;
  bool awaits_update = false;        // it failed, but would pass with its updates
  std::vector<std::string> updated;  // the places that were then rewritten
  std::string definition;            // its digest, if a pass may be kept
  Footprint footprint;               // the dispatcher hands it on

  bool has_finding(std::string_view kind) const;
};

// Identifies a test in reports, independently of its result.
struct TestDescription {
  std::string id;
  std::string suite;
  std::string name;
  Location location;  // its NAME
  std::vector<std::string> tags;
  bool is_service = false;  // a service that failed after its last test; reported as a test
};

struct TestResult {
  TestDescription test;
  Status status = Status::Cancelled;
  std::vector<AttemptResult> attempts;  // empty if it was cancelled before it started
  bool is_unacceptably_flaky = false;
  // Why it was repeated or is not counted: "quarantined: races with the listener". May be empty.
  std::vector<std::string> remarks;
  // Report tags for the test and each of its attempts, such as "test.is_new".
  std::vector<std::string> marks;
  std::string hash;           // of what it runs; only for reports, and empty for a service
  std::size_t position = 0;   // among all tests, selected or not
  std::string rerun_command;  // the command that runs it again, unless it passed

  bool awaits_update() const;
  // Whether it failed as its XFAIL says.
  bool is_known_bug() const {
    return status == Status::Suppressed && !attempts.empty() &&
           attempts.back().has_finding(kKnownBug);
  }
  bool fails_run() const { return is_failure(status) || is_unacceptably_flaky; }
};

// The strategy of a job that took its tests from a shared queue.
inline constexpr std::string_view kQueueStrategy = "queue";

// Which shard a run was, with what `tspec merge` needs to check that shards belong together.
struct ShardPlace {
  std::size_t index = 1;  // from 1
  std::size_t count = 1;
  std::string strategy;
  bool is_shadow = false;
  std::string plan;         // digest of the sharding plan
  std::size_t tests = 0;    // in all shards together
  std::string ids;          // digest of those tests' ids
  std::string definitions;  // digest of their definitions; absent in older reports
  std::map<std::string, std::string> programs;  // digests by path from the root
};

struct LineCoverage;

struct RunResult {
  std::vector<TestResult> tests;  // every selected test, in the order of selection
  double seconds = 0;
  std::string id;               // random, so that a report is imported only once
  std::int64_t started_at = 0;  // Unix time
  int signal = 0;               // the signal that ended the run early, if any
  std::optional<ShardPlace> shard;
  std::shared_ptr<const LineCoverage> coverage;  // null if it was not measured
  // Run-wide settings that could change a result, such as the profile.
  std::map<std::string, std::string> metadata;
  // On GitHub Actions: the working folder, to which locations are relative, from the checkout.
  std::optional<std::string> folder;
};

// Test counts. Anything that fails the run is `failed`. A flaky test is also `passed` or `failed`.
struct Tally {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  std::size_t cancelled = 0;

  std::size_t flaky = 0;
  std::size_t suppressed = 0;
  std::size_t cached = 0;  // these count as passed

  void add(const TestResult& result);
};

Tally tally(const RunResult& run);

// For what is stored under --no-skips.
RunResult with_skips_as_errors(RunResult run);

}  // namespace tspec
