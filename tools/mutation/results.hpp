// Stored mutation results. They are in the user's cache directory, to leave the project untouched.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "tools/mutation/layout.hpp"
#include "tools/mutation/setup.hpp"
#include "tools/mutation/verdict.hpp"

namespace tspec::mutation {

inline constexpr int kFirstResultsFormat = 1;
inline constexpr int kResultsFormat = 2;

// The options that decide what the tests are.
struct Invocation {
  std::vector<std::string> settings;
  std::vector<std::string> modules;
  std::vector<std::string> arguments;
  std::string profile;
  std::uint64_t seed = 0;
};

struct FileResults {
  std::string key;                            // Source::key
  std::map<std::string, std::string> inputs;  // a fingerprint for each path from the root
  std::string passing;                        // a digest of the tests that were not skipped
  bool is_unused = false;                     // no test failed on its sabotaged() text
  std::set<std::string> unreliable;           // ids of tests
  std::map<std::string, Verdict> verdicts;    // by Mutant::key
  std::map<std::string, CodeDigest> code;     // of the inputs that are sources
  std::map<std::string, std::string> tests;   // Source::test_digests
  std::vector<Verdict> retired;               // of format 1, for mutants that are no longer made
  std::set<std::string> build_inputs;         // the inputs that every verdict rests on
  // By test, the other inputs that were read while it killed mutants.
  std::map<std::string, std::set<std::string>> killer_inputs;

  // After a change to a test or an input, any other verdict could be different.
  void keep_only_kills_by(const std::function<bool(const std::string&)>& is_unchanged);
};

// Paths of sources.
struct Dropped {
  std::vector<std::string> wholly;
  std::vector<std::string> partly;
  std::map<std::string, std::string> by_layout;  // each with a path that has come, gone or changed
  std::string by_machine;                        // a part whose change has dropped all results
};

// By source, the digests of comments that it has gained. Results hold if no test reads comments.
using NewComments = std::map<std::string, std::set<std::string>>;

struct Results {
  Invocation invocation;
  std::map<std::string, FileResults> files;
  std::string version;  // of the tspec that judged them
  int format = kResultsFormat;
  Layout layout;
  std::map<std::string, std::string> machine;  // the state of each part that was used
  NewComments new_comments;  // not stored: drop_stale() finds them until they are settled

  // Null if it has none.
  const Verdict* verdict_of(const Mutant& mutant) const;
  // Drops the results that a change to a source or its tests may have affected. Call it once.
  Dropped drop_stale(const Setup& setup);
  // Takes the new comments for changes if they `are_read`. `copy` is the root as the run found it.
  void settle_comments(const Setup& setup, const std::string& copy, bool are_read);
};

// Parses the text of a ResultsFile. Throws std::runtime_error.
Results read_results(const std::string& path, std::string_view text);

// Its functions throw std::runtime_error.
class ResultsFile {
 public:
  explicit ResultsFile(const std::string& root);

  // Keeps other runs out, as long as this process lives.
  void lock();
  // Empty if there is no file. A line left incomplete by a crash is ignored.
  Results load() const;
  void save(const Results& results);
  // Call only after save().
  void append(const Mutant& mutant, const Verdict& verdict);

 private:
  std::string path_;
  Descriptor lock_;
  Descriptor end_;
};

}  // namespace tspec::mutation
