// Stored mutation results. They are in the user's cache directory, to leave the project untouched.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "tools/mutation/setup.hpp"
#include "tools/mutation/verdict.hpp"

namespace tspec::mutation {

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
  std::map<std::string, Verdict> verdicts;    // by the mutant's id
};

struct Results {
  Invocation invocation;
  std::map<std::string, FileResults> files;
  std::string version;  // of the tspec that judged them

  // Null if it has none.
  const Verdict* verdict_of(const Mutant& mutant) const;
  // Drops the results of sources that changed, or whose tests did, and returns their paths.
  std::vector<std::string> drop_stale(const Setup& setup);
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
