// Requests from the campaign to a job process, and their replies. Numbers are indices into Setup.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/mutation/confirmation.hpp"
#include "tools/mutation/verdict.hpp"

namespace tspec::mutation {

// A test to run on a mutant, and the confirmation that its failure needs to count as a kill.
struct CandidateTest {
  std::size_t test = 0;
  Confirmation confirmation;
};

struct JobRequest {
  enum class Kind {
    Prepare,  // copy, build, and run the tests
    Probe,    // find out whether the tests notice the source at all
    Disturb,  // find the tests that fail at a change that means nothing
    Garble,   // find out whether a test reads the sources' comments
    Trace,    // find out which tests run which code
    Judge,
    Recheck,  // run the candidates on the clean copy
  };

  Kind kind = Kind::Prepare;
  std::size_t source = 0;
  std::size_t mutant = 0;
  bool builds_afresh = false;  // after removing all that is compiled
  bool skips_type_checks = false;
  std::vector<CandidateTest> candidates;
  std::set<std::size_t> sources;  // for Disturb, Garble and Trace
  // For Garble: digests of comments, and those of the sources that tests open.
  std::set<std::string> masked_comments;
  std::set<std::size_t> opened_sources;
};

// Which tests run the code of one source's mutants.
struct Reach {
  std::string doubt;                                   // why that is unknown
  std::vector<std::optional<std::size_t>> guards;      // Probes::guard_of each mutant
  std::map<std::size_t, std::set<std::size_t>> tests;  // by probe

  bool may_reach(std::size_t test, std::size_t mutant) const;
};

struct CommentUse {
  bool is_evident = false;                  // or cannot be ruled out
  std::map<std::string, std::size_t> runs;  // by probe; a case in a comment adds to them
};

struct Reply {
  std::string error;  // why the run cannot go on
  Verdict verdict;
  bool builds_afresh = false;
  bool skips_type_checks = false;
  CommentUse comment_use;
  std::map<std::size_t, Reach> reach;                            // by source
  std::map<std::size_t, std::set<std::size_t>> readers_of_text;  // by source: failed at idle code
  std::set<std::size_t> flaky_with_mutant;  // failed and passed with one mutant
  std::set<std::size_t> unreliable;         // failed and passed without one
  std::set<std::size_t> broken;             // no longer passes without one
  std::vector<std::size_t> passed;          // once for each run
  std::set<std::string> read_files;         // while it was handled, from the root
  std::set<std::string> machine_parts;      // used since the job's last reply

  // Set only in the reply to Prepare:
  std::map<std::size_t, double> seconds;  // of the tests that passed
  double build_seconds = 0;
  std::set<std::string> build_inputs;
  std::set<std::string> build_outputs;  // a new folder stands for all that is in it
};

}  // namespace tspec::mutation
