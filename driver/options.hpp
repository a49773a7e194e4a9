// The groups of options that several commands have, and the errors that refuse a command.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/selection/filter.hpp"

namespace tspec {

// Which suites to load, and the modules, variables and arguments to give them.
struct InputOptions {
  std::vector<std::string> paths;
  std::vector<std::string> arguments;  // what follows --
  std::vector<std::string> modules;
  std::vector<std::string> settings;  // NAME=TEXT
  std::vector<std::string> matrix;    // NAME=VALUE
  bool creates_expected_files = false;
  bool caches_all = false;
  bool observes_all = false;
};

// The value of --changed when it is given without a ref.
inline constexpr std::string_view kDefaultBranch = ":default";

// The value of --shuffle when it is given without a seed.
inline constexpr std::string_view kRandomSeed = ":random";

enum class FlakyTests { Run, Skip, Only };

struct SelectionOptions {
  Selection filter;
  std::optional<std::string> changed;
  std::vector<std::string> affected;
  std::optional<std::string> affected_by;
  bool last_failed = false;
  FlakyTests flaky = FlakyTests::Run;
  bool leaves_cached_to_cache = false;  // so a change selects all tests with CACHE
  std::optional<std::string> shuffle;   // the seed
  bool is_for_shards = false;           // other machines must compute the same selection

  bool is_by_change() const { return changed || !affected.empty() || affected_by; }
  std::string flaky_word() const { return flaky == FlakyTests::Skip ? "skip" : "only"; }
};

struct ShardOptions {
  std::optional<std::string> part;  // I/N or auto
  bool is_shadow = false;
};

struct QueueOptions {
  std::optional<std::string> url;
  std::optional<std::string> build;
  std::optional<std::string> lease;
  std::vector<std::string> may_differ;  // names of variables and programs, with wildcards
};

// Property-testing options: --profile, --seed and --replay.
struct ProfileOptions {
  std::optional<std::string> name;
  std::optional<std::uint64_t> seed;
  std::optional<std::string> replay;
};

// Where to write each report; - is stdout.
struct ReportPaths {
  std::optional<std::string> json;
  std::optional<std::string> junit;
  std::optional<std::string> html;
  bool tap = false;
  std::optional<std::string> coverage;
};

// Errors in the user's input or environment that end a command before any test runs.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class NothingSelected : public UserError {
 public:
  using UserError::UserError;
};

}  // namespace tspec
