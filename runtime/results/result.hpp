// What running tests gives. Its strings hold raw bytes: whoever prints them makes them visible.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/frame.hpp"
#include "grammar/source.hpp"
#include "runtime/plan/identity.hpp"

namespace tspec {

enum class Status { Pass, Fail, Timeout, Error, Skip, Cancelled };

// As reports spell it: "pass", "fail", ...
std::string_view status_name(Status status);

inline bool is_failure(Status status) {
  return status == Status::Fail || status == Status::Timeout || status == Status::Error;
}

// One reason why an attempt did not pass.
struct Finding {
  std::string kind;     // for programs: "check", "exit-code", "timeout", "process-leak", ...
  Span span;            // the directive at fault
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

// What one attempt has to say about a snapshot or a threshold, under --update or --update-slo.
struct Update {
  enum class Kind { Inline, File, Threshold };

  Kind kind = Kind::Inline;
  Span span;         // the directive; for a Threshold, the threshold alone
  std::string path;  // of a File
  bool held = false;
  std::vector<std::string> text;  // the new text, split where {{TMP}} stood
  std::int64_t amount = 0;        // of a Threshold
};

struct PropertyResult {
  std::uint64_t examples = 0;  // that passed
  std::uint64_t rejected = 0;
  std::uint64_t seed = 0;
  std::map<std::string, std::uint64_t> labels;
  std::vector<std::string> counterexamples;  // each a JSON object of the variables
  std::vector<std::string> unreadable;       // stored examples that could not be tried
};

struct AttemptResult {
  Status status = Status::Error;
  double seconds = 0;
  std::string command;  // as given to the shell; empty if it never started
  std::string skip_reason;
  std::vector<Finding> findings;
  std::vector<Log> logs;  // of failures, and of passes under -v
  std::optional<PropertyResult> property;
  std::vector<Update> updates;
  bool awaits_update = false;        // it failed, but would pass with its updates
  std::vector<std::string> updated;  // the places that were then rewritten
};

struct TestResult {
  const TestIdentity* test = nullptr;
  Status status = Status::Cancelled;
  std::vector<AttemptResult> attempts;  // empty if it was cancelled before it started
};

struct RunResult {
  std::vector<TestResult> tests;  // every selected test, in the order of selection
  double seconds = 0;
  int signal = 0;  // the signal that ended the run early, if any
  // Owns the identities of services that are in `tests` because they failed to stop.
  std::vector<std::shared_ptr<const TestIdentity>> services;
};

// Timeouts and errors count as failed.
struct Tally {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  std::size_t cancelled = 0;

  void add(Status status);
};

Tally tally(const RunResult& run);

}  // namespace tspec
