// What the command line asks for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/selection/filter.hpp"

namespace tspec {

enum ExitCode : int {
  kAllWell = 0,
  kTestFailed = 1,
  kBadInput = 2,
  kNothingSelected = 3,
  kSignalled = 128,  // plus the signal
};

// A mistake of the user's, or of the machine's, that ends tspec before any test runs.
class Refusal : public std::runtime_error {
 public:
  explicit Refusal(const std::string& message, ExitCode exit = kBadInput)
      : std::runtime_error(message), code(exit) {}

  ExitCode code;
};

// What a bare --changed is read as.
inline constexpr std::string_view kDefaultBranch = ":default";

struct Options {
  std::function<int(const Options&)> command;

  std::vector<std::string> paths;
  std::vector<std::string> arguments;  // what follows --
  std::vector<std::string> modules;
  std::vector<std::string> settings;
  std::vector<std::string> matrix;
  Selection selection;
  std::optional<std::string> changed;
  std::vector<std::string> affected;
  std::optional<std::string> affected_by;
  bool selects_by_change = false;  // the command has those three options

  std::size_t jobs = 0;  // 0 is the usable cores
  bool verbose = false;
  bool fail_fast = false;
  bool no_skips = false;
  bool no_build = false;
  bool no_capture = false;
  bool keep_tmp = false;
  bool update = false;
  bool update_slo = false;
  bool last_failed = false;
  bool no_history = false;
  bool no_cache = false;
  bool watch = false;
  bool fail_on_flaky = false;
  std::size_t repeat = 0;
  std::string flaky = "run";
  bool report_output = false;
  bool tap = false;
  std::optional<std::string> html;
  std::optional<std::string> json;
  std::optional<std::string> junit;

  std::optional<std::string> shard;
  bool shadow = false;
  std::optional<std::string> on;
  std::optional<std::size_t> shards;
  std::vector<std::string> sbatch;
  std::string queue_timeout = "1h";
  std::optional<std::string> task;  // where a Slurm task finds its orders

  std::optional<std::string> profile;
  std::optional<std::uint64_t> seed;
  std::optional<std::string> replay;
  std::optional<std::string> fuzz_time;
  std::uint64_t count = 10;  // sample

  std::vector<std::string> imports;  // history
  bool why = false;                  // list
  bool hash = false;                 // list
  std::string emit = "steps";        // plan
  std::string subject;               // explain's code, init's file, sample's expression
};

// Without a `command` if it has answered --help or --version. Throws Refusal.
Options read_options(std::vector<std::string> words);

bool is_command(std::string_view word);

int run_command(const Options& options);
int watch_command(const Options& options);
int merge_command(const Options& options);
int list_command(const Options& options);
int check_command(const Options& options);
int plan_command(const Options& options);
int sample_command(const Options& options);
int history_command(const Options& options);
int init_command(const Options& options);
int explain_command(const Options& options);

}  // namespace tspec
